"""Making a list show a query, from whatever it shows now, and finding a record by it."""

from collections.abc import Sequence
from contextlib import suppress

from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.page_driver import PageDriver
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal import menu
from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.query import VALUELESS, Condition, MalformedQuery, Query
from workarena_pp.portal.schema import Record, Table

MATCH = {"all": "All conditions (AND)", "any": "Any condition (OR)"}


def applied(driver: PageDriver, table: Table) -> Query | None:
    """The query that the table's list is under, if that list is open."""
    with suppress(MalformedQuery):
        if driver.page.path == f"list/{table.name}":
            return Query.decode(table, driver.page.query)
    return None


def leads_to(start: Query, query: Query) -> bool:
    """Whether adding to `start` can give the query."""
    return (
        set(start.conditions) <= set(query.conditions)
        and start.sort == query.sort[: len(start.sort)]
        and bool(query.search or not start.search)
    )


def is_same(one: Query | None, other: Query) -> bool:
    return one is not None and _terms(one) == _terms(other) and one.search == other.search


def show_list(driver: PageDriver, table: Table, query: Query) -> Moves:
    if (start := applied(driver, table)) is None:
        yield from open_list(driver, table)
    elif leads_to(start, query):
        yield from refine(driver, table, start, query)
    else:
        yield from driver.follow(
            driver.skin.caption("Clear all"), "I clear what the list was narrowed to before."
        )


def open_list(driver: PageDriver, table: Table) -> Moves:
    trail = driver.content.find("navigation", "Breadcrumb")
    if link := trail and trail.find("link", table.plural):
        yield from driver.click(link, f"I go back to the {table.plural} list.")
    yield from driver.open_module(menu.list_module(table.name))


def refine(driver: PageDriver, table: Table, start: Query, query: Query) -> Moves:
    """Takes the open list from `start` to `query` by adding a search, conditions and sort keys."""
    if start.search != query.search:
        yield from driver.search(query.search, f'I search the list for "{query.search}".')
    if _terms(start) == _terms(query):
        return
    yield from driver.open_builder()
    if len(query.conditions) > 1:
        yield from driver.pick("Match", MATCH[query.match])
    for number, condition in enumerate(_as_begun(driver, table, query.conditions), 1):
        row = f"Condition {number}"
        if not driver.control(f"{row} field"):
            yield from driver.press("Add condition", f"I add a row for: {condition.describe(table)}.")
        yield from driver.pick_field(f"{row} field", table[condition.field])
        yield from driver.pick(f"{row} operator", condition.operator)
        if condition.operator not in VALUELESS:
            yield from driver.set(f"{row} value", condition.value)
    for number, key in enumerate(query.sort, 1):
        if not driver.control(f"Sort key {number} field"):
            yield from driver.press("Add sort key", f"I add a row to sort by {key.describe(table)}.")
        yield from driver.pick_field(f"Sort key {number} field", table[key.field])
        yield from driver.pick(f"Sort key {number} direction", key.direction)
    for row in (f"condition {len(query.conditions) + 1}", f"sort key {len(query.sort) + 1}"):
        if button := driver.content.find("button", f"Remove {row}"):
            yield from driver.click(button, f"There is no need for {row}, so I remove it.")
    yield from driver.press("Run", "The rows are complete, so I run them.")


def open_listed(driver: PageDriver, record: Record, search: str = "") -> Moves:
    """Opens the record by a link on the page, or else by its list."""
    if driver.is_at(record):
        return
    table, query = record.table, Query(search=search or record.name)
    if link := driver.link_to(record_path(record)):
        yield from driver.click(link, f"I open {record.name}.")
    if table.name == "ticket" and applied(driver, table) is None:
        yield from driver.go_to("Self-service > My tickets")
    yield from show_list(driver, table, query)
    yield from driver.turn_page(from_start=False)
    raise OracleError(f'The search for "{query.search}" does not find {record.name}.')


def _terms(query: Query) -> object:
    return set(query.conditions), len(set(query.conditions)) > 1 and query.match, query.sort


def _as_begun(driver: PageDriver, table: Table, conditions: Sequence[Condition]) -> list[Condition]:
    """The conditions in the order that keeps the most of what the builder's rows hold."""
    left, ordered = list(conditions), list[Condition]()
    while left and driver.control(f"{(row := f'Condition {len(ordered) + 1}')} field"):
        field, operator, value = (
            driver.value_of(label) if driver.control(label := f"{row} {part}") else ""
            for part in ("field", "operator", "value")
        )
        fitting = [each for each in left if driver.skin.label(table[each.field].label) == field]
        exact = [each for each in fitting if (each.operator, each.value) == (operator, value)]
        ordered.append((exact or fitting or left)[0])
        left.remove(ordered[-1])
    return [*ordered, *left]
