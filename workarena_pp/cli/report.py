"""`workarena-pp report`."""

import json
from pathlib import Path
from typing import Annotated

import typer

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
) -> None:
    """Score a run by level, skill, family and skin."""
    from workarena_pp.report import spreadsheet, terminal
    from workarena_pp.report.html import write_html
    from workarena_pp.report.markdown import write_markdown
    from workarena_pp.report.summary import summarise
    from workarena_pp.runs.folder import Run

    report = summarise(Run(folder), Run(oracle) if oracle else None, Run(against) if against else None)
    for path in filter(None, (html, markdown, csv, episodes_csv)):
        path.parent.mkdir(parents=True, exist_ok=True)
    if html:
        write_html(report, html, trace_mb * 1e6)
    if markdown:
        write_markdown(report, markdown)
    if csv:
        spreadsheet.write_scores(report, csv)
    if episodes_csv:
        spreadsheet.write_episodes(report, episodes_csv)
    if as_json:
        print(json.dumps(report.as_json(), indent=2))
    else:
        terminal.print_report(report, ("skins", "skills", "families") if families else ("skins", "skills"))
