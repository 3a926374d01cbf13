from pathlib import Path
from typing import Annotated

import typer

from workarena_pp.cli._shared import (
    ActionName,
    EpisodeFile,
    Interface,
    Level,
    ObservationName,
    Screenshots,
    Seeds,
    Skins,
    Suite,
    Tasks,
)
from workarena_pp.common.screens import COMPUTER_USE


def command(
    out: Annotated[Path, typer.Option(help="The run folder.")],
    tasks: Tasks = None,
    level: Level = None,
    suite: Suite = None,
    seeds: Seeds = None,
    episodes: EpisodeFile = None,
    split: Annotated[str | None, typer.Option(help="A split, as in `run`.")] = None,
    skins: Skins = None,
    interface: Interface = "browser",
    observation: Annotated[
        ObservationName | None, typer.Option(help="What the client is shown.", show_default="axtree")
    ] = None,
    actions: Annotated[
        ActionName | None,
        typer.Option(help="How it points at things.", show_default="bid, or coord on a screenshot"),
    ] = None,
    screenshots: Screenshots = True,
    model: Annotated[
        str | None, typer.Option(help="What reports call the client.", show_default="mcp")
    ] = None,
) -> None:
    """Score an MCP client, on standard input and output. The same command resumes, even in mid-episode."""
    from workarena_pp.agents.prompt import WITH_IMAGE, check_settings
    from workarena_pp.env.browsers import browser_version
    from workarena_pp.runs.manifest import new_manifest
    from workarena_pp.runs.planning import plan
    from workarena_pp.servers.mcp_server import serve, tools_for
    from workarena_pp.servers.scoring import Scoring, check_cases_differ
    from workarena_pp.traces.destinations import check_destinations
    from workarena_pp.traces.folder import MANIFEST, Run, write_run
    from workarena_pp.traces.format import AgentSettings, RunSettings

    in_browser = interface == "browser"
    if not in_browser and (actions or observation):
        raise ValueError("--observation and --actions are about pages, which --interface tools has none of.")
    observation = observation or ("screenshot" if actions in COMPUTER_USE else "axtree")
    if not screenshots and observation in WITH_IMAGE:
        raise ValueError(f"--observation {observation} needs screenshots, so leave out --no-screenshots.")
    agent = AgentSettings(
        name="mcp",
        model=model,
        observation=observation,
        actions=actions or ("coord" if observation == "screenshot" else "bid"),
    )
    check_settings(agent)
    settings = RunSettings(agent=agent, interface=interface, screenshots=screenshots and in_browser)
    planned = plan(
        tasks or (),
        level=level,
        suite=suite,
        seeds=seeds,
        file=episodes,
        interface=interface,
        skins=skins or (),
        split=split,
    )
    tools = tools_for(planned, settings)
    check_destinations([out])
    check_cases_differ([*(Run(out).manifest.episodes if (out / MANIFEST).exists() else ()), *planned])
    manifest = new_manifest(settings, browser_version() if in_browser else "")
    with write_run(out, manifest.model_copy(update={"episodes": planned})) as folder:
        serve(Scoring(folder, planned, settings), tools)
