from pathlib import Path
from typing import Annotated

import typer

from workarena_pp.cli._shared import Jobs, Screenshots, run_and_report

TASKS = ("L1-impersonate", "L2-offboard", "L3-onboard")


def command(
    out: Annotated[Path, typer.Option(help="The run folder. An earlier demo there is replaced.")] = Path(
        "runs/demo"
    ),
    jobs: Jobs = 1,
    screenshots: Screenshots = True,
) -> None:
    """Have the oracle solve one task at each level, and keep its traces."""
    from workarena_pp.runs.local import LocalBackend
    from workarena_pp.runs.planning import plan
    from workarena_pp.traces.folder import RESULTS, TRACES
    from workarena_pp.traces.format import AgentSettings, RunSettings

    typer.echo(f"The oracle is solving {', '.join(TASKS)}.")
    settings = RunSettings(agent=AgentSettings(name="oracle"), screenshots=screenshots)
    results = run_and_report(out, plan(TASKS), settings, LocalBackend(jobs), afresh=True)
    typer.echo(
        f"Results:       {out / RESULTS}\n"
        f"Traces:        {out / TRACES}\n"
        f"Step by step:  workarena-pp report {out} --html {out / 'report.html'}"
    )
    raise typer.Exit(any(result.status != "success" for result in results))
