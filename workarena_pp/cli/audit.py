"""`workarena-pp audit`."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.progress import track
from rich.table import Table

from workarena_pp.common.seeds import parse_seeds
from workarena_pp.suites.selection import check_size, select_tasks
from workarena_pp.suites.suite import PREFIX

if TYPE_CHECKING:
    from workarena_pp.tasks.instance import Task

MOST_FAILURES_SHOWN = 40


def command(
    task: Annotated[
        list[str] | None, typer.Option(help="A task id or glob. Repeatable. Default: all.")
    ] = None,
    level: Annotated[int | None, typer.Option(help="Only this level.")] = None,
    suite: Annotated[str | None, typer.Option(help="Only this suite.")] = None,
    seeds: Annotated[str, typer.Option(help='Such as "0-19".')] = "0",
    browser: Annotated[bool, typer.Option("--browser", help="Also watch the oracle in a browser.")] = False,
    guesses: Annotated[
        bool, typer.Option("--guesses", help="Instead, try fixed guesses and policies known by heart.")
    ] = False,
    jobs: Annotated[int, typer.Option(min=1, help="Worker processes.")] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print every finding as JSON.")] = False,
) -> None:
    """Check that right outcomes pass and wrong ones fail. Exits with 1 if any verdict is wrong."""
    tasks, console = select_tasks(task or (), level, suite), Console(markup=False, highlight=False)
    result = _guess(tasks, jobs) if guesses else _probe(tasks, parse_seeds(seeds), browser, jobs)
    if as_json:
        print(json.dumps(result, indent=2))
    else:
        (_show_guesses if guesses else _show_probes)(console, result)
    raise typer.Exit(1 if result["failures"] else 0)


def _probe(tasks: list["Task"], seeds: list[int], browser: bool, jobs: int) -> dict[str, Any]:
    from workarena_pp.audit.findings import AuditReport
    from workarena_pp.audit.sweep import audit

    check_size(len(tasks) * len(seeds))
    tally = AuditReport()
    for task, seed, findings in _with_progress(audit(tasks, seeds, browser, jobs), len(tasks) * len(seeds)):
        tally.add(task.id, seed, findings)
    return tally.as_json()


def _guess(tasks: list["Task"], jobs: int) -> dict[str, Any]:
    from workarena_pp.audit.sweep import guess, recite

    families = {task.family for task in tasks}
    # A shift declares no decision, answer or policy, and is slow to draw.
    fixed = [task for task in tasks if not task.difficulty]
    guessing = _with_progress(guess(fixed, jobs), len({task.family for task in fixed}))
    found = [each for family in guessing for each in family]
    # A week or a month has the procedures of difficulty 8, and more of them.
    by_policy = [task for task in tasks if task.level == 3 and not task.tickets]
    recited = list(_with_progress(recite(by_policy, jobs), len(by_policy)))
    failures: list[Any] = [each for each in found if each.beats_chance]
    failures += [each for each in recited if each.wins_too_often]
    return {
        "guesses": [asdict(each) for each in found],
        "by_heart": [asdict(each) for each in recited],
        "failures": [asdict(each) for each in failures],
        "inapplicable": sorted(families - {each.family for each in found}),
    }


def _with_progress(results: Iterable[Any], total: int) -> Iterable[Any]:
    errors = Console(stderr=True)
    return track(results, "Auditing", total, console=errors, transient=True, disable=not errors.is_terminal)


def _show_probes(console: Console, result: dict[str, Any]) -> None:
    table = Table("Probe", "Passed", "Failed", "Inapplicable", title=f"Episodes: {result['episodes']:,}")
    applied = {
        probe: counts for probe, counts in result["probes"].items() if counts["passed"] or counts["failed"]
    }
    for probe, counts in applied.items():
        table.add_row(probe, *(f"{count:,}" for count in counts.values()))
    console.print(table)
    if unused := len(result["probes"]) - len(applied):
        console.print(
            f"Probes that applied to no episode: {unused}. --json says why each did not.", soft_wrap=True
        )
    for each in result["failures"][:MOST_FAILURES_SHOWN]:
        console.print(
            f"FAILED {each['task']} seed {each['seed']}, {each['probe']}: {each['detail']}", soft_wrap=True
        )
    console.print(
        f"{len(result['failures']):,} failed. --json lists them all." if result["failures"] else "Clean."
    )


def _show_guesses(console: Console, result: dict[str, Any]) -> None:
    table = Table("Family", "Guess", "Trials", "Right", "Chance", "")
    for each in result["guesses"]:
        verdict = "BEATS CHANCE" if each in result["failures"] else ""
        rates = f"{each['rate']:.0%}", f"{each['chance']:.0%}"
        table.add_row(each["family"], each["name"], str(each["trials"]), *rates, verdict)
    if table.rows:
        console.print(table)
    if result["inapplicable"]:
        console.print(
            f"Nothing to guess (no decision, answer or policy) in: {', '.join(result['inapplicable'])}."
        )
    table = Table("Task", "Seeds", "Won by heart", "")
    for each in result["by_heart"]:
        verdict = "OVER A QUARTER" if each in result["failures"] else ""
        name = each["task"].removeprefix(PREFIX)
        table.add_row(name, str(each["seeds"]), f"{each['wins'] / each['seeds']:.0%}", verdict)
    if table.rows:
        console.print(table)
    console.print(f"{len(result['failures'])} failed." if result["failures"] else "Clean.")
