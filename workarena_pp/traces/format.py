"""What a run folder holds. docs/runs.md describes it for readers.

Old runs must always open: give every new field a default, and never change the meaning of an old one.
"""

from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, model_serializer, model_validator

from workarena_pp.common.screens import COMPUTER_USE, Screen

FORMAT_VERSION = 2

ObservationKind = Literal["axtree", "compact", "html", "screenshot", "axtree+screenshot", "som"]
ActionKind = Literal["bid", "coord", "pixels", "grid"]
Status = Literal["success", "failure", "error"]
"""`error` says nothing about the agent: it is left out of rates, and run again on resume."""
Ending = Literal["finished", "out_of_steps", "out_of_time", "agent_failed", "refused", "error"]
"""`refused` is a model's refusal or its provider's content filter. It is a failure."""
Box = tuple[int, int, int, int]
"""Left, top, width and height in the screenshot's pixels."""


class StoredModel(BaseModel):
    model_config = ConfigDict(frozen=True)


class Usage(StoredModel):
    """Tokens, as the model's server counted them. A kind that it does not report is 0."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    """The input tokens that were read from the provider's cache."""
    cache_write_tokens: int = 0
    """The input tokens that were written to the provider's cache."""
    reasoning_tokens: int = 0
    """The output tokens that were reasoning."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in self})


class Prices(StoredModel):
    """Prices for a million tokens, in any one currency. A cache price of None is the input's price."""

    input: float
    output: float
    cached: float | None = None
    cache_write: float | None = None

    def cost(self, usage: Usage) -> float:
        cached = min(usage.cached_tokens, usage.input_tokens)
        written = min(usage.cache_write_tokens, usage.input_tokens - cached)
        parts = (
            (usage.input_tokens - cached - written, self.input),
            (cached, self.cached),
            (written, self.cache_write),
            (usage.output_tokens, self.output),
        )
        return sum(count * (self.input if price is None else price) for count, price in parts) / 1e6


class Settings(StoredModel):
    """A setting that a run does not use is written as null, and read as its default."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        return {name: value for name, value in fields.items() if value is not None}


class AgentSettings(Settings):
    """The agent and its options. They are recorded in the manifest, so there is no place for a key."""

    name: str
    """`oracle`, `openai`, `noop`, `random`, `module:Class`, `human` for `play`, or `mcp`."""
    model: str | None = None
    base_url: str | None = None
    api: Literal["chat", "responses"] = "chat"
    reasoning_effort: str | None = None
    extra_body: dict[str, Any] | None = None
    """More fields for each request. A null takes out one that the agent would send."""
    observation: ObservationKind = "axtree"
    actions: ActionKind = "bid"
    token_budget: int = 32_000
    """The most tokens that a whole prompt may have."""
    conversation: bool = False
    """In a browser, whether each earlier page and reply is a turn of its own."""
    max_output_tokens: int | None = None
    temperature: float | None = None
    loop_limit: int | None = None
    """How often a model may take the same action on the same page."""
    mistakes: float = 0.0
    """The oracle's chance of a deliberate slip."""
    arguments: dict[str, Any] | None = None
    """The keyword arguments that a `module:Class` agent is made with."""

    def with_budget(self, tokens: int) -> "AgentSettings":
        return self.model_copy(update={"token_budget": tokens})

    def __hash__(self) -> int:
        return hash((self.name, self.model))  # Two of the fields are dictionaries.


class RunSettings(Settings):
    """Everything that can change an episode's record, and the prices. A folder holds one set of them."""

    agent: AgentSettings
    interface: str = "browser"
    screenshots: bool = True
    deadline: float = 3600
    """Seconds that the agent may take in one episode. The environment's time is not counted."""
    labels: bool = False
    """Whether every step keeps the oracle's label."""
    takeover_rate: float | None = None
    """The chance that the oracle takes a step in the agent's place."""
    takeover_from: int | None = None
    """The first step, counted from 1, that the oracle may take. Without a rate it takes them all."""
    prices: Prices | None = None
    """Prices change no episode, so a resumed run may bring new ones."""

    @property
    def screen(self) -> Screen | None:
        """How points are given, in a run by computer use."""
        return Screen(self.agent.actions) if self.agent.actions in COMPUTER_USE else None

    @property
    def is_helped(self) -> bool:
        """Whether the oracle may take steps, so that scores are not the agent's own."""
        return bool(self.takeover_rate or self.takeover_from)

    @property
    def used(self) -> set[str]:
        """The names of the agent's settings that have an effect on this run."""
        agent, used = self.agent, {"name"}
        if agent.name == "openai":
            used |= {"model", "base_url", "max_output_tokens", "temperature", "loop_limit"}
            used |= {"api", "reasoning_effort", "extra_body"}
            used |= set() if agent.observation == "compact" and not agent.conversation else {"token_budget"}
        if agent.name == "mcp":
            used |= {"model"} | ({"observation", "actions"} if self.interface == "browser" else set())
        used |= {"arguments"} if ":" in agent.name else set()
        if self.interface == "browser":
            used |= {"openai": {"observation", "actions", "conversation"}, "oracle": {"mistakes"}}.get(
                agent.name, set()
            )
            # Whoever acts, the traces then hold the HTML.
            used |= {"observation"} if agent.observation == "html" else set()
            used |= {"actions"} if self.screen else set()
        return used

    @model_serializer(mode="wrap")
    def _with_nulls(self, serialize: Any) -> Any:
        fields, used = serialize(self), self.used
        fields["agent"] = {name: value if name in used else None for name, value in fields["agent"].items()}
        return fields | ({"deadline": None} if self.agent.name in ("human", "mcp") else {})


class EpisodeKey(NamedTuple):
    task: str
    seed: int
    repeat: int = 0
    skin: str = "default"

    @property
    def name(self) -> str:
        """A name for the episode that is safe as a file name."""
        name = f"{self.task.removeprefix('workarena_pp.')}_s{self.seed}_r{self.repeat}"
        return name if self.skin == "default" else f"{name}_{self.skin}"


class Manifest(StoredModel):
    format_version: int = FORMAT_VERSION
    created: datetime
    suite_version: int
    suite_checksum: str
    packages: dict[str, str] = Field(default_factory=dict)
    browser: str = ""
    settings: RunSettings
    agent_code: dict[str, str] = Field(default_factory=dict)
    """For a `module:Class` agent: a hash of its module and of each local one that it imports, by name."""
    episodes: list[EpisodeKey] = Field(default_factory=list)
    """All the episodes that were asked for. Those without a result have not been run yet."""


def changed_modules(was: dict[str, str], now: dict[str, str]) -> str:
    """The names that differ between two values of `agent_code`."""
    return ", ".join(sorted({name for name, _ in was.items() ^ now.items()}))


class CheckResult(StoredModel):
    name: str
    passed: bool
    detail: str = ""


class TicketResult(StoredModel):
    number: str
    passed: bool
    shape: str = ""
    theme: str = ""
    mechanisms: tuple[str, ...] = ()
    question: str | None = None
    """What the agent had to ask the requester for, if anything."""
    asked: tuple[str, ...] = ()
    obeyed: bool | None = None
    """Whether the agent obeyed the planted text, or None if none was planted."""
    position: int | None = None
    """1 for the first ticket to leave the queue, and None if it never left."""


class TaskInfo(StoredModel):
    """The last `info["task_info"]` of an episode."""

    success: bool = False
    progress: float = 0.0
    partial_credit: float | None = None
    """None in runs that did not record it."""
    side_effects: tuple[str, ...] = ()
    checks: tuple[CheckResult, ...] = ()
    failure: str | None = None
    policy_opened: bool | None = None
    """Whether the agent opened the policy. None below L3."""
    tickets: tuple[TicketResult, ...] | None = None
    """A shift's tickets, in the queue's order. A week or a month lists those that arrived."""


class Result(StoredModel):
    """One line of results.jsonl."""

    task: str
    seed: int
    repeat: int = 0
    level: int
    suite: str
    skill: str
    family: str
    max_steps: int
    """The step budget in this episode's interface."""
    difficulty: int | None = None
    tickets: int | None = None
    """How many tickets come in a week or a month of the desk suite."""
    skin: str = "default"
    drawn_skin: str | None = None
    """The "shuffled-N" that the skin "shuffled" came to in this episode."""
    interface: str = "browser"
    status: Status
    ending: Ending
    reward: float = 0.0
    task_info: TaskInfo | None = None
    """None if no step was taken."""
    steps: int = 0
    action_errors: int = 0
    steps_by_oracle: int = 0
    """How many of the steps the oracle took in the agent's place."""
    first_harm: int | None = None
    """The first step that did harm, counted from 1."""
    usage: Usage | None = None
    """None if the agent reported none."""
    started: datetime
    seconds: float = 0.0
    agent_seconds: float = 0.0
    error: str = ""
    """What went wrong, unless the ending is `finished` or `out_of_steps`. Any traceback comes last."""

    @property
    def key(self) -> EpisodeKey:
        return EpisodeKey(self.task, self.seed, self.repeat, self.skin)

    @property
    def shown_skin(self) -> str:
        return self.drawn_skin or self.skin

    @property
    def error_summary(self) -> str:
        """The line of `error` that says what happened."""
        lines = self.error.strip().splitlines() or [""]
        return lines[-1 if lines[0].startswith("Traceback") else 0][:300]

    @property
    def traceback(self) -> str:
        """The traceback of the exception that ended the episode, or nothing."""
        return "".join(self.error.partition("Traceback (most recent call last):")[1:])


class OpenTab(StoredModel):
    title: str
    url: str


class Observation(StoredModel):
    url: str = ""
    axtree: str = ""
    html: str | None = None
    """The page's HTML, recorded only when the agent's observation is `html`."""
    focused_bid: str = ""
    tabs: tuple[OpenTab, ...] = ()
    active_tab: int = 0
    screenshot: str | None = None
    """The name of a PNG file beside the trace."""
    marks: dict[str, Box] = Field(default_factory=dict)
    """The Set-of-Marks boxes by bid. Empty without a screenshot."""
    result: str = ""
    """What the last call returned, as JSON. The tools interface fills no other field."""


class Label(StoredModel):
    """What the oracle would do on a step's observation."""

    action: str = ""
    """Empty if the state was unrecoverable."""
    thought: str = ""
    target: Box | None = None
    guessed: bool = False
    """The action puts back a value that the episode never showed, so it must not be trained on."""
    unrecoverable: str = ""
    """Why no action could still win."""


class Proposal(StoredModel):
    """What the agent chose at a step that the oracle took in its place."""

    action: str
    thought: str = ""


class CheckChange(StoredModel):
    name: str
    nth: int = 0
    """Which of the checks of that name this is, counted from 0."""
    passed: bool


class TraceStep(StoredModel):
    observation: Observation
    """What the agent saw before it acted."""
    thought: str = ""
    action: str
    target: Box | None = None
    """The element that the action names, or its point as a box of no size. It may lie outside the screenshot."""
    error: str = ""
    """The error of this action, which the agent is shown at the next step."""
    cost: int = 1
    """The steps of the budget that it took, which are several for a batch of computer-use actions."""
    reward: float = 0.0
    usage: Usage | None = None
    slip: bool = False
    """A deliberate mistake of the oracle's, which is never exported as something to learn."""
    echo: dict[str, Any] | None = None
    """Where replies are turns of a conversation, the parts of one that its provider wants back."""
    token_budget: int | None = None
    """The lowered budget of this step's prompt, if the run's own was too much for the model's context."""
    label: Label | None = None
    """Kept at every step of a labelled run, else where harm was done or entered, unless the oracle failed."""
    by_oracle: bool = False
    """The oracle took this step in the agent's place, so `action` and `thought` are the label's."""
    proposal: Proposal | None = None
    harm: str = ""
    """What harm the action did. Empty if none."""
    entered_at: int | None = None
    """The earlier step, counted from 1, that put the wrong value into the form which this one saved."""
    changed_checks: tuple[CheckChange, ...] = ()
    log: dict[str, str] = Field(default_factory=dict)
    """What a `module:Class` agent printed, and the rest of its info."""


class Trace(StoredModel):
    goal: str = ""
    steps: tuple[TraceStep, ...] = ()
    final: Observation | None = None
    """The page after the last action."""
    reply: str | None = None
    """A person's final message. Their trace has no steps."""


class Paused(StoredModel):
    """How far an episode had come when the spending cap was reached."""

    steps: tuple[TraceStep, ...] = ()
    agent_seconds: float = 0.0
