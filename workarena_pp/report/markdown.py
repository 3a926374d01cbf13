"""A report as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from workarena_pp.report.summary import Report, agent_name
from workarena_pp.report.table import ReportTable
from workarena_pp.report.tables import tables


def write_markdown(report: Report, path: Path) -> None:
    path.write_text("\n\n".join(_blocks(report)) + "\n", encoding="utf-8")


def _blocks(report: Report) -> Iterator[str]:
    yield f"# {_text(agent_name(report.run))}"
    yield f"Suite version {report.run.manifest.suite_version}."
    yield from map(_text, [*report.warnings, *report.notes])
    for suite in report.suites:
        yield f"## {_text(suite.name.capitalize())} suite, {suite.seeds}"
        for table in tables(report, suite):
            yield f"### {_text(table.title)}"
            yield _table(table)
            if table.note:
                yield _text(table.note)


def _table(table: ReportTable) -> str:
    rule = "|---|" + "--:|" * (len(table.header) - 1)
    return "\n".join([_row(table.header), rule, *map(_row, table.rows)])


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))
