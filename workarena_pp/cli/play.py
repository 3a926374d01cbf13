import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from workarena_pp.cli._shared import EpisodeFile, Level, Port, Seeds, Skins, Suite, Tasks, resumable


def command(
    tasks: Tasks = None,
    level: Level = None,
    suite: Suite = None,
    seeds: Seeds = None,
    episodes: EpisodeFile = None,
    skins: Skins = None,
    out: Annotated[Path, typer.Option(help="The run folder. Use one for each person.")] = Path("runs/human"),
    port: Port = 0,
    open_browser: Annotated[bool, typer.Option("--open/--no-open", help="Open your browser.")] = True,
) -> None:
    """Do tasks yourself, in your own browser, and keep the results as a run."""
    from workarena_pp.common.dice import Dice
    from workarena_pp.report.terminal import print_levels
    from workarena_pp.runs.manifest import new_manifest
    from workarena_pp.runs.planning import plan
    from workarena_pp.runs.play import HUMAN, VERDICTS, Sitting
    from workarena_pp.runs.play_server import PlayServer
    from workarena_pp.traces.destinations import check_destinations
    from workarena_pp.traces.folder import write_run

    check_destinations([out])
    planned = plan(tasks or (), level=level, suite=suite, seeds=seeds, file=episodes, skins=skins or ())
    # In a level's own order, one infeasible task would give away the next.
    order = planned if tasks or episodes else Dice("play").shuffled(planned)
    with (
        resumable(out),
        write_run(out, new_manifest(HUMAN).model_copy(update={"episodes": planned})) as folder,
    ):
        sitting = Sitting(
            folder,
            order,
            lambda each: typer.echo(f"{each.key.name}, {each.seconds:.0f} s: {VERDICTS[each.status]}"),
        )
        if sitting.waiting:
            server = PlayServer(sitting, port)
            typer.echo(f"Open {server.url}")
            typer.echo(
                f"{len(sitting.waiting)} of {sitting.total} to play. That address also reopens a closed window. "
                "Ctrl-C stops, and the same command resumes."
            )
            if open_browser:
                webbrowser.open(server.url)
            server.wait()
        else:
            typer.echo("These have all been played. To play them again, choose another folder with --out.")
    print_levels(out, planned)
    typer.echo(f"The run is in {out}.")
