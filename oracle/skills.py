"""How the oracle carries each intent out in a browser."""

from functools import singledispatch

from workarena_pp import steps
from workarena_pp.oracle import office
from workarena_pp.oracle.driver import PageDriver
from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal import menu
from workarena_pp.portal.query import Query
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import intents
from workarena_pp.steps.mail import Mail
from workarena_pp.steps.office import ReadTraffic
from workarena_pp.steps.values import texts


@singledispatch
def do(intent: object, driver: PageDriver) -> Moves:
    raise OracleError(f"The oracle cannot do {type(intent).__name__} in a browser.")


do.register(intents.Find, office.find)
do.register(Mail, office.send)
do.register(ReadTraffic, office.read_traffic)


@do.register
def _show_list(intent: intents.ShowList, driver: PageDriver) -> Moves:
    yield from driver.show_list(intent.table, intent.query)
    for record in intent.records:
        driver.expect_row(record, [record.name, *map(record.show, intent.columns)])


@do.register
def _open(intent: intents.Open, driver: PageDriver) -> Moves:
    record = intent.record
    if record.table.name == "email":
        yield from office.open_entry(driver, record)
        driver.expect(
            driver.content.get("article", record.name).text, [record.show(each) for each in intent.fields]
        )
        return
    yield from driver.open_record(record)
    for field in (each for each in record.table.fields if each.name in intent.fields):
        yield from driver.open_tab_of(field)
        driver.expect(" ".join(driver.value_of(field.label).split()), [record.show(field.name)])


@do.register
def _create(intent: intents.CreateRecord, driver: PageDriver) -> Moves:
    table, entries = intent.table, intent.entries
    if table.name == "plot":
        yield from office.save_plot(driver, entries)
        return
    yield from driver.open_new_form(table, entries)
    yield from driver.fill_form(table, entries)
    yield from driver.press("Submit", f"Every requested field is set, so I submit the {table.singular}.")


@do.register
def _update(intent: intents.UpdateRecord, driver: PageDriver) -> Moves:
    record, entries = intent.record, intent.entries
    if button := office.card_button(driver, record, entries):
        yield from driver.press(button, f"I move {record.name} to {entries[0][1]}.")
        return
    yield from driver.open_record(record)
    if on_form := [(field, value) for field, value in entries if not field.action]:
        yield from driver.fill_form(record.table, on_form)
        yield from driver.press("Save", f"I save {record.name}.")
    for field, value in entries:
        if field.action:
            yield from driver.press(field.action, f"{field.label} is set through the {field.action} button.")
            yield from driver.set(field.label, value)
            yield from driver.press("Confirm", "I confirm.")


@do.register
def _delete(intent: intents.DeleteRecord, driver: PageDriver) -> Moves:
    record = intent.record
    yield from (
        office.open_entry(driver, record) if record.table.name == "email" else driver.open_record(record)
    )
    yield from driver.press("Delete", f"I delete {record.name}.")
    yield from driver.press("Delete", f"It is the right {record.table.singular}, so I confirm.")


@do.register
def _say(intent: intents.Say, driver: PageDriver) -> Moves:
    yield from driver.say(intent.text, intent.thought)


@do.register
def _order(step: steps.Order, driver: PageDriver) -> Moves:
    yield from driver.open_item(step.item)
    for field, value in texts(step.entries()):
        yield from driver.enter(field, value)
    yield from driver.press("Order now", "The form matches the request, so I place the order.")


@do.register
def _open_module(step: steps.OpenModule, driver: PageDriver) -> Moves:
    yield from driver.open_module(step.module)


@do.register
def _impersonate(step: steps.Impersonate, driver: PageDriver) -> Moves:
    yield from driver.open_impersonation()
    yield from driver.set("User", step.user.name)
    yield from driver.press("Impersonate", "I confirm.")


@do.register
def _read_chart(step: steps.ReadChart, driver: PageDriver) -> Moves:
    title = step.chart.title
    if not driver.content.find("region", title):
        if step.dashboard:
            yield from driver.go_to(f"Dashboards > {step.dashboard}")
        else:
            yield from driver.open_named(TABLES["report"], title, step.search)
    driver.expect(
        driver.content.get("region", title).text, [step.chart.describe(each) for each in step.chart.points]
    )


@do.register
def _read_article(step: steps.ReadArticle, driver: PageDriver) -> Moves:
    marks = (f"Applies to: {step.region} ", " Current ")
    if step.search:
        if driver.heading != "Knowledge base":
            yield from driver.open_module(menu.KNOWLEDGE_BASE)
        yield from driver.search(step.search, f'I search the articles for "{step.search}".')
        while not (
            found := [
                result
                for result in driver.content.all("article")
                if result.find("link", step.title) and all(mark in result.text for mark in marks)
            ]
        ):
            yield from driver.follow("Next", "None of these fits, so I turn the page.")
        thought = f'"{step.title}" fits, is current and applies to {step.region.replace("All", "all")}, so I open it.'
        yield from driver.click(found[0].get("link", step.title), thought)
    else:
        yield from driver.follow(step.title, f'The article refers to "{step.title}", so I read that too.')
    driver.expect(driver.content.text, [*marks, *step.passages])


@do.register
def _report_blocker(step: steps.ReportBlocker, driver: PageDriver) -> Moves:
    attempt, label = step.attempt, step.blocker
    if isinstance(attempt, steps.Filter | steps.Sort):
        kind = "condition" if isinstance(attempt, steps.Filter) else "sort key"
        yield from driver.show_list(TABLES[attempt.table], Query())
        yield from driver.open_builder()
        yield from driver.press(f"Add {kind}", f"I add a {kind} to see which fields are on offer.")
        options = driver.options(f"{kind.capitalize()} 1 field")
        offered = [each for each in options if each.name.split(" (not ")[0] == driver.skin.label(label)]
    else:
        if isinstance(attempt, steps.Order):
            yield from driver.open_item(attempt.item)
        else:
            yield from driver.open_new_form(attempt.schema, texts(attempt.entries()))
        # A field is only known to be absent once every tab has been seen.
        for tab in [each.name for each in driver.content.all("tab")]:
            if not driver.control(label):
                yield from driver.open_tab(tab, f"I have not seen {label} yet, so I look on the {tab} tab.")
        offered = [node] if (node := driver.control(label)) else []
    if offered and not offered[0].is_("disabled"):
        raise OracleError(f"{label} should block the request, but it can be used.")
    yield from driver.say(step.message, step.finding(is_shown=bool(offered)), infeasible=True)
