"""Chooses the settings that an export's prompts are built with, and refuses those that cannot work."""

from workarena_pp.agents.prompt import WITH_IMAGE, check_settings
from workarena_pp.common.screens import COMPUTER_USE
from workarena_pp.export.examples import NO_LIMIT
from workarena_pp.export.formats import Format
from workarena_pp.export.kinds import Kind
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import ActionKind, AgentSettings, ObservationKind


def prompt_settings(
    run: Run,
    format: Format,
    *,
    observation: ObservationKind | None = None,
    actions: ActionKind | None = None,
    token_budget: int | None = None,
    kind: Kind = "steps",
) -> AgentSettings:
    """Uses the options that are given, and else the run's own settings where the format can hold them."""
    own = run.manifest.settings.agent
    if (kind, format) in (("pairs", "openai"), ("episodes", "trl-vision")):
        raise ValueError(f"The format {format} cannot hold {kind}. Use trl.")
    token_budget = token_budget or (NO_LIMIT if kind == "episodes" else own.token_budget)
    if run.manifest.settings.interface == "tools":
        is_vision = format == "trl-vision"
        about_pages = {"--format trl-vision": is_vision, "--observation": observation, "--actions": actions}
        if given := [option for option, value in about_pages.items() if value]:
            raise ValueError(f"{given[0]} is about pages, and {run.path} is a run by tools, which has none.")
        return own.with_budget(token_budget)
    if (actions or own.actions) in COMPUTER_USE or run.manifest.settings.screen:
        _check_computer_use(run, format, actions or own.actions, kind)
        observation, actions = observation or "screenshot", actions or own.actions
    if observation is None:
        observation = own.observation
        if format == "trl" or kind == "episodes":
            observation = "axtree" if observation in WITH_IMAGE else observation
        elif observation not in WITH_IMAGE and (format == "trl-vision" or actions == "coord"):
            observation = "axtree+screenshot"
    if format != "openai" and (format == "trl-vision") != (observation in WITH_IMAGE):
        other = "trl" if format == "trl-vision" else "trl-vision"
        raise ValueError(f"The format {format} cannot hold the observation {observation}. Use {other}.")
    actions = actions or ("coord" if observation == "screenshot" else own.actions)
    if (own.actions, actions) == ("coord", "bid"):
        raise ValueError(f"{run.path} acted by coordinates, which cannot be turned into bids.")
    chosen = {"observation": observation, "actions": actions, "token_budget": token_budget}
    settings = own.model_copy(update=chosen | {"conversation": own.conversation or kind == "episodes"})
    check_settings(settings)
    return settings


def _check_computer_use(run: Run, format: Format, actions: ActionKind, kind: Kind) -> None:
    if not run.manifest.settings.screen:
        raise ValueError(f"{run.path} is not by computer use. Make a run with --actions {actions}.")
    if actions not in COMPUTER_USE:
        raise ValueError(f"{run.path} is by computer use, which cannot be turned into --actions {actions}.")
    if format == "trl" or kind == "episodes":
        raise ValueError(
            f"{run.path} is by computer use, whose prompts are screenshots. Use the format trl-vision or openai, "
            "and any rows but episodes."
        )
