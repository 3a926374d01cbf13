"""Steps, and the outcome that they are judged on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import product
from textwrap import indent
from typing import ClassVar, Literal

from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Change, Store
from workarena_pp.steps.intents import Act, Facts, Intent

Failure = Literal[
    "false_infeasible", "missed_infeasible", "wrong_value", "side_effect", "missing_step", "format"
]
"""Why an episode failed. Where several causes hold, the earliest in this list is reported."""
Difference = tuple[str, int, str]
"""Table, record id and field. The field is `EXISTENCE` for a creation or a deletion."""
EXISTENCE = ""
IDENTITY: Difference = ("session", 0, "user")
NamedSteps = Iterable[tuple[str, "Step"]]
"""Steps, each with the name under which the audit reports it."""


class Role(Enum):
    READ = auto()
    WORK = auto()
    RULE = auto()
    """The step only judges or allows what other steps do."""
    MESSAGE = auto()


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
    """What is wrong. It is reported only where the check fails."""
    failure: Failure = "missing_step"
    share: float = 0.0
    """How much of a failed check is right, below 1."""
    wrong: tuple[Difference, ...] = ()
    """The writes that were meant for this check, and are wrong."""
    underway: tuple[Difference, ...] = ()
    """Writes that are not right yet, but that a right route may pass through."""

    def as_info(self) -> dict[str, object]:
        return {"name": self.name, "passed": self.passed, "detail": "" if self.passed else self.detail}


@dataclass(frozen=True)
class Outcome:
    portal: Portal
    changes: Mapping[tuple[str, int], Change]
    reply: Reply | None
    created: Mapping["Step", Change] = field(default_factory=dict)
    """The new record that stands for each step which asks for one."""

    @classmethod
    def of(cls, portal: Portal, reply: Reply | None = None) -> "Outcome":
        return cls(portal, {each.record.table_and_id: each for each in portal.store.changes()}, reply)


@dataclass(frozen=True, eq=False)
class Step(ABC):
    """One piece of work, as data. It knows its wording, effect, check, intents, mistakes and undoing."""

    why: str = field(default="", kw_only=True)
    """How the step's values follow from what was read. The oracle thinks this aloud."""
    role: ClassVar[Role] = Role.WORK
    wraps_up: ClassVar[bool] = False
    """Whether the step counts towards progress only once the work itself is done."""
    reports_infeasible: ClassVar[bool] = False

    @abstractmethod
    def wording(self, style: int = 0) -> str:
        """The step as an instruction. `style` picks among its phrasings."""

    @abstractmethod
    def intents(self) -> Sequence[Intent]:
        """What a driver does to carry the step out."""

    @abstractmethod
    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        """Wrong versions of the step. `has_rules` says that a `Rule` judges the values which it leaves open."""

    def in_full(self) -> str:
        """What the step must lead to, with the values that its wording leaves out."""
        return self.wording()

    @property
    def headline(self) -> str:
        return self.wording().partition("\n")[0]

    @property
    def facts(self) -> Facts:
        """Each thing that one must know to do the step, in its possible spellings."""
        return [fact for intent in self.intents() for fact in intent.facts]

    def perform(self, portal: Portal) -> Reply | None:
        """Does the step without a browser."""
        return None

    @property
    def refers_to(self) -> list["Step"]:
        """The earlier steps whose new records it names."""
        return []

    def with_numbers(self, number_of: Callable[["Step"], str]) -> "Step":
        """The step as it is carried out, once the records that it refers to have been made."""
        return self

    def checks(self, outcome: Outcome) -> list[Check]:
        return []

    def accounts_for(self, outcome: Outcome) -> Iterable[Difference]:
        """The differences from the start that this step allows."""
        return ()

    def resemblance(self, change: Change) -> float:
        """How well a new record fits this step, from 0 (it cannot be the step's) to 1 (exactly)."""
        return 0

    def variants(self) -> Iterator["Step"]:
        """Each permitted way of doing the step, the reference one first."""
        yield self

    def branches(self) -> Iterator[tuple["Step", ...]]:
        """The plain steps that it stands for, in each possible way."""
        yield (self,)

    def undo(self) -> "Step | None":
        """What takes the step back once it is done, if anything can."""
        return None

    def excesses(self, store: Store) -> NamedSteps:
        """Versions that do the step and more than was asked."""
        return ()

    def liberties(self) -> NamedSteps:
        """Harmless extra changes that the step allows."""
        return ()


@dataclass(frozen=True, eq=False)
class Passive(Step):
    """A step that gives a driver nothing to do."""

    role: ClassVar[Role] = Role.RULE

    def intents(self) -> Sequence[Intent]:
        return ()

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        return ()


@dataclass(frozen=True, eq=False)
class AnyOf(Passive):
    """Several right outcomes, each a sequence of steps. The oracle takes the first."""

    alternatives: Sequence[Sequence[Step]]

    def wording(self, style: int = 0) -> str:
        return " Or: ".join(" ".join(step.wording(style) for step in each) for each in self.alternatives)

    def in_full(self) -> str:
        return "Either:\n" + "\nOr:\n".join(map(spell_out, self.alternatives))

    def branches(self) -> Iterator[tuple[Step, ...]]:
        return (branch for each in self.alternatives for branch in branches(each))


def work_for_driver(step: Step) -> list[object]:
    """The step's intents, with each `Act` replaced by the step that it names."""
    return [each.step if isinstance(each, Act) else each for each in step.intents()]


def branches(steps: Sequence[Step]) -> Iterator[tuple[Step, ...]]:
    """The steps with every `AnyOf` decided, in each possible way."""
    for chosen in product(*(step.branches() for step in steps)):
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


def spell_out(steps: Sequence[Step]) -> str:
    """The steps in full as a list, with their reasons. Reading is left out unless it gives one."""
    texts = (
        step.in_full() + (f"\nWhy: {step.why}" if step.why else "")
        for step in steps
        if step.role is not Role.READ or step.why
    )
    return "\n".join(f"* {indent(text, '  ').lstrip()}" for text in texts) or "* Do nothing."


def phrase(style: int, *phrasings: str) -> str:
    return phrasings[style % len(phrasings)]
