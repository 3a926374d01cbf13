import json
from dataclasses import asdict
from typing import Annotated

import typer

from workarena_pp.cli._shared import Level, Tasks


def command(
    tasks: Tasks = None,
    level: Level = None,
    suite: Annotated[str | None, typer.Option(help="Only this suite.")] = None,
    skill: Annotated[str | None, typer.Option(help="Only this skill.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """List the tasks."""
    from workarena_pp import list_tasks
    from workarena_pp.suites.selection import select_tasks

    allowed = set(list_tasks(skill=skill))
    rows = [asdict(task) for task in select_tasks(tasks or (), level, suite) if task in allowed]
    if not rows:
        raise ValueError(f"None of those tasks has the skill {skill!r}.")
    if as_json:
        typer.echo(json.dumps(rows, indent=2))
        return
    # Only the desk suite has a difficulty, a number of tickets, or another budget by tools.
    columns = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    # Plain columns, so that an id is never wrapped and grep finds it.
    lines = [columns, *([str(row[name] or "-") for name in columns] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        typer.echo("  ".join(map(str.ljust, line, widths)).rstrip())
