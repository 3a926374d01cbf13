"""A report in the terminal."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import rich.box
import rich.table
from rich.cells import cell_len
from rich.console import Console

from workarena_pp.report.comparison import Comparison
from workarena_pp.report.comparison_table import comparison_table, cost_notes
from workarena_pp.report.desk_tables import shift_tables
from workarena_pp.report.names import agent_name
from workarena_pp.report.summary import Report, SuiteScores, summarise
from workarena_pp.report.table import ReportTable, printable
from workarena_pp.report.tables import level_table, tables
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import EpisodeKey


def print_levels(folder: str | Path, episodes: Collection[EpisodeKey]) -> None:
    """Prints the success of each level on the episodes that a command named."""
    run, console = Run(folder), _console()
    report = summarise(run, only=episodes)
    for suite in report.suites:
        for table in (level_table(suite), *shift_tables(suite)):
            _print(console, suite, table)
    for warning in report.warnings:
        console.print(warning, style="yellow", soft_wrap=True)
    if others := len(set(run.manifest.episodes) - set(episodes)):
        console.print(
            f"This leaves out {others:,} more in the folder, which `report` covers too.", soft_wrap=True
        )


def print_report(report: Report, breakdowns: Sequence[str]) -> None:
    console, version = _console(), report.run.manifest.suite_version
    console.print(f"{agent_name(report.run)} on suite version {version}\n", style="bold", soft_wrap=True)
    for suite in report.suites:
        for table in tables(report, suite, breakdowns):
            _print(console, suite, table)
    for warning in report.warnings:
        console.print(warning, style="yellow", soft_wrap=True)
    for note in report.notes:
        # A note can quote an agent, whose escape codes must not reach the terminal.
        console.print(printable(note), soft_wrap=True)


def print_comparison(comparison: Comparison) -> None:
    console = _console()
    for section in comparison.sections:
        _print_table(console, comparison_table(comparison, section))
    for note in cost_notes(comparison):
        console.print(note, soft_wrap=True)


def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def _print(console: Console, suite: SuiteScores, table: ReportTable) -> None:
    _print_table(console, replace(table, title=f"{table.title} ({suite.name} suite, {suite.seeds})"))


def _print_table(console: Console, table: ReportTable) -> None:
    shown = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, name in enumerate(table.header):
        # Headings wrap and figures never do: a narrow window gets long lines rather than clipped numbers.
        width = max(
            map(cell_len, [*name.split(), *(line for row in table.rows for line in row[at].split("\n"))])
        )
        shown.add_column(name, justify="right" if at else "left", width=width)
    for row in table.rows:
        shown.add_row(*row)
    shown.width = console.measure(shown, options=console.options.update_width(1000)).maximum
    console.print(table.title, style="bold", soft_wrap=True)
    console.print(shown, crop=False)
    console.print(table.note + "\n" * bool(table.note), style="dim", soft_wrap=True)
