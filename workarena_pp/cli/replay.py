import contextlib
from pathlib import Path
from typing import Annotated

import typer

from workarena_pp.cli._shared import Jobs, Tasks, progress_bar


def command(
    folder: Annotated[Path, typer.Argument(help="A run folder.")], tasks: Tasks = None, jobs: Jobs = 1
) -> None:
    """Take a run's recorded actions again, and report any difference in pages or verdicts."""
    from workarena_pp import SUITE_VERSION, list_tasks
    from workarena_pp.common.version import suite_checksum
    from workarena_pp.runs.local import LocalBackend
    from workarena_pp.runs.replay import replay
    from workarena_pp.suites.selection import select_tasks
    from workarena_pp.traces.folder import Run

    run = Run(folder)
    was = f"version {run.manifest.suite_version}, checksum {run.manifest.suite_checksum}"
    now = f"version {SUITE_VERSION}, checksum {suite_checksum()}"
    if was != now:
        typer.echo(f"The run's suite ({was}) is not the installed one ({now}), so expect differences.")
    known = {task.id for task in (select_tasks(tasks, None, None) if tasks else list_tasks())}
    recorded = [each for each in run.results() if not tasks or each.task in known]
    results = [each for each in recorded if each.task in known and each.status != "error" and each.steps]
    if skipped := len(recorded) - len(results):
        typer.echo(
            f"Skipping {skipped} with an error, with no recorded action, or of a task that is not installed."
        )
    if not results:
        raise ValueError(f"{folder} has no episode to replay.")
    differing = 0
    with contextlib.closing(LocalBackend(jobs)) as backend, progress_bar(len(results)) as count:
        for result, differences in replay(run, results, backend):
            differing += bool(differences)
            if differences:
                count("different", f"{result.key.name}: {'; '.join(differences)}")
            else:
                count("same", "")
    typer.echo(f"Replayed {len(results)}: {len(results) - differing} the same, {differing} different.")
    raise typer.Exit(bool(differing))
