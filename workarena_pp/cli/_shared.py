"""Options and output that several commands have in common."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from workarena_pp.runs.jobs import Backend
    from workarena_pp.traces.format import EpisodeKey, Result, RunSettings

Tasks = Annotated[
    list[str] | None, typer.Option("--task", help="A task id or a glob such as 'L1-order-*'. Repeatable.")
]
Level = Annotated[int | None, typer.Option(help="1, 2 or 3.")]
Suite = Annotated[str | None, typer.Option(help="The suite to draw tasks from.", show_default="core")]
Seeds = Annotated[
    str | None, typer.Option(help="Such as 0-9,20.", show_default="the curriculum without --task, else 0")
]
EpisodeFile = Annotated[
    Path | None, typer.Option("--episodes", help="A CSV or JSONL file with a task and a seed on each line.")
]
Skins = Annotated[
    list[str] | None,
    typer.Option(
        "--skin", help="default, legacy, modern, shuffled or shuffled-N. Repeatable.", show_default="default"
    ),
]
# The same two lists are in the run format, whose import would make every command wait for pydantic.
ObservationName = Literal["axtree", "compact", "html", "screenshot", "axtree+screenshot", "som"]
ActionName = Literal["bid", "coord", "pixels", "grid"]
Interface = Annotated[Literal["browser", "tools"], typer.Option(help="tools: function calls, for L2 and L3.")]
Jobs = Annotated[int, typer.Option(min=1, help="Episodes to run at a time, each in its own browser.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1.", show_default="any")]
Screenshots = Annotated[bool, typer.Option(help="Take and keep a screenshot at every step.")]
Overwrite = Annotated[
    bool,
    typer.Option("--overwrite", help="Replace a file that exists. A run's own files are never replaced."),
]


@contextlib.contextmanager
def progress_bar(total: int) -> Iterator[Callable[[str, str], None]]:
    """Yields a function that counts one more episode under a word, and prints a line if given one."""
    from rich import progress
    from rich.console import Console

    from workarena_pp.report.table import printable

    columns = (
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}"),
    )
    counts: Counter[str] = Counter()
    console = Console(stderr=True)
    with progress.Progress(
        *columns, console=console, refresh_per_second=2, disable=not console.is_terminal
    ) as bar:
        row = bar.add_task("", total=total)

        def count(word: str, line: str) -> None:
            counts[word] += 1
            if line:
                console.out("\n".join(map(printable, line.split("\n"))), highlight=False)
            tally = ", ".join(f"{word} {number}" for word, number in sorted(counts.items()))
            bar.update(row, advance=1, description=tally)
            # A log file gets a line for each twentieth in place of a bar.
            if bar.disable and counts.total() % max(1, total // 20) == 0:
                console.out(f"{counts.total()}/{total}: {tally}", highlight=False)

        yield count


@contextlib.contextmanager
def resumable(out: Path) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        typer.echo(f"Interrupted. Finished episodes are in {out}, and the same command resumes.", err=True)
        raise typer.Exit(130) from None


def run_and_report(
    out: Path,
    episodes: Sequence["EpisodeKey"],
    settings: "RunSettings",
    backend: "Backend",
    *,
    afresh: bool = False,
    max_cost: float | None = None,
) -> list["Result"]:
    from workarena_pp.report.terminal import print_levels
    from workarena_pp.runs.runner import run
    from workarena_pp.traces.destinations import check_destinations

    check_destinations([out])
    earlier = _attempts_in(out)
    raised_at: set[str] = set()  # A traceback is printed once for each place.
    with resumable(out), contextlib.closing(backend), progress_bar(len(episodes)) as count:

        def on_result(result: "Result") -> None:
            line = result.error and f"{result.key.name}: {result.error_summary}"
            frames = tuple(each for each in result.traceback.splitlines() if each.startswith('  File "'))
            if frames and frames[-1] not in raised_at:
                raised_at.add(frames[-1])
                line += f"\n{result.traceback.rstrip()}"
            count(result.status, line)

        results = run(out, episodes, settings, backend, on_result, afresh=afresh, max_cost=max_cost)
    if kept := sum((result.key, result.started) in earlier for result in results):
        typer.echo(
            f"{kept:,} of the {len(episodes):,} episodes had been run before."
            if kept < len(episodes)
            else f"Nothing was left to run, so these results are earlier ones from {out}. "
            "To run the episodes again, choose another folder with --out."
        )
    print_levels(out, episodes)
    return results


def _attempts_in(out: Path) -> set[tuple["EpisodeKey", datetime]]:
    from workarena_pp.traces.folder import Run

    try:
        return {(result.key, result.started) for result in Run(out).results()}
    except ValueError:  # No run yet, or one that the runner will refuse.
        return set()
