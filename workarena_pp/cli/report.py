"""`workarena-pp report`."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from workarena_pp.cli._shared import Overwrite

FILES = "Files to write"


def command(
    folder: Annotated[Path, typer.Argument(help="A run folder.")],
    against: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Another run, to compare with pair by pair.")
    ] = None,
    oracle: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An oracle run of the same episodes, to compare steps.")
    ] = None,
    families: Annotated[bool, typer.Option("--families", help="Also print each family's scores.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    html: Annotated[
        Path | None, typer.Option(help="Charts, tables and a step viewer.", rich_help_panel=FILES)
    ] = None,
    trace_mb: Annotated[
        float, typer.Option(min=0, help="Megabytes of traces that the HTML may hold.", rich_help_panel=FILES)
    ] = 20,
    markdown: Annotated[Path | None, typer.Option(help="Every table.", rich_help_panel=FILES)] = None,
    csv: Annotated[
        Path | None, typer.Option(help="A row for each level, skill, family and skin.", rich_help_panel=FILES)
    ] = None,
    episodes_csv: Annotated[
        Path | None, typer.Option(help="A row for each episode.", rich_help_panel=FILES)
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Score a run by level, skill, family and skin, and the desk suite by difficulty and mechanism."""
    from workarena_pp.report import csv_rows, terminal
    from workarena_pp.report.files import check_files, write_files
    from workarena_pp.report.html import packed_traces, write_html
    from workarena_pp.report.markdown import write_markdown
    from workarena_pp.report.summary import summarise, with_damage
    from workarena_pp.traces.folder import Run

    run = Run(folder)
    oracle_run, other_run = (Run(each) if each else None for each in (oracle, against))
    paths = [each for each in (html, markdown, csv, episodes_csv) if each]
    check_files(paths, [each for each in (run, oracle_run, other_run) if each], overwrite)

    report = summarise(run, oracle_run, other_run)
    traces = packed_traces(report, trace_mb * 1e6) if html else {}
    report = with_damage(report, pictured=traces)
    writers = [
        (html, partial(write_html, report, traces, html or Path())),
        (markdown, partial(write_markdown, report)),
        (csv, partial(csv_rows.write_scores, report)),
        (episodes_csv, partial(csv_rows.write_episodes, report)),
    ]
    write_files([(path, write) for path, write in writers if path])
    if as_json:
        print(json.dumps(report.as_json(), indent=2))
    else:
        terminal.print_report(report, ("skins", "skills", "families") if families else ("skins", "skills"))
