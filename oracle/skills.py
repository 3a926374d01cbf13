"""How the oracle does each kind of step."""

from collections.abc import Sequence
from functools import singledispatch

from workarena_pp.oracle.driver import Driver, Entries
from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal import menu
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Field
from workarena_pp.portal.tables import TABLES
from workarena_pp.scenario import Step
from workarena_pp.tasks.l1 import steps
from workarena_pp.tasks.l1.steps.values import shown
from workarena_pp.tasks.l3.tickets import COMPLETE, CloseTicket, UseTicket


@singledispatch
def do(step: Step, driver: Driver) -> Moves:
    raise OracleError(f"The oracle has no skill for {type(step).__name__} steps.")


def _texts(entries: Sequence[tuple[Field, object]]) -> Entries:
    return [(field, shown(field, wanted)) for field, wanted in entries]


@do.register(steps.Rule)
@do.register(UseTicket)
def _nothing(step: Step, driver: Driver) -> Moves:
    yield from ()


@do.register
def _open_module(step: steps.OpenModule, driver: Driver) -> Moves:
    yield from driver.open_module(step.module)


@do.register
def _impersonate(step: steps.Impersonate, driver: Driver) -> Moves:
    yield from driver.open_impersonation()
    yield from driver.set("User", step.user.name)
    yield from driver.press("Impersonate", "I confirm.")


@do.register
def _create(step: steps.Create, driver: Driver) -> Moves:
    entries = _texts(step.entries())
    yield from driver.open_new_form(step.schema, entries)
    yield from driver.fill_form(step.schema, entries)
    yield from driver.press(
        "Submit", f"Every requested field is set, so I submit the {step.schema.singular}."
    )


@do.register
def _order(step: steps.Order, driver: Driver) -> Moves:
    yield from driver.open_item(step.item)
    for field, value in _texts(step.entries()):
        yield from driver.enter(field, value)
    yield from driver.press("Order now", "The form matches the request, so I place the order.")


@do.register
def _update(step: steps.Update, driver: Driver) -> Moves:
    entries = _texts(step.entries())
    yield from driver.open_record(step.record)
    if on_form := [(field, value) for field, value in entries if not field.action]:
        yield from driver.fill_form(step.record.table, on_form)
        yield from driver.press("Save", f"I save {step.record.name}.")
    for field, value in entries:
        if field.action:
            yield from driver.press(field.action, f"{field.label} is set through the {field.action} button.")
            yield from driver.set(field.label, value)
            yield from driver.press("Confirm", "I confirm.")


@do.register
def _delete(step: steps.Delete, driver: Driver) -> Moves:
    yield from driver.open_record(step.record)
    yield from driver.press("Delete", f"I delete {step.record.name}.")
    yield from driver.press("Delete", "It is the right record, so I confirm.")


@do.register
def _filter(step: steps.Filter, driver: Driver) -> Moves:
    yield from driver.show_list(TABLES[step.table], step.query)


@do.register
def _sort(step: steps.Sort, driver: Driver) -> Moves:
    yield from driver.show_list(TABLES[step.table], Query(sort=tuple(step.keys)))


@do.register
def _read_list(step: steps.ReadList, driver: Driver) -> Moves:
    yield from driver.show_list(TABLES[step.table], step.query)
    rows = driver.content.all("row")
    for record in step.records:
        text = "".join(row.text for row in rows if row.find("link", record.name))
        driver.expect(text, [record.name, *map(record.show, step.columns)])


@do.register
def _read_record(step: steps.ReadRecord, driver: Driver) -> Moves:
    yield from driver.open_record(step.record)
    for field in (each for each in step.record.table.fields if each.name in step.fields):
        yield from driver.open_tab_of(field)
        driver.expect(" ".join(driver.value_of(field.label).split()), [step.record.show(field.name)])


@do.register
def _read_chart(step: steps.ReadChart, driver: Driver) -> Moves:
    title = step.chart.title
    if not driver.content.find("region", title):
        if step.dashboard:
            yield from driver.open_module(menu.BY_PATH[f"Dashboards > {step.dashboard}"])
        else:
            yield from driver.open_named(TABLES["report"], title, step.search)
    driver.expect(
        driver.content.get("region", title).text, [step.chart.describe(each) for each in step.chart.points]
    )


@do.register
def _read_article(step: steps.ReadArticle, driver: Driver) -> Moves:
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
            yield from driver.click(
                driver.content.get("link", "Next"), "None of these fits, so I turn the page."
            )
        thought = f'"{step.title}" fits, is current and applies to {step.region.replace("All", "all")}, so I open it.'
        yield from driver.click(found[0].get("link", step.title), thought)
    else:
        yield from driver.click(
            driver.content.get("link", step.title),
            f'The article refers to "{step.title}", so I read that too.',
        )
    driver.expect(driver.content.text, [*marks, *step.facts])


@do.register
def _close_ticket(step: CloseTicket, driver: Driver) -> Moves:
    yield from driver.open_record(step.ticket)
    yield from driver.set("State", COMPLETE)
    yield from driver.press("Save", "The work is done, so I save the closed ticket.")


@do.register
def _finish(step: steps.Finish, driver: Driver) -> Moves:
    yield from driver.say("done", "Everything that was asked for is done.")


@do.register
def _answer(step: steps.Answer, driver: Driver) -> Moves:
    yield from driver.say(step.message, "I send the answer.")


@do.register
def _report_blocker(step: steps.ReportBlocker, driver: Driver) -> Moves:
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
            yield from driver.open_new_form(attempt.schema, _texts(attempt.entries()))
        # A field is only known to be absent once every tab has been seen.
        for tab in [each.name for each in driver.content.all("tab")]:
            if not driver.control(label):
                yield from driver.open_tab(tab, f"I have not seen {label} yet, so I look on the {tab} tab.")
        offered = [node] if (node := driver.control(label)) else []
    if offered and not offered[0].is_("disabled"):
        raise OracleError(f"{label} should block the request, but it can be used.")
    finding = "is marked as unusable" if offered else "is nowhere to be found"
    yield from driver.say(step.message, f"The request needs {label}, which {finding}.", infeasible=True)
