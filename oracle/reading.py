"""For each intent that only looks: what must have been shown for it to be done, and what that must hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from workarena_pp.common.spreadsheets import read_rows
from workarena_pp.oracle.repairs import ReadHistory
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal import activity, looks
from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.library import Article
from workarena_pp.portal.looks import Look
from workarena_pp.portal.office.finder import find
from workarena_pp.portal.query import where
from workarena_pp.portal.schema import InvalidValue, Kind, Record
from workarena_pp.portal.skins import DEFAULT
from workarena_pp.portal.state import Portal
from workarena_pp.steps import ReadArticle, ReadChart, desk, files, intents
from workarena_pp.steps.ledger import ReadRegister
from workarena_pp.steps.live import ReadNews
from workarena_pp.steps.office import ReadTraffic
from workarena_pp.tasks.desk.actions import OWN_PAGES


def article_of(portal: Portal, step: ReadArticle) -> Article:
    wanted = (step.title, step.region, False)
    for each in portal.library.articles.values():
        if (each.title, each.region, each.superseded) == wanted:
            return each
    raise OracleError(f'There is no current article "{step.title}" for {step.region}.')


def looks_for(task: object, portal: Portal, *, has_tabs: bool, written: Mapping[str, int]) -> list[Look]:
    """A list must be looked at anew after the writes to its table that `written` gives."""
    match task:
        case intents.Open(record, names):
            tabs = (
                record.table[name].tab for name in names if has_tabs and record.table.name not in OWN_PAGES
            )
            return [looks.at_record(record), *(looks.at_tab(record_path(record), tab) for tab in tabs if tab)]
        case intents.ShowList(table, query, records, columns) | desk.Browse(table, query, records, columns):
            shown = looks.at_columns(table, query, [table.key.name, *(columns if records else ())])
            rows = looks.EVERY_ROW if isinstance(task, desk.Browse) else (1 << DEFAULT.rows_per_page) - 1
            return [replace(each, rows=rows, since=written.get(table.name, 0)) for each in shown]
        case intents.Find(name, criteria, records):
            found, wanted = find(portal.store, name, criteria), {each.id for each in records}
            last = max((at for at, id in enumerate(found) if id in wanted), default=0)
            return [replace(looks.at_search(name, criteria).first(last + 1), since=written.get(name, 0))]
        case ReadHistory():
            # The clock is frozen, so this episode's entries are those with the newest time.
            times = [each.time for each in activity.stream(portal, task.record)]
            added = times.count(times[0]) if times else 1
            return [replace(looks.at_activity(task.record).first(added), since=task.since)]
        case ReadNews():
            return [replace(looks.at_activity(task.record), since=max(written.values(), default=0))]
        case desk.ReadActivity():
            return [looks.at_activity(task.record)]
        case desk.ReadAttachment():
            return [looks.at_attachment(task.record, task.name)]
        case files.ReadAttachment():
            return [looks.at_attachment(task.message, files.attached(task.message).name).first(1)]
        case desk.ReadHandbook():
            return [looks.at_article(task.number)]
        case ReadArticle():
            return [looks.at_article(article_of(portal, task).number)]
        case ReadChart():
            return [looks.at_chart(task.chart.title)]
        case ReadTraffic():
            return [looks.at_traffic(task.first, task.last, metric) for metric in task.totals]
        case ReadRegister():
            return [
                looks.at_record(each)
                for each in portal.store.select("ledger_account", where(name=task.account))
            ]
    raise OracleError(f"The oracle does not know what {type(task).__name__} looks at.")


def is_gone(task: object, portal: Portal) -> bool:
    """Whether it can no longer show what it is for, as work that was done out of turn has removed that."""
    if isinstance(task, intents.ShowList | desk.Browse):
        ids = {each.id for each in task.records if not portal.store.was_written(*each.table_and_id)}
        try:
            return portal.store.matching(task.table.name, task.query, ids) != ids
        except InvalidValue:
            return True
    record = getattr(task, "record", getattr(task, "message", None))
    return isinstance(record, Record) and not portal.store.has(*record.table_and_id)


@dataclass(frozen=True)
class Shown:
    """The text of what a look showed, as a whole and by its rows."""

    text: str
    rows: Sequence[str]
    prose: str = ""


def check_shown(task: object, pages: Sequence[Shown]) -> None:
    """Raises `OracleError` unless the pages hold what the task says that they do."""
    texts = [_packed("".join(each.text + each.prose for each in pages))]
    rows = [_packed(row) for each in pages for row in each.rows]
    for facts, is_row in _promised(task):
        if not any(all(_packed(fact) in text for fact in facts) for text in (rows if is_row else texts)):
            lacking = next((fact for fact in facts if _packed(fact) not in texts[0]), facts)
            raise OracleError(f"What was read does not show {lacking!r}.")


def _promised(task: object) -> Iterator[tuple[Sequence[str], bool]]:
    """Groups of facts, each with whether they stand in one row."""
    match task:
        case intents.Open(record, names):
            worded = (
                each for each in names if record.table[each].kind is not Kind.BOOLEAN and each != "postings"
            )
            yield [record.show(each) for each in worded], False
        case intents.ShowList(_, _, records, columns) | desk.Browse(_, _, records, columns):
            yield from (([each.name, *map(each.show, columns)], True) for each in records)
        case intents.Find(_, _, records):
            yield from (([each.name], True) for each in records)
        case desk.ReadActivity():
            yield [fact for each in task.entries for fact in (each.time, each.author, each.text)], False
        case desk.ReadAttachment():
            is_sheet = task.name.endswith(".csv")
            yield _cells(task.text.encode()) if is_sheet else [task.text], False
        case files.ReadAttachment():
            yield _cells(files.attached(task.message).content), False
        case ReadArticle():
            yield task.passages, False
        case ReadChart():
            yield [task.chart.describe(each) for each in task.chart.points], False
        case ReadTraffic():
            yield [str(total) for total in task.totals.values()], False
        case ReadRegister():
            yield from (([each.name, each["date"], each.show("amount")], True) for each in task.entries)


def _cells(sheet: bytes) -> list[str]:
    return [cell for row in read_rows(sheet) for cell in row.cells]


def _packed(text: str) -> str:
    """Without white space, since a tree has none around a link within a text."""
    return "".join(text.split())
