"""Checking that the pages which the oracle has read hold the facts that its task says they do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workarena_pp.common.spreadsheets import read_rows
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal.schema import Kind
from workarena_pp.steps import ReadArticle, ReadChart, desk, files, intents
from workarena_pp.steps.ledger import ReadRegister
from workarena_pp.steps.office import ReadTraffic


@dataclass(frozen=True)
class Shown:
    """The text of what a look showed, as a whole and by its rows."""

    text: str
    rows: Sequence[str]
    prose: str = ""
    """The running text of a page, in which a link's words stand once."""


def check_shown(task: object, pages: Sequence[Shown]) -> None:
    """Raises `OracleError` unless the pages hold what the task says that they do."""
    texts = [_packed("".join(each.text + each.prose for each in pages))]
    rows = [_packed(row) for each in pages for row in each.rows]
    for facts, is_row in _promised(task):
        if not any(all(_packed(fact) in text for fact in facts) for text in (rows if is_row else texts)):
            lacking = next((fact for fact in facts if _packed(fact) not in texts[0]), facts)
            raise OracleError(f"What was read does not show {lacking!r}.")


def _promised(task: object) -> Iterator[tuple[Sequence[str], bool]]:
    """The groups of facts that the intent is to show, each with whether they must stand in one row."""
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
        case files.ReadMailedFile():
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
    """The text without white space, since an accessibility tree has none around a link within a text."""
    return "".join(text.split())
