"""A task, and what one seed makes of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from workarena_pp.common.screens import COMPUTER_USE
from workarena_pp.knowledge_base.editions import Edition
from workarena_pp.portal.state import Portal
from workarena_pp.steps import Answer, Step
from workarena_pp.tasks.drawing import Decision

if TYPE_CHECKING:
    from workarena_pp.tasks.desk.shift import Shift

COMPUTER_USE_FACTOR = 2
"""Computer use has this many times the budget by bids. docs/results.md has the oracle's counts behind it."""


@dataclass(frozen=True)
class Task:
    id: str
    level: int
    suite: str
    skill: str
    family: str
    max_steps: int
    difficulty: int | None = None
    """The dial's setting, from 1 to 8, in the desk suite only."""
    max_calls: int | None = None
    """The budget by tools, where that differs from `max_steps`."""
    tickets: int | None = None
    """The number of tickets in a week or a month of the desk suite."""

    def budget(self, interface: str, actions: str | None = None) -> int:
        if actions in COMPUTER_USE:
            return self.max_steps * COMPUTER_USE_FACTOR
        return self.max_calls if interface == "tools" and self.max_calls else self.max_steps


@dataclass(frozen=True, eq=False)
class Instance:
    """One task at one seed. It never changes, so any number of episodes can start from it."""

    task: Task
    seed: int
    _: KW_ONLY
    start: Portal
    """The portal as an episode finds it. It is read-only, and each episode works on a copy."""
    goal: str
    steps: Sequence[Step]
    page: str = "home"
    editions: Sequence[Edition] = ()
    """The editions of the task's own policy: the current one, then the decoys."""
    also_right: Mapping[str, Sequence[Step]] = field(default_factory=dict)
    wrong: Mapping[str, Sequence[Step]] = field(default_factory=dict)
    """`also_right` and `wrong` are named solutions for the audit to try."""
    decisions: Sequence[Decision] = ()
    follow: Callable[[Mapping[str, Any]], Sequence[Step]] | None = None
    """The steps that a policy with these parameters would lead to."""
    shift: "Shift | None" = None
    """The handbook and tickets of a desk instance."""

    def __post_init__(self) -> None:
        self.start.store.freeze()

    @property
    def question(self) -> Answer | None:
        return last if isinstance(last := self.steps[-1], Answer) else None
