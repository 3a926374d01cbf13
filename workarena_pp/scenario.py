"""Steps, and the outcome that they are judged on."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import ClassVar, Literal

from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Change

Failure = Literal[
    "false_infeasible", "missed_infeasible", "wrong_value", "side_effect", "missing_step", "format"
]
"""Why an episode failed. Where several hold, the first of these is reported."""
Difference = tuple[str, int, str]
"""Table, record id and field. The field is `EXISTENCE` for a creation or a deletion."""
EXISTENCE = ""
IDENTITY: Difference = ("session", 0, "user")


class Redraw(Exception):
    """Raised by a generator whose draw is degenerate, such as a tie. It is run again with new dice."""


@dataclass(frozen=True)
class Reply:
    """The message that ends an episode."""

    text: str
    infeasible: bool = False


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    detail: str = ""
    failure: Failure = "missing_step"


@dataclass(frozen=True)
class Decision:
    """A choice that a task turns on. The audit checks that no fixed guess at it beats chance."""

    name: str
    candidates: Sequence[str]
    """In the order in which the agent meets them."""
    right: Collection[str]


@dataclass(frozen=True)
class Outcome:
    portal: Portal
    changes: Mapping[tuple[str, int], Change]
    reply: Reply | None
    created: Mapping["Step", Change] = field(default_factory=dict)
    """The new record that stands for each step which asks for one."""


@dataclass(frozen=True, eq=False)
class Step(ABC):
    """One piece of work, as data: its wording, its reference effect and its check."""

    why: str = field(default="", kw_only=True)
    """How the step's values follow from what was read. The oracle thinks this aloud."""
    wraps_up: ClassVar[bool] = False
    """Such a step counts towards progress only once the work itself is done."""

    @abstractmethod
    def wording(self, style: int = 0) -> str:
        """The step as an instruction. `style` picks among its phrasings."""

    def perform(self, portal: Portal) -> Reply | None:
        """Does the step without a browser."""
        return None

    def checks(self, outcome: Outcome) -> list[Check]:
        return []

    def accounts_for(self, outcome: Outcome) -> Iterable[Difference]:
        """The differences from the start that this step allows."""
        return ()

    def resemblance(self, change: Change) -> float:
        """From 0 to 1, how well a new record fits this step. 0 where it cannot stand for it."""
        return 0

    def variants(self) -> Iterator["Step"]:
        """Each permitted way of doing the step, the reference one first."""
        yield self


@dataclass(frozen=True, eq=False)
class AnyOf(Step):
    """Several right outcomes, each a sequence of steps. The oracle takes the first."""

    alternatives: Sequence[Sequence[Step]]

    def wording(self, style: int = 0) -> str:
        return " Or: ".join(" ".join(step.wording(style) for step in each) for each in self.alternatives)


def branches(steps: Sequence[Step]) -> Iterator[tuple[Step, ...]]:
    """The steps with every `AnyOf` decided, in each possible way."""
    options = [
        [branch for each in step.alternatives for branch in branches(each)]
        if isinstance(step, AnyOf)
        else [(step,)]
        for step in steps
    ]
    for chosen in product(*options):
        yield tuple(step for part in chosen for step in part)


def solutions(steps: Sequence[Step]) -> Iterator[tuple[Step, ...]]:
    """Ways of doing the steps: each branch, then with every choice at its last option, then one at a time."""
    for branch in branches(steps):
        variants = [list(step.variants()) for step in branch]
        first = tuple(each[0] for each in variants)
        yield first
        if sum(len(each) > 1 for each in variants) > 1:
            yield tuple(each[-1] for each in variants)
        for index, (_, *others) in enumerate(variants):
            yield from ((*first[:index], other, *first[index + 1 :]) for other in others)


def perform(steps: Sequence[Step], portal: Portal) -> Reply | None:
    """Does the steps without a browser, up to the first message."""
    for step in next(branches(steps)):
        if reply := step.perform(portal):
            return reply
    return None


def phrase(style: int, *phrasings: str) -> str:
    return phrasings[style % len(phrasings)]
