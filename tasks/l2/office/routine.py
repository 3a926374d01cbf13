"""Routines: work across applications, put together from parts, whose rule is a policy.

A part words itself once. That text is the procedure in the L2 goal and the policy's page at L3.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from workarena_pp.common.dice import Dice
from workarena_pp.knowledge_base.pages import Page
from workarena_pp.portal.background.office_words import COLLEAGUES, EVERYONE
from workarena_pp.portal.schema import Record
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables.office import BOARDS
from workarena_pp.steps import Answer, Step
from workarena_pp.tasks.drawing import Decision
from workarena_pp.tasks.l2.office.staging import first
from workarena_pp.tasks.l2.office.template import branch_decision, branch_of
from workarena_pp.tasks.l2.office.terms import CLOCK
from workarena_pp.tasks.l2.office.thresholds import plausible
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

ROLES = {"{{ contact }}": "the contact", "{{ deputy }}": "the deputy", "{{ pool }}": "the people in the pool"}
"""At L3 the policy speaks of these roles, and a second page says who holds them."""
HEADROOM = 1.5


@dataclass(frozen=True)
class Rules:
    """Every routine's policy draws all of these; its parts use some."""

    days: int
    limit: int
    level: int
    percent: int
    minutes: int
    due: int
    board: str
    contact: str
    deputy: str
    pool: str
    """Three full names with commas between them."""


@dataclass
class Case:
    """What one instance is about. Parts add to it while they arrange the rows."""

    colleague: str
    holds: bool
    about: str
    """Ends the request: "for our colleague Halima"."""
    notes: dict[str, str] = field(default_factory=dict)
    decisions: list[Decision] = field(default_factory=list)


@dataclass
class PolicyRun:
    """Following one edition of the policy. Parts leave what they find out for the later ones."""

    store: Store
    case: Case
    rules: Rules
    holds: bool = True
    records: Sequence[Record] = ()
    chosen: str = ""
    answer: Answer | None = None

    def person(self, role: str) -> str:
        return {"colleague": self.case.colleague, "chosen": self.chosen, "contact": self.rules.contact}[role]


class Part(ABC):
    actions: ClassVar[int]
    """The most that the oracle needs for it in a browser."""

    @property
    @abstractmethod
    def rule(self) -> str:
        """Sentences in which Jinja fills in the `Rules`."""

    def prepare(self, world: World, case: Case, rules: Rules) -> None:  # noqa: B027
        """Arranges the rows, whether or not the part's branch is taken."""

    @abstractmethod
    def steps(self, run: PolicyRun) -> list[Step]: ...


class BranchCondition(Part):
    """A part that decides the branch, and gives the fact that both branches report."""

    @property
    @abstractmethod
    def test(self) -> str: ...

    @property
    @abstractmethod
    def question(self) -> str: ...


@dataclass(frozen=True, eq=False)
class Routine:
    name: str
    family: str
    called: str
    """Its name in requests. No other routine shares a word of it, so that search finds its policy."""
    title: str
    """The title of its policy."""
    then: Sequence[Part]
    condition: BranchCondition | None = None
    otherwise: Sequence[Part] = ()
    team: str = "Product"
    """The team from which the colleague, the deputy and the pool are drawn."""
    metric: str = ""
    """The web traffic metric that it is about. Empty where it is about a colleague."""

    def workflow(self, number: int) -> Workflow[Rules]:
        reading = self.condition.actions if self.condition else 0
        longest = (
            1 + reading + max(sum(part.actions for part in each) for each in (self.then, self.otherwise))
        )
        policy = Policy(tuple(self._pages(f"OP-{number}")), self._draw)
        budget = max(50, math.ceil(HEADROOM * longest))
        return Workflow(self.name, self.family, "multi-domain", policy, self._build, max_steps=budget)

    @cached_property
    def _lines(self) -> list[str]:
        if self.condition is None:
            return [part.rule for part in self.then]
        then, otherwise = (" ".join(part.rule for part in each) for each in (self.then, self.otherwise))
        return [
            self.condition.rule,
            f"If {self.condition.test}, do {'all of ' if len(self.then) > 1 else ''}this: {then}",
            f"If not, do this instead: {otherwise}"
            if otherwise
            else "If not, change nothing in the applications.",
            self.condition.question,
        ]

    @cached_property
    def _procedure(self) -> Page:
        return Page(self.name, "", "", "", {}, "\n".join(self._lines))

    def _pages(self, code: str) -> list[Page]:
        text = "\n".join(f"{at}. {line}" for at, line in enumerate(self._lines, 1))
        holders = [f"- {role.capitalize()}: {name}" for name, role in ROLES.items() if name in text]
        for name, role in ROLES.items():
            text = text.replace(name, role)
        opening = (
            f"In {{{{ region }}}}, the {self.called} is done as follows, in your own mailbox and calendar. "
            "Today is the day on which you do it, not the day on which it was asked for. "
            "The ticket is closed as complete even if the routine calls for no change."
        )
        category, summary = "Office routines", f"How to carry out the {self.called}."
        if not holders:
            return [Page(self.name, self.title, category, summary, {}, f"{opening}\n\n{text}")]
        roles = Page(
            f"{self.name}-roles",
            f"Who is who in {code}",
            category,
            f"The people whom procedure {code} names by their role.",
            {},
            "\n".join(["For {{ region }}:\n", *holders]),
        )
        link = (
            f"This is procedure {code}. Its roles are filled as listed in [{roles.title}]({roles.name}.md)."
        )
        return [Page(self.name, self.title, category, summary, {}, f"{opening}\n\n{text}\n\n{link}"), roles]

    def _draw(self, dice: Dice) -> Rules:
        days = dice.between(6, 16)
        deputy, *pool = dice.sample(COLLEAGUES[self.team], 4)
        return Rules(
            days=days,
            limit=dice.between(2, 4),
            level=plausible(dice, self.metric, days),
            percent=dice.between(5, 25, 5),
            minutes=dice.pick((30, 60, 90)),
            due=dice.between(3, 21),
            board=dice.pick(BOARDS),
            contact=dice.pick([name for name in EVERYONE if name not in COLLEAGUES[self.team]]),
            deputy=deputy,
            pool=", ".join(pool),
        )

    def _build(self, world: World, rules: Rules) -> Scenario[Rules]:
        dice, holds = world.dice, branch_of(self.name, world.seed)
        colleague = dice.pick(
            [name for name in COLLEAGUES[self.team] if name not in rules.deputy + rules.pool]
        )
        case = Case(
            colleague, holds, "for the website" if self.metric else f"for our colleague {first(colleague)}"
        )
        # The condition goes last, so that nothing disturbs what it arranges.
        for part in (*self.then, *self.otherwise, *filter(None, [self.condition])):
            part.prepare(world, case, rules)

        def plan(rules: Rules, flipped: bool = False) -> list[Step]:
            run = PolicyRun(world.store, case, rules)
            steps = self.condition.steps(run) if self.condition else []
            for part in self.then if run.holds != flipped else self.otherwise:
                steps += part.steps(run)
            return [*steps, *filter(None, [run.answer])]

        opening, *others = self._procedure.render(vars(rules)).splitlines()
        return Scenario(
            subject=f"{self.called.capitalize()} needed",
            request=dice.phrase(
                f"Please do the {self.called} {case.about}.",
                f"The {self.called} is due {case.about}. Could you take care of it?",
                f"It is time for the {self.called} {case.about}. Over to you.",
            ),
            procedure=(f"{CLOCK} {opening}", *others),
            plan=plan,
            wrong={"the other branch": plan(rules, flipped=True)} if self.condition else {},
            decisions=[*case.decisions, *([branch_decision(holds)] if self.condition else [])],
        )
