"""What the runner asks of an agent. It makes a new one for each episode, in a worker process."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Protocol

from browsergym.core.action.highlevel import HighLevelActionSet

from workarena_pp.agents.pointer import mouse_fill, mouse_select_option
from workarena_pp.tasks.goals import UPLOADS
from workarena_pp.traces.format import ActionKind, Observation, TraceStep, Usage


@dataclass(frozen=True)
class Turn:
    """What an agent is given at a step. Prompts use only what a trace records, so that they can be built again."""

    goal: str
    observation: Observation
    history: Sequence[TraceStep] = ()
    """The earlier steps, oldest first, each with the error of its action."""
    screenshot: bytes | None = None
    """A PNG without marks."""
    raw: Mapping[str, Any] = field(default_factory=dict)
    """The environment's own observation."""
    tools: Sequence[Mapping[str, Any]] = ()
    """With the tools interface, the functions that an action may call, as OpenAI schemas."""
    excuse: Callable[[float], object] = field(default=lambda seconds: None)
    """Stops the agent from being charged for seconds that a server's fault took, or is about to take."""
    charge: Callable[[Usage], object] = field(default=lambda usage: None)
    """Adds a request's tokens to the run's spending, whether or not its reply was used."""
    max_steps: int = 0
    """The episode's step budget."""
    earlier_screenshots: Sequence[bytes] = ()
    """The screenshots of the last few steps, oldest first."""

    @property
    def observations(self) -> list[Observation]:
        """What was seen before each earlier step, and then what is seen now."""
        return [*(step.observation for step in self.history), self.observation]

    @property
    def steps_used(self) -> int:
        return sum(step.cost for step in self.history)

    @property
    def uploads(self) -> bool:
        """Whether the task needs `upload_file`."""
        return UPLOADS in self.goal


@dataclass(frozen=True)
class Choice:
    action: str
    """One call from `action_set`. Anything else costs a step and comes back as that step's error."""
    thought: str = ""
    usage: Usage | None = None
    """The tokens of every request made for this decision."""
    slip: bool = False
    echo: dict[str, Any] | None = None
    log: dict[str, str] = field(default_factory=dict)
    token_budget: int | None = None


class Agent(Protocol):
    def act(self, turn: Turn) -> Choice:
        """Chooses an action. Any exception but those below, or a known outage, counts as `AgentFailure`."""


class AgentFailure(Exception):
    """The agent cannot go on, through its own fault. The episode scores 0."""

    def __init__(self, message: str, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.usage = usage


class AgentRefused(AgentFailure):
    """The model refused, or a content filter stopped it. Its own text can set that off, so it scores 0."""


class AgentOutage(Exception):
    """A service that the agent needs is down. The episode is an `error`, and is run again on resume."""


class AgentMisconfigured(ValueError):
    """No episode can work, as with a wrong key or model. The run stops with this message."""


@cache
def action_set(kind: ActionKind = "bid", uploads: bool = False) -> HighLevelActionSet:
    """The actions that the runner accepts, one at a time."""
    if kind == "coord":
        subsets: Any = ["chat", "infeas", "coord", "custom", "nav", "tab"]
        return HighLevelActionSet(subsets, [mouse_fill, mouse_select_option], multiaction=False)
    # All that "bid" adds is `upload_file`.
    return HighLevelActionSet(["workarena++", "bid"] if uploads else "workarena++", multiaction=False)


@cache
def every_action() -> HighLevelActionSet:
    """Returns all of BrowserGym's high-level actions, since a `module:Class` agent's prompt may offer any."""
    return HighLevelActionSet(["chat", "infeas", "bid", "coord", "nav", "tab"], multiaction=False)
