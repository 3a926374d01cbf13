"""A report as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from workarena_pp.report.comparison import Comparison
from workarena_pp.report.comparison_table import comparison_table, cost_notes
from workarena_pp.report.names import agent_name
from workarena_pp.report.summary import Report
from workarena_pp.report.table import ReportTable, one_line
from workarena_pp.report.tables import tables


def write_markdown(report: Report, path: Path) -> None:
    _write(path, _blocks(report))


def write_comparison(comparison: Comparison, path: Path) -> None:
    versions = sorted({report.run.manifest.suite_version for report in comparison.reports.values()})
    blocks = ["# Runs compared", f"Suite version {' and '.join(map(str, versions))}."]
    for section in comparison.sections:
        blocks += _table(comparison_table(comparison, section), "##")
    _write(path, [*blocks, *map(_text, cost_notes(comparison))])


def _write(path: Path, blocks: Iterable[str]) -> None:
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


def _blocks(report: Report) -> Iterator[str]:
    yield f"# {_text(agent_name(report.run))}"
    yield f"Suite version {report.run.manifest.suite_version}."
    yield from map(_text, [*report.warnings, *report.notes])
    for suite in report.suites:
        yield f"## {_text(suite.name.capitalize())} suite, {suite.seeds}"
        for table in tables(report, suite):
            yield from _table(table, "###")


def _table(table: ReportTable, heading: str) -> Iterator[str]:
    yield f"{heading} {_text(table.title)}"
    rule = "|---|" + "--:|" * (len(table.header) - 1)
    yield "\n".join([_row(table.header), rule, *map(_row, table.rows)])
    if table.note:
        yield _text(table.note)


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~#]", r"\\\g<0>", one_line(text))
