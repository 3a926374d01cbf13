from typing import Annotated, Literal

import typer

from workarena_pp.cli._shared import ActionName

DEFAULTS = "What a reset gets unless it says otherwise"
MOST_SESSIONS = 1024


def command(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Whoever can reach it can use the server.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    jobs: Annotated[int, typer.Option(min=1, help="Worker processes, which share the sessions.")] = 1,
    max_sessions: Annotated[
        int, typer.Option(min=1, max=MOST_SESSIONS, help="Sessions at a time. One more is refused at once.")
    ] = 64,
    idle_timeout: Annotated[
        int, typer.Option(min=1, max=1_000_000, help="Seconds of silence after which a session is closed.")
    ] = 1800,
    task: Annotated[str | None, typer.Option(help="A task id.", rich_help_panel=DEFAULTS)] = None,
    interface: Annotated[
        Literal["browser", "tools"],
        typer.Option(help="tools: function calls, for L2 and L3.", rich_help_panel=DEFAULTS),
    ] = "browser",
    skin: Annotated[
        str, typer.Option(help="default, legacy, modern, shuffled or shuffled-N.", rich_help_panel=DEFAULTS)
    ] = "default",
    reward: Annotated[str, typer.Option(help="sparse, dense or fine.", rich_help_panel=DEFAULTS)] = "sparse",
    actions: Annotated[
        ActionName,
        typer.Option(help="How an agent points at things.", rich_help_panel=DEFAULTS),
    ] = "bid",
    screenshots: Annotated[
        bool, typer.Option(help="Send a screenshot at every step.", rich_help_panel=DEFAULTS)
    ] = False,
) -> None:
    """Serve the tasks to OpenEnv clients, such as RL trainers."""
    import asyncio
    import ipaddress
    import socket

    from workarena_pp.servers.options import ResetOptions

    chosen = {"task": task, "interface": interface, "skin": skin, "reward": reward, "actions": actions}
    defaults = ResetOptions().overridden(chosen | {"screenshot": screenshots})
    if jobs > max_sessions:
        raise ValueError(
            f"--jobs {jobs} is more than the {max_sessions} sessions that --max-sessions allows."
        )
    if not host:
        raise ValueError("--host is empty. For every address of this machine, give 0.0.0.0.")

    from workarena_pp.servers.openenv_server import serve

    is_v6 = ":" in host
    family = socket.AF_INET6 if is_v6 else socket.AF_INET
    with socket.create_server((host, port), family=family, backlog=MOST_SESSIONS) as listener:
        address, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(address).is_loopback:
            typer.echo(f"{address} is open to other machines, with no password or encryption.", err=True)
        url = f"http://[{address}]:{port}" if is_v6 else f"http://{address}:{port}"
        asyncio.run(
            serve(
                listener,
                defaults,
                jobs=jobs,
                max_sessions=max_sessions,
                idle_seconds=idle_timeout,
                on_ready=lambda: typer.echo(f"Serving up to {max_sessions} sessions at {url}"),
            )
        )
