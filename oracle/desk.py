"""How the oracle works the desk suite's portal. `tasks/desk/actions.py` counts the actions of these routes."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from workarena_pp.common.spreadsheets import read_rows
from workarena_pp.oracle.driver import PageDriver
from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.screen import Node, OracleError
from workarena_pp.oracle.skills import do
from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.portal.query import Query
from workarena_pp.portal.related import RelatedList, is_within, nearest_module
from workarena_pp.portal.schema import Record, Table
from workarena_pp.steps import ReadChart, intents
from workarena_pp.steps.desk import Browse, ReadActivity, ReadAttachment, ReadHandbook

Skill = Callable[[Any, PageDriver], Moves]


def _first(kind: type, route: Skill) -> None:
    """At the desk, takes this route to the page on which the usual skill then works."""
    usual = do.dispatch(kind)

    def skill(intent: object, driver: PageDriver) -> Moves:
        if driver.at_desk:
            yield from route(intent, driver)
        yield from usual(intent, driver)

    do.register(kind, skill)


def _find(driver: PageDriver, text: str) -> Moves:
    form = driver.screen.get("search", "Everything")
    yield Move(f"fill({form.get('searchbox').bid!r}, {text!r})", f'I search everything for "{text}".')
    yield from driver.click(form.get("button"), "I run the search.")


def _tells_apart(node: Node, record: Record) -> bool:
    """Whether it shows what no namesake of the record has."""
    table = record.table
    marks = (record.show(name) for name in table.columns if table[name].unique)
    text = f" {node.text} "
    return all(f" {mark} " in text for mark in marks if mark) if table.name == "user" else True


def _is_about(driver: PageDriver, record: Record) -> bool:
    views = driver.content.find("navigation", f"Views of {record.name}")
    return views is not None and _tells_apart(driver.content, record)


def _link_to(driver: PageDriver, record: Record) -> Node | None:
    rows = [row for row in driver.content.all("row") if row.find("link", record.name)]
    own = next((row for row in rows if _tells_apart(row, record)), driver.content)
    return own.find("link", record.name)


def _reach(driver: PageDriver, record: Record) -> Moves:
    """Opens the record, unless the page is about it already."""
    if not _is_about(driver, record) and (link := _link_to(driver, record)):
        yield from driver.click(link, f"I open {record.name}.")
    if not _is_about(driver, record):
        yield from _find(driver, record.name)
    if not _is_about(driver, record) and (link := _link_to(driver, record)):
        yield from driver.click(link, f"Several are named {record.name}, so I open the one that fits.")
    if not _is_about(driver, record):
        raise OracleError(f"The search does not lead to {record.table.singular} {record.name}.")


def _show(driver: PageDriver, record: Record) -> Moves:
    """Opens the record itself, and not its activity or an attachment."""
    yield from _reach(driver, record)
    if driver.heading.startswith("Activity of ") or driver.content.find(("table", "note"), "Preview"):
        views = driver.content.get("navigation", f"Views of {record.name}")
        yield from driver.click(views.get("link", "Record"), f"I go back to {record.name}.")


def _expect(driver: PageDriver, text: str, facts: Iterable[str]) -> None:
    """Reads the page. White space is left out, since the tree has none around a link within a text."""
    driver.expect("".join(text.split()), ["".join(fact.split()) for fact in facts])


def _prose(node: Node) -> str:
    return " ".join(each.name for each in node.all("StaticText"))


def _pages(driver: PageDriver, read: Callable[[Node], list[Node]], found: list[Node]) -> Moves:
    """Turns every page, and adds what `read` picks from each to `found`."""
    while True:
        driver.expect("", [])
        found += read(driver.content)
        pager = driver.content.find("navigation", "Pages")
        if not (link := pager and pager.find("link", "Next")):
            return
        yield from driver.click(link, "There is more, so I turn the page.")


def _show_chart(step: ReadChart, driver: PageDriver) -> Moves:
    if not (step.dashboard or driver.content.find("region", step.chart.title)):
        yield from _find(driver, step.chart.title)


_first(intents.UpdateRecord, lambda intent, driver: _show(driver, intent.record))
_first(intents.DeleteRecord, lambda intent, driver: _show(driver, intent.record))
_first(ReadChart, _show_chart)
_open_elsewhere = do.dispatch(intents.Open)


@do.register
def _open(intent: intents.Open, driver: PageDriver) -> Moves:
    if not driver.at_desk:
        yield from _open_elsewhere(intent, driver)
        return
    record = intent.record
    yield from _show(driver, record)
    driver.expect("", [])
    fields = [each for each in record.table.fields if each.name in intent.fields]
    if not driver.control(record.table.key.label):  # Mail, the ledger and reports have pages of their own.
        worded = (each for each in fields if each.name != "postings")
        _expect(driver, _prose(driver.content), (record.show(each.name) for each in worded))
        return
    for field in fields:
        yield from driver.open_tab_of(field)
        _expect(driver, driver.value_of(field.label), [record.show(field.name)])


@do.register
def _read_activity(step: ReadActivity, driver: PageDriver) -> Moves:
    record = step.record
    yield from _reach(driver, record)
    if not driver.heading.startswith("Activity of ") or driver.content.find("link", "First"):
        views = driver.content.get("navigation", f"Views of {record.name}")
        yield from driver.click(views.get("link", "Activity"), f"I read the activity of {record.name}.")
    entries: list[Node] = []
    yield from _pages(driver, lambda content: content.all("article"), entries)
    facts = (fact for each in step.entries for fact in (each.time, each.author, each.text))
    _expect(driver, " ".join(map(_prose, entries)), facts)


@do.register
def _read_attachment(step: ReadAttachment, driver: PageDriver) -> Moves:
    yield from _reach(driver, step.record)
    link = driver.content.get("navigation", "Attachments").get("link", step.name)
    yield from driver.click(link, f"I open the attachment {step.name}.")
    parts: list[Node] = []
    yield from _pages(driver, lambda content: content.all(("table", "note"), "Preview"), parts)
    is_sheet = any(each.role == "table" for each in parts)
    facts = [cell for row in read_rows(step.text.encode()) for cell in row.cells] if is_sheet else [step.text]
    _expect(driver, " ".join(map(_prose, parts)), facts)


def _is_article(driver: PageDriver, number: str) -> bool:
    """The lists of articles have the same first line, but after a title."""
    article = driver.content.find("article")
    return article is not None and article.text.startswith(f"{number} · ")


@do.register
def _read_handbook(step: ReadHandbook, driver: PageDriver) -> Moves:
    if not _is_article(driver, step.number):
        link = driver.content.find("link", step.number)
        yield from driver.click(link, f"I open {step.number}.") if link else _find(driver, step.number)
    if not _is_article(driver, step.number):
        raise OracleError(f"The search does not lead to the article {step.number}.")
    driver.expect("", [])


def _related_link(driver: PageDriver, related: RelatedList) -> Node | None:
    name, links = related.condition.value, driver.content.find("navigation", "Related lists")
    is_its_page = driver.content.find("navigation", f"Views of {name}") or _is_article(driver, name)
    field = related.table[related.condition.field]
    is_offered = related.condition.operator == "is" and (
        field.target or field.name in ("article", "approval_for")
    )
    return links.find("link", related.label) if links and is_its_page and is_offered else None


def _show_list(driver: PageDriver, table: Table, query: Query) -> Moves:
    """Starts from the related list or the module that comes nearest, and adds the rest."""
    user = driver.user_name
    module = nearest_module(DESK_SITE, table, query, user)
    start = module.query_for(user)
    for related in (RelatedList(table, each) for each in query.conditions if len(start.conditions) < 2):
        if is_within(query, related.query) and (link := _related_link(driver, related)):
            start = related.query
            yield from driver.click(link, f"I open the related list {related.label}.")
            break
    else:
        shortcut = module.label if driver.heading == "Home" else ""
        yield from driver.go_to(module.path, link=shortcut, thought=f"I open {module.label}.")
    if query.search:
        yield from driver.search(query.search, f'I search the list for "{query.search}".')
    rest = replace(query, conditions=tuple(each for each in query.conditions if each not in start.conditions))
    if rest.conditions or rest.sort:
        yield from driver.build(table, rest, rows=len(start.conditions))


def _show_columns(driver: PageDriver, labels: list[str]) -> Moves:
    shown = [each.name for each in driver.content.all("columnheader")]
    if missing := [label for label in labels if driver.skin.label(label) not in shown]:
        yield from driver.press("Columns", f"The list does not show {', '.join(missing)}.")
        for label in missing:
            yield from driver.set(label, "Yes")
        yield from driver.press("Apply", "I apply these columns.")


@do.register
def _browse(step: Browse, driver: PageDriver) -> Moves:
    table = step.table
    yield from _show_list(driver, table, step.query)
    if step.records:
        yield from _show_columns(driver, [table[name].label for name in step.columns])
    rows: list[Node] = []
    yield from _pages(driver, lambda content: [row for row in content.all("row") if row.find("cell")], rows)
    for record in step.records:
        own = (row for row in rows if row.get("link").name == record.name)
        _expect(driver, " ".join(map(_prose, own)), [record.name, *map(record.show, step.columns)])
