from typing import Annotated

import typer

from workarena_pp.cli._shared import Port


def command(
    task: Annotated[str, typer.Argument(help="A task id, such as L3-onboard.")],
    seed: Annotated[int, typer.Option(min=0, help="Which instance of the task.")] = 0,
    answer: Annotated[
        bool,
        typer.Option("--answer", help="Also print the expected outcome, and what is to come in a shift."),
    ] = False,
    open_browser: Annotated[
        bool, typer.Option("--open", help="Also open the portal in your browser.")
    ] = False,
    skin: Annotated[str, typer.Option(help="default, legacy, modern, shuffled or shuffled-N.")] = "default",
    port: Port = 0,
) -> None:
    """Print an instance's goal, and at L3 its ticket and policies."""
    from workarena_pp.portal.shuffling import check_skin
    from workarena_pp.suites.registry import build_instance
    from workarena_pp.tasks.description import describe

    instance = build_instance(task, seed)
    check_skin(skin)
    if not open_browser and (skin != "default" or port):
        raise ValueError("--skin and --port are for the portal, so add --open.")
    typer.echo(describe(instance, with_answer=answer))
    if open_browser:
        import webbrowser

        from workarena_pp.runs.play import Sitting
        from workarena_pp.runs.play_server import PlayServer
        from workarena_pp.traces.format import EpisodeKey

        sitting = Sitting(None, [EpisodeKey(instance.task.id, seed, skin=skin)])
        sitting.begin()
        server = PlayServer(sitting, port)
        typer.echo(f"\nOpen {server.url}\nNothing is saved. Ctrl-C stops, and so does finishing the task.")
        webbrowser.open(server.url)
        server.wait()
