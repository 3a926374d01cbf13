"""`workarena-pp report`."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workarena_pp.cli._shared import Overwrite
from workarena_pp.common.extras import needs_extra

if TYPE_CHECKING:
    from workarena_pp.report.comparison import Comparison
    from workarena_pp.traces.folder import Run

FILES, PAPER = "Files to write", "For a paper (these need the paper extra)"
COST = "Prices for a million tokens, in place of a run's own: one for each folder, or - for none"
Price = Annotated[list[str] | None, typer.Option(metavar="NUMBER", rich_help_panel=COST)]
Writers = list[tuple[Path | None, Callable[[Path], None]]]


def command(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="A run folder, or several to set side by side.")
    ],
    against: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The run to compare with, pair by pair.", show_default="the first of several"
        ),
    ] = None,
    oracle: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An oracle run of the same episodes, to compare steps.")
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--name",
            metavar="TEXT",
            help="What to call a run beside others. One for each folder, or - for the agent's.",
        ),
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
    latex: Annotated[
        Path | None, typer.Option(help="A table with a row for each run.", rich_help_panel=PAPER)
    ] = None,
    plots: Annotated[
        list[Path] | None,
        typer.Option(
            "--plot",
            metavar="FILE",
            help="The runs in one plot: .pdf, .png or .svg. Repeatable.",
            rich_help_panel=PAPER,
        ),
    ] = None,
    input_price: Price = None,
    output_price: Price = None,
    cached_price: Price = None,
    cache_write_price: Price = None,
    overwrite: Overwrite = False,
) -> None:
    """Score a run by level, skill, family, skin and difficulty, or set several runs side by side."""
    from workarena_pp.report import csv_rows, terminal
    from workarena_pp.report.comparison import side_by_side
    from workarena_pp.report.files import check_files, write_files
    from workarena_pp.report.html import packed_traces, write_html
    from workarena_pp.report.markdown import write_comparison, write_markdown
    from workarena_pp.report.names import run_names
    from workarena_pp.report.summary import summarise, with_damage
    from workarena_pp.traces.folder import Run

    for option, is_given in (("--html", html), ("--oracle", oracle), ("--families", families)):
        if is_given and len(folders) > 1:
            raise ValueError(f"{option} is for the report of one run, and {len(folders)} are given.")
    runs = list(map(Run, folders))
    _reprice(runs, input=input_price, output=output_price, cached=cached_price, cache_write=cache_write_price)
    given = _one_each("--name", names, len(runs))
    oracle_run, other_run = (Run(each) if each else None for each in (oracle, against))
    places = [run.path.resolve() for run in runs]
    if twice := [folder for at, folder in enumerate(folders) if places[at] in places[:at]]:
        raise ValueError(f"The run in {twice[0]} is given twice.")
    compared = runs
    if other_run and other_run.path.resolve() not in places:
        compared, given = [other_run, *runs], [None, *given]
    named = dict(zip(run_names(compared, given), compared, strict=True))
    baseline = next(name for name, run in named.items() if run.path.samefile(against or folders[0]))

    paper_writers = _paper_writers(latex, plots or [], len(named))
    paths = [each for each in (html, markdown, csv, episodes_csv, latex, *(plots or [])) if each]
    check_files(paths, [*compared, *filter(None, [oracle_run])], overwrite)

    if len(runs) > 1:
        reports = {name: summarise(run) for name, run in named.items()}
        comparison = side_by_side(reports, baseline)
        writers: Writers = [(markdown, partial(write_comparison, comparison)), *paper_writers(comparison)]
        figures, show = comparison.as_json, partial(terminal.print_comparison, comparison)
    else:
        report = summarise(runs[0], oracle_run, other_run)
        traces = packed_traces(report, trace_mb * 1e6) if html else {}
        report = with_damage(report, pictured=traces)
        reports = {list(named)[-1]: report}
        writers = [
            (html, partial(write_html, report, traces, html or Path())),
            (markdown, partial(write_markdown, report)),
        ]
        if latex or plots:
            both = {name: reports.get(name) or summarise(run) for name, run in named.items()}
            writers += paper_writers(side_by_side(both, baseline))
        breakdowns = ("skins", "skills", "families") if families else ("skins", "skills")
        figures, show = report.as_json, partial(terminal.print_report, report, breakdowns)
    writers += [
        (csv, partial(csv_rows.write_scores, reports)),
        (episodes_csv, partial(csv_rows.write_episodes, reports)),
    ]
    write_files([(path, write) for path, write in writers if path])
    if as_json:
        print(json.dumps(figures(), indent=2))
    else:
        show()
        if not paths and len(runs) == 1 and any(each.status == "failure" for each in report.results):
            print(
                "To see each failure's checks and steps, add --html FILE. --episodes-csv FILE has the checks alone."
            )


def _one_each(option: str, values: Sequence[str] | None, folders: int) -> list[str | None]:
    if values and len(values) != folders:
        raise ValueError(
            f"Give {option} once for each folder, in their order, with - for any that needs none. "
            f"Folders: {folders}; {option}: {len(values)}."
        )
    return [None if value == "-" else value for value in values or ["-"] * folders]


def _reprice(runs: Sequence["Run"], **options: Sequence[str] | None) -> None:
    """Gives each run the prices of the options, which are named as the fields of `Prices`. No file is changed."""
    from workarena_pp.cli._agent_options import prices_of

    numbers = {}
    for kind, values in options.items():
        option = f"--{kind.replace('_', '-')}-price"
        texts = _one_each(option, values, len(runs))
        try:
            numbers[kind] = [None if text is None else float(text) for text in texts]
        except ValueError:
            raise ValueError(f"{option} takes a number or -, and was given {values}.") from None
    for at, run in enumerate(runs):
        if prices := prices_of(None, **{kind: each[at] for kind, each in numbers.items()}):
            settings = run.manifest.settings.model_copy(update={"prices": prices})
            run.manifest = run.manifest.model_copy(update={"settings": settings})


def _paper_writers(latex: Path | None, plots: Sequence[Path], runs: int) -> Callable[["Comparison"], Writers]:
    """Returns what makes the writers of --latex and --plot. It refuses bad options before any run is read."""
    if not latex and not plots:
        return lambda comparison: []
    with needs_extra("paper", feature="--latex" if latex else "--plot"):
        from workarena_pp.report.figure import check_plot, write_plot
        from workarena_pp.report.latex import write_latex
    for plot in plots:
        check_plot(plot, runs)
    return lambda comparison: [
        (latex, partial(write_latex, comparison)),
        *((plot, partial(write_plot, comparison, plot)) for plot in plots),
    ]
