import math
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from workarena_pp.cli._shared import (
    ActionName,
    EpisodeFile,
    Interface,
    Jobs,
    Level,
    ObservationName,
    Screenshots,
    Seeds,
    Skins,
    Suite,
    Tasks,
    run_and_report,
)
from workarena_pp.common.screens import COMPUTER_USE

if TYPE_CHECKING:
    from workarena_pp.traces.format import RunSettings

OPENAI = "For --agent openai"
COST = "Cost, with prices for a million tokens"
TEACHING = "The oracle beside the agent"
MAX_DEADLINE = 1_000_000


def command(
    agent: Annotated[str, typer.Option(help="oracle, openai, noop, random, or module:Class.")],
    agent_args: Annotated[
        list[str] | None,
        typer.Option("--agent-arg", help="NAME=VALUE, a keyword argument for module:Class. Repeatable."),
    ] = None,
    tasks: Tasks = None,
    level: Level = None,
    suite: Suite = None,
    seeds: Seeds = None,
    episodes: EpisodeFile = None,
    split: Annotated[
        str | None,
        typer.Option(
            help="train, test-seeds, test-skin or test-families; in the desk suite, test-shapes or test-themes."
        ),
    ] = None,
    skins: Skins = None,
    mistakes: Annotated[
        float, typer.Option(help="For the oracle: the chance of a slip, which it then repairs.")
    ] = 0,
    interface: Interface = "browser",
    repeats: Annotated[int, typer.Option(min=1, help="Times to run each episode.")] = 1,
    out: Annotated[Path | None, typer.Option(help="The run folder.", show_default="runs/<agent>")] = None,
    jobs: Jobs = 1,
    deadline: Annotated[float, typer.Option(help="Seconds that the agent may take in one episode.")] = 3600,
    screenshots: Screenshots = True,
    backend: Annotated[Literal["local", "ray"], typer.Option(help="Where the workers run.")] = "local",
    ray_address: Annotated[
        str | None, typer.Option(help="An existing Ray cluster, or 'auto'.", show_default="start one here")
    ] = None,
    labels: Annotated[
        bool, typer.Option("--labels", help="Record its action at every step.", rich_help_panel=TEACHING)
    ] = False,
    takeover_rate: Annotated[
        float | None, typer.Option(help="The chance that it takes a step itself.", rich_help_panel=TEACHING)
    ] = None,
    takeover_from: Annotated[
        int | None,
        typer.Option(
            min=1, help="The step from which it takes over, counted from 1.", rich_help_panel=TEACHING
        ),
    ] = None,
    model: Annotated[str | None, typer.Option(help="The model's name.", rich_help_panel=OPENAI)] = None,
    base_url: Annotated[
        str | None, typer.Option(help="The endpoint. Its key is $OPENAI_API_KEY.", rich_help_panel=OPENAI)
    ] = None,
    api: Annotated[
        Literal["chat", "responses"],
        typer.Option(help="Chat Completions, or the Responses API.", rich_help_panel=OPENAI),
    ] = "chat",
    reasoning_effort: Annotated[
        str | None, typer.Option(help="Such as none, low, medium or high.", rich_help_panel=OPENAI)
    ] = None,
    extra_body: Annotated[
        str | None,
        typer.Option(help="A JSON object of more fields for each request.", rich_help_panel=OPENAI),
    ] = None,
    observation: Annotated[
        ObservationName | None,
        typer.Option(help="What the model is shown.", show_default="axtree", rich_help_panel=OPENAI),
    ] = None,
    actions: Annotated[
        ActionName | None,
        typer.Option(
            help="How it points at things. pixels and grid are computer use, and for any agent.",
            show_default="bid, or coord on a screenshot",
            rich_help_panel=OPENAI,
        ),
    ] = None,
    token_budget: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="Tokens for the whole prompt.",
            show_default="32000, or 200000 with desk shifts",
            rich_help_panel=OPENAI,
        ),
    ] = None,
    conversation: Annotated[
        bool,
        typer.Option("--conversation", help="Send each page as a turn of one chat.", rich_help_panel=OPENAI),
    ] = False,
    max_output_tokens: Annotated[
        int | None, typer.Option(min=1, help="Tokens for one reply.", rich_help_panel=OPENAI)
    ] = None,
    temperature: Annotated[
        float | None, typer.Option(min=0, help="Left to the endpoint if not given.", rich_help_panel=OPENAI)
    ] = None,
    loop_limit: Annotated[
        int | None,
        typer.Option(
            min=1, help="Times it may take one action on one page with no new step.", rich_help_panel=OPENAI
        ),
    ] = None,
    input_price: Annotated[float | None, typer.Option(help="Of prompts.", rich_help_panel=COST)] = None,
    output_price: Annotated[
        float | None, typer.Option(help="Of replies, with their reasoning.", rich_help_panel=COST)
    ] = None,
    cached_price: Annotated[
        float | None,
        typer.Option(help="Of input read from the cache.", show_default="the input's", rich_help_panel=COST),
    ] = None,
    cache_write_price: Annotated[
        float | None,
        typer.Option(help="Of input written to it.", show_default="the input's", rich_help_panel=COST),
    ] = None,
    max_cost: Annotated[
        float | None, typer.Option(help="Pause once the run folder has cost this much.", rich_help_panel=COST)
    ] = None,
) -> None:
    """Run an agent on some episodes. The same command resumes an unfinished run."""
    from workarena_pp.cli._agent_options import agent_arguments, extra_fields, prices_of
    from workarena_pp.runs.cluster import RayBackend
    from workarena_pp.runs.local import LocalBackend
    from workarena_pp.runs.long_shifts import length_warnings, with_default_token_budget
    from workarena_pp.runs.planning import plan
    from workarena_pp.traces.folder import Run
    from workarena_pp.traces.format import AgentSettings, RunSettings

    if agent == "openai":
        base_url = base_url or os.environ.get("OPENAI_BASE_URL")
    if base_url and (set(base_url) & set("@?")):
        raise ValueError(
            "--base-url is recorded, so it cannot hold a password or a query. Set OPENAI_API_KEY."
        )
    is_computer_use = actions in COMPUTER_USE
    observation = observation or ("screenshot" if is_computer_use and agent == "openai" else "axtree")
    if not screenshots and observation not in ("axtree", "compact", "html"):
        raise ValueError(f"--observation {observation} needs screenshots, so leave out --no-screenshots.")
    if not 0 < deadline <= MAX_DEADLINE:
        raise ValueError(f"--deadline must be more than 0 and at most {MAX_DEADLINE} seconds.")
    if ray_address and backend != "ray":
        raise ValueError("--ray-address needs --backend ray.")
    if temperature is not None and not math.isfinite(temperature):
        raise ValueError("--temperature must be a number.")
    if not 0 <= mistakes <= 1:
        raise ValueError("--mistakes is a chance from 0 to 1.")
    if takeover_rate is not None and not 0 < takeover_rate <= 1:
        raise ValueError("--takeover-rate is a chance above 0 and up to 1. For labels alone, use --labels.")
    prices = prices_of(
        max_cost, input=input_price, output=output_price, cached=cached_price, cache_write=cache_write_price
    )
    if prices and agent != "openai" and ":" not in agent:
        raise ValueError(f"Prices and --max-cost are for an agent that uses tokens, which {agent} does not.")
    settings = RunSettings(
        agent=AgentSettings(
            name=agent,
            model=model,
            base_url=base_url,
            api=api,
            reasoning_effort=reasoning_effort or None,
            extra_body=extra_fields(extra_body),
            observation=observation,
            actions=actions or ("coord" if observation == "screenshot" else "bid"),
            token_budget=token_budget or AgentSettings(name=agent).token_budget,
            conversation=conversation,
            max_output_tokens=max_output_tokens,
            temperature=temperature,
            loop_limit=loop_limit,
            mistakes=mistakes,
            arguments=agent_arguments(agent_args or ()),
        ),
        interface=interface,
        screenshots=screenshots and interface == "browser",
        deadline=deadline,
        labels=bool(labels or takeover_rate or takeover_from),
        takeover_rate=takeover_rate,
        takeover_from=takeover_from,
        prices=prices,
    )
    if settings.is_helped and agent == "oracle":
        raise ValueError("The oracle cannot take over from itself. Choose another --agent.")
    if settings.is_helped and agent == "openai" and settings.agent.actions == "coord":
        raise ValueError(
            "The oracle acts by bid, so it cannot take over from --actions coord. --labels works."
        )
    _refuse_what_is_ignored(settings)
    planned = plan(
        tasks or (),
        level=level,
        suite=suite,
        seeds=seeds,
        file=episodes,
        repeats=repeats,
        interface=interface,
        skins=skins or (),
        split=split,
    )
    if token_budget is None:
        settings = with_default_token_budget(planned, settings)
    for warning in length_warnings(planned, settings):
        typer.echo(warning, err=True)
    if max_cost and agent != "openai":
        typer.echo(
            "An agent of your own cannot be paused, so each job may pass --max-cost by one episode.", err=True
        )
    kind = "-tools" * (interface == "tools") + ("-helped" if settings.is_helped else "-labelled" * labels)
    kind = f"-{actions}" * is_computer_use + kind
    out = out or Path("runs", re.sub(r"[^\w.-]+", "-", model or agent) + kind)
    workers = RayBackend(jobs, ray_address) if backend == "ray" else LocalBackend(jobs)
    results = run_and_report(out, planned, settings, workers, max_cost=max_cost)
    cost = f", and has cost {prices.cost(Run(out).spent()):,.4f}".rstrip("0").rstrip(".") if prices else ""
    typer.echo(f"The run is in {out}{cost}.")
    if left := len(planned) - len(results):
        typer.echo(
            f"--max-cost {max_cost:g} was reached with {left:,} of {len(planned):,} episodes unfinished. "
            "The same command with a higher cap, or none, resumes.",
            err=True,
        )
        raise typer.Exit(3)
    if errors := sum(result.status == "error" for result in results):
        typer.echo(f"{errors} of {len(results)} ended in an error. The same command retries them.", err=True)
        raise typer.Exit(1)


def _refuse_what_is_ignored(settings: "RunSettings") -> None:
    agent = settings.agent
    # A compact prompt keeps within any budget that it could be given.
    harmless = {"token_budget"} if agent.name == "openai" else set()
    for name in agent.model_dump(exclude_defaults=True, exclude=settings.used | harmless):
        if name == "mistakes":
            raise ValueError("--mistakes is for --agent oracle, in a browser.")
        if name == "arguments":
            raise ValueError("--agent-arg is for an agent of your own, given as module:Class.")
        if name in ("observation", "actions", "conversation") and settings.interface == "tools":
            raise ValueError(f"--{name} is about pages, which --interface tools has none of.")
        advice = " `export` takes it too." if name in ("observation", "actions", "token_budget") else ""
        advice = " To name a run, use --out." if name == "model" else advice
        raise ValueError(
            f"--{name.replace('_', '-')} is for --agent openai, and {agent.name} would ignore it.{advice}"
        )
