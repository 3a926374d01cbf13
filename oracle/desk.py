"""How the oracle works the desk suite's portal. `tasks/desk/actions.py` counts the actions of these routes."""

from collections.abc import Iterator

from workarena_pp.oracle.lists import applied, is_same, leads_to, refine
from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.page_driver import PageDriver
from workarena_pp.oracle.screen import Node
from workarena_pp.portal import operations
from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.query import Query
from workarena_pp.portal.related import RelatedList, is_within, nearest_module
from workarena_pp.portal.schema import Record, Table
from workarena_pp.steps.desk import Browse, ReadActivity, ReadAttachment, ReadHandbook

VIEWS = ("record", "activity", "attachment")


def open_record(driver: PageDriver, record: Record) -> Moves:
    """Opens the record itself, and not its activity or an attachment."""
    yield from _reach(driver, record)
    if not driver.is_at(record):
        yield from driver.click(_views(driver, record).get("link", "Record"), f"I go back to {record.name}.")


def read_activity(step: ReadActivity, driver: PageDriver) -> Moves:
    record = step.record
    yield from _reach(driver, record)
    if driver.is_at(record, "activity"):
        yield from driver.turn_page(from_start=driver.is_start_unseen)
    yield from driver.click(
        _views(driver, record).get("link", "Activity"), f"I read the activity of {record.name}."
    )


def read_attachment(step: ReadAttachment, driver: PageDriver) -> Moves:
    yield from _reach(driver, step.record)
    if driver.is_at(step.record, "attachment") and driver.page.arguments.get("name") == step.name:
        yield from driver.turn_page(from_start=driver.is_start_unseen)
    link = driver.content.get("navigation", "Attachments").get("link", step.name)
    yield from driver.click(link, f"I open the attachment {step.name}.")


def read_handbook(step: ReadHandbook, driver: PageDriver) -> Moves:
    if link := driver.link_to(f"knowledge/{step.number}"):
        yield from driver.click(link, f"I open {step.number}.")
    yield from driver.search_everything(step.number)


def browse(step: Browse, driver: PageDriver) -> Moves:
    table = step.table
    if not is_same(applied(driver, table), step.query):
        yield from _show_list(driver, table, step.query)
    shown = operations.columns(driver.portal, table)
    if missing := [table[name].label for name in step.columns if step.records and table[name] not in shown]:
        yield from driver.open_dialog(
            "Columns", driver.press("Columns", f"The list does not show {', '.join(missing)}.")
        )
        for name in (each for each in step.columns if table[each] is not table.key):
            yield from driver.set(table[name].label, "Yes")
        yield from driver.press("Apply", "I apply these columns.")
    yield from driver.turn_page(from_start=driver.is_start_unseen)


def _reach(driver: PageDriver, record: Record) -> Moves:
    """Opens the record, unless the page is about it already."""
    if driver.is_at(record, *VIEWS):
        return
    if link := driver.link_to(record_path(record)):
        is_one_of_several = driver.page.path == "search" and len(driver.content.all("link", record.name)) > 1
        several = f"Several are named {record.name}, so I open the one that fits."
        yield from driver.click(link, several if is_one_of_several else f"I open {record.name}.")
    yield from driver.search_everything(record.name)


def _views(driver: PageDriver, record: Record) -> Node:
    return driver.content.get("navigation", f"Views of {record.name}")


def _show_list(driver: PageDriver, table: Table, query: Query) -> Moves:
    """Starts from the open list, the related list or the module, whichever comes nearest, and adds the rest."""
    module = nearest_module(driver.portal.site, table, query, driver.portal.user_name)
    start, given = applied(driver, table), len(module.query.conditions)
    if start and leads_to(start, query) and len(start.conditions) >= given:
        yield from refine(driver, table, start, query)
    for related, link in _related_links(driver, table, query) if given < 2 else ():
        yield from driver.click(link, f"I open the related list {related.label}.")
    shortcut = module.label if driver.page.path == "home" else ""
    yield from driver.go_to(module.path, link=shortcut, thought=f"I open {module.label}.")


def _related_links(driver: PageDriver, table: Table, query: Query) -> Iterator[tuple[RelatedList, Node]]:
    links = driver.content.find("navigation", "Related lists")
    for related in (RelatedList(table, each) for each in query.conditions if each.operator == "is"):
        name, field = related.condition.value, table[related.condition.field]
        is_its_page = (
            driver.content.find("navigation", f"Views of {name}") or driver.page.path == f"knowledge/{name}"
        )
        is_offered = field.target or field.name in ("article", "approval_for")
        link = links and is_its_page and is_offered and links.find("link", related.label)
        if link and is_within(query, related.query):
            yield related, link
