"""The events that a worker reports of an episode, and how they add up to a result and a trace."""

import time
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timezone

from workarena_pp.episodes.episode import Info
from workarena_pp.portal.shuffling import SHUFFLED, drawn_name
from workarena_pp.suites.registry import find_task
from workarena_pp.traces.format import (
    Ending,
    EpisodeKey,
    Observation,
    Result,
    RunSettings,
    TaskInfo,
    Trace,
    TraceStep,
    Usage,
)


@dataclass(frozen=True)
class Observed:
    goal: str
    observation: Observation
    png: bytes | None
    awaits_agent: bool


@dataclass(frozen=True)
class Decided:
    """The agent has chosen its action."""

    idles: bool
    """Whether the action is a noop. That is a wait which the agent chose, so its clock runs on."""


@dataclass(frozen=True)
class Excused:
    """Time of the agent's turn that a fault of its server took, or is about to take."""

    seconds: float


@dataclass(frozen=True)
class Spent:
    """The tokens of one request, told as soon as they are known."""

    usage: Usage


@dataclass(frozen=True)
class Acted:
    step: TraceStep
    verdict: Info | None
    """The verdict after the step, or None if it is unchanged: a month's is too long to send at every step."""


@dataclass(frozen=True)
class Ended:
    ending: Ending
    error: str = ""
    usage: Usage | None = None
    """The tokens spent on a decision that never came."""


Event = Observed | Excused | Spent | Decided | Acted | Ended


@dataclass(frozen=True)
class PlayedEpisode:
    result: Result
    trace: Trace
    screenshots: dict[str, bytes]
    spent: Usage = field(default_factory=Usage)
    """The tokens of this attempt's requests, which leave out the steps taken again after a pause."""
    is_paused: bool = False
    """Whether the spending cap cut the episode short, in which case its result means nothing."""


@dataclass
class Recording:
    key: EpisodeKey
    settings: RunSettings
    goal: str = ""
    steps: list[TraceStep] = field(default_factory=list)
    verdict: Info | None = None
    latest: Observation | None = None
    screenshots: dict[str, bytes] = field(default_factory=dict)
    started: datetime = field(default_factory=lambda: datetime.now(timezone.utc))
    agent_seconds: float = 0.0
    thinking_since: float | None = None
    """When the agent's clock was last started, or None while it is not the agent's turn."""
    idling: bool = False
    spent: Usage = field(default_factory=Usage)

    def add(self, event: Event) -> None:
        if isinstance(event, Spent):  # The agent's clock runs on.
            self.spent += event.usage
            return
        self.stop_agent_clock()
        self.idling = isinstance(event, Decided) and event.idles
        if self.idling:
            self.thinking_since = time.monotonic()
        elif isinstance(event, Excused):
            self.agent_seconds -= event.seconds
            self.thinking_since = time.monotonic()
        elif isinstance(event, Observed):
            self.goal, self.latest = event.goal, event.observation
            if event.observation.screenshot and event.png:
                self.screenshots[event.observation.screenshot] = event.png
            if event.awaits_agent:
                self.thinking_since = time.monotonic()
        elif isinstance(event, Acted):
            self.steps.append(event.step)
            self.verdict = event.verdict or self.verdict

    def end(self, event: Ended) -> PlayedEpisode:
        self.stop_agent_clock()
        task = find_task(self.key.task)
        budget = task.budget(self.settings.interface, self.settings.agent.actions)
        task_info = TaskInfo.model_validate(self.verdict) if self.verdict else None
        success = event.ending == "finished" and task_info is not None and task_info.success
        usages = [each for each in (*(step.usage for step in self.steps), event.usage) if each is not None]
        result = Result(
            task=task.id,
            seed=self.key.seed,
            repeat=self.key.repeat,
            **asdict(replace(task, max_steps=budget)),
            skin=self.key.skin,
            drawn_skin=drawn_name(SHUFFLED, task.id, self.key.seed) if self.key.skin == SHUFFLED else None,
            interface=self.settings.interface,
            status="error" if event.ending == "error" else "success" if success else "failure",
            ending=event.ending,
            reward=float(success),
            task_info=task_info,
            steps=sum(step.cost for step in self.steps),
            action_errors=sum(bool(step.error) for step in self.steps),
            steps_by_oracle=sum(step.by_oracle for step in self.steps),
            first_harm=next((number for number, step in enumerate(self.steps, 1) if step.harm), None),
            usage=sum(usages, Usage()) if usages else None,
            started=self.started,
            seconds=round((datetime.now(timezone.utc) - self.started).total_seconds(), 3),
            agent_seconds=round(max(self.agent_seconds, 0), 3),
            error=event.error,
        )
        trace = Trace(goal=self.goal, steps=self._with_wanted_labels(), final=self.latest)
        return PlayedEpisode(result, trace, self.screenshots, self.spent)

    def _with_wanted_labels(self) -> tuple[TraceStep, ...]:
        entries = {step.entered_at for step in self.steps}
        return tuple(
            step
            if self.settings.labels or step.harm or step.by_oracle or number in entries
            else step.model_copy(update={"label": None})
            for number, step in enumerate(self.steps, 1)
        )

    def stop_agent_clock(self) -> None:
        if self.thinking_since is not None:
            self.agent_seconds += time.monotonic() - self.thinking_since
            self.thinking_since = None
