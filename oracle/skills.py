"""How the oracle carries each intent out in a browser."""

from functools import singledispatch

from workarena_pp import steps
from workarena_pp.oracle import desk, files, ledger, office
from workarena_pp.oracle.lists import applied, open_list, open_listed, show_list
from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.page_driver import PageDriver
from workarena_pp.oracle.reading import article_of
from workarena_pp.oracle.repairs import EndImpersonation
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal import looks, menu, operations
from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import desk as desk_steps
from workarena_pp.steps import files as file_steps
from workarena_pp.steps import intents
from workarena_pp.steps.ledger import PostEntry, ReadRegister
from workarena_pp.steps.mail import Mail
from workarena_pp.steps.office import ReadTraffic
from workarena_pp.steps.values import texts
from workarena_pp.tasks.desk.actions import OWN_PAGES


@singledispatch
def do(intent: object, driver: PageDriver) -> Moves:
    raise OracleError(f"The oracle cannot do {type(intent).__name__} in a browser.")


do.register(intents.Find, office.find)
do.register(Mail, office.send)
do.register(ReadTraffic, office.read_traffic)
do.register(desk_steps.SendMail, office.send)
do.register(desk_steps.Browse, desk.browse)
do.register(desk_steps.ReadActivity, desk.read_activity)
do.register(desk_steps.ReadAttachment, desk.read_attachment)
do.register(desk_steps.ReadHandbook, desk.read_handbook)
do.register(desk_steps.PostTransfer, ledger.post_transfer)
do.register(PostEntry, ledger.post_entry)
do.register(ReadRegister, ledger.read_register)
do.register(file_steps.ReadMailedFile, files.read_attachment)
do.register(file_steps.MailExport, files.mail_export)
do.register(file_steps.ImportSheet, files.import_sheet)


def _open_record(driver: PageDriver, record: Record, search: str = "") -> Moves:
    if driver.portal.site.has_desk:
        return desk.open_record(driver, record)
    if record.table.name == "email":
        return office.open_message(driver, record)
    return open_listed(driver, record, search)


def _as_it_is(driver: PageDriver, record: Record) -> Record:
    return driver.portal.store.get(*record.table_and_id) or record


@do.register
def _show_list(intent: intents.ShowList, driver: PageDriver) -> Moves:
    yield from show_list(driver, intent.table, intent.query)
    if intent.records:
        yield from driver.turn_page(from_start=driver.is_start_unseen)


@do.register
def _open(intent: intents.Open, driver: PageDriver) -> Moves:
    record = _as_it_is(driver, intent.record)
    yield from _open_record(driver, record)
    for field in record.table.fields if record.table.name not in OWN_PAGES else ():
        if field.name in intent.fields and not driver.portal.looks.has(
            looks.at_tab(record_path(record), field.tab)
        ):
            yield from driver.open_tab_of(field)


@do.register
def _create(intent: intents.CreateRecord, driver: PageDriver) -> Moves:
    table, entries = intent.table, intent.entries
    if table.name == "plot":
        yield from office.save_plot(driver, entries)
    yield from driver.open_new_form(table, entries)
    untouched = {each.name: each.show(each.initial) for each in table.fields if not each.starred}
    yield from driver.fill_form(table.fields, entries, untouched)
    yield from driver.press("Submit", f"Every requested field is set, so I submit the {table.singular}.")


@do.register
def _update(intent: intents.UpdateRecord, driver: PageDriver) -> Moves:
    record, entries = _as_it_is(driver, intent.record), intent.entries
    if button := office.card_button(driver, record, entries):
        yield from driver.press(button, f"I move {record.name} to {entries[0][1]}.")
    yield from _open_record(driver, record)
    if record.table.name == "journal_entry":
        yield from ledger.set_state(driver, record, entries[0][1])
    differing = [field for field, text in entries if record.show(field.name) != text]
    if not all(field.action for field in differing):
        on_form = [each for each in record.table.fields if not each.action]
        untouched = {each.name: record.show(each.name) for each in on_form if each.editable}
        yield from driver.fill_form(on_form, entries, untouched)
        yield from driver.press("Save", f"I save {record.name}.")
    for field, text in (each for each in entries if each[0] in differing):
        opening = driver.press(field.action, f"{field.label} is set through the {field.action} button.")
        yield from driver.open_dialog(field.action, opening)
        yield from driver.set(field.label, text)
        yield from driver.press("Confirm", "I confirm.")


@do.register
def _delete(intent: intents.DeleteRecord, driver: PageDriver) -> Moves:
    record = _as_it_is(driver, intent.record)
    yield from _open_record(driver, record)
    yield from driver.open_dialog(
        f"Delete {record.name}?", driver.press("Delete", f"I delete {record.name}.")
    )
    yield from driver.press("Delete", f"It is the right {record.table.singular}, so I confirm.")


@do.register
def _say(intent: intents.Say, driver: PageDriver) -> Moves:
    return driver.say(intent.text, intent.thought)


@do.register
def _order(step: steps.Order, driver: PageDriver) -> Moves:
    yield from driver.open_item(step.item)
    item = driver.portal.store.get_named("catalog_item", step.item)
    assert item is not None
    fields = operations.order_fields(driver.portal, item)
    untouched = {each.name: each.show(each.initial) for each in fields}
    yield from driver.fill_form(fields, texts(step.entries()), untouched)
    yield from driver.press("Order now", "The form matches the request, so I place the order.")


@do.register
def _correct_row(step: file_steps.CorrectRow, driver: PageDriver) -> Moves:
    if waiting := files.rejected_row(step, driver):
        return files.correct_row(step, driver, *waiting)
    return _create(intents.CreateRecord(step.schema, texts(step.entries())), driver)


@do.register
def _open_module(step: steps.OpenModule, driver: PageDriver) -> Moves:
    return driver.open_module(step.module)


@do.register
def _impersonate(step: steps.Impersonate, driver: PageDriver) -> Moves:
    yield from driver.open_impersonation()
    yield from driver.set("User", step.user.name)
    yield from driver.press("Impersonate", "I confirm.")


@do.register
def _end_impersonation(step: EndImpersonation, driver: PageDriver) -> Moves:
    return driver.end_impersonation()


@do.register
def _read_chart(step: steps.ReadChart, driver: PageDriver) -> Moves:
    report = driver.portal.store.get_named("report", step.chart.title)
    if step.dashboard or report is None:
        return driver.go_to(f"Dashboards > {step.dashboard}")
    return _open_record(driver, report, step.search)


@do.register
def _read_article(step: steps.ReadArticle, driver: PageDriver) -> Moves:
    words, page = step.search or step.title, driver.page
    link = driver.link_to(f"knowledge/{article_of(driver.portal, step).number}")
    if link and page.path.startswith("knowledge/"):
        yield from driver.click(link, f'The article refers to "{step.title}", so I read that too.')
    if page.path != "knowledge":
        yield from driver.open_module(menu.KNOWLEDGE_BASE)
    if link and page.arguments.get("q"):
        region = step.region.replace("All", "all")
        yield from driver.click(
            link, f'"{step.title}" fits, is current and applies to {region}, so I open it.'
        )
    if page.arguments.get("q") != words or page.arguments.get("category"):
        yield from driver.search(words, f'I search the articles for "{words}".')
    yield from driver.turn_page(from_start=False, thought="None of these fits, so I turn the page.")


@do.register
def _report_blocker(step: steps.ReportBlocker, driver: PageDriver) -> Moves:
    attempt, label = step.attempt, step.blocker
    if isinstance(attempt, steps.Filter | steps.Sort):
        table, kind = TABLES[attempt.table], "condition" if isinstance(attempt, steps.Filter) else "sort key"
        if applied(driver, table) is None:
            yield from open_list(driver, table)
        yield from driver.open_builder()
        if not driver.control(chooser := f"{kind.capitalize()} 1 field"):
            yield from driver.press(f"Add {kind}", f"I add a {kind} to see which fields are on offer.")
        if not (options := driver.options(chooser)):
            yield from driver.click(driver.content.get("combobox", chooser), "I open the list of fields.")
        offered = [each for each in options if each.name.split(" (not ")[0] == driver.skin.label(label)]
    else:
        tabs = {}
        if isinstance(attempt, steps.Order):
            yield from driver.open_item(attempt.item)
        else:
            yield from driver.open_new_form(attempt.schema, texts(attempt.entries()))
            tabs = {each.label: each.tab for each in driver.portal.fields(attempt.schema)}
        # A field is only known to be absent once every tab has been seen.
        for tab in (each.name for each in driver.content.all("tab") if not driver.control(label)):
            if tab == tabs.get(label) or not driver.portal.looks.has(looks.at_tab(driver.page.path, tab)):
                yield from driver.open_tab(tab, f"I have not seen {label} yet, so I look on the {tab} tab.")
        offered = [node] if (node := driver.control(label)) else []
    if offered and not offered[0].is_("disabled"):
        raise OracleError(f"{label} should block the request, but it can be used.")
    yield from driver.say(step.message, step.finding(is_shown=bool(offered)), infeasible=True)
