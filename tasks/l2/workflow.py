"""What a workflow is, and how it becomes an episode at L2 and at L3."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import islice
from typing import Any, Generic

from workarena_pp.dice import Dice
from workarena_pp.episode import UPLOADS, Episode, closing, redrawing
from workarena_pp.grading import Grader
from workarena_pp.portal.addresses import record_path
from workarena_pp.scenario import Decision, Redraw, Step, solutions
from workarena_pp.tasks.l1.steps import Answer, Finish, ReportBlocker
from workarena_pp.tasks.l3.policy import Policy, Rules
from workarena_pp.tasks.l3.tickets import open_ticket, ticket_goal, with_ticket
from workarena_pp.world import World

IF_IMPOSSIBLE = (
    "If a field, column or option that the request needs is missing or marked as unusable, change nothing and call "
    'report_infeasible with "Blocker: <its label>", naming only that one; a remark may follow in parentheses.'
)
DECOY_DRAWS = 30
WAYS_TO_FOLLOW_A_DECOY = 12
POLICY_STEPS = 30
"""What L3 adds to the budget: finding the policy, opening both decoys, rereading the ticket three times, closing it."""


@dataclass(frozen=True)
class Scenario(Generic[Rules]):
    """One drawn case of a workflow. Its rows are already in the world."""

    subject: str
    """The ticket's subject: the need in the requester's words, by which search finds the policy."""
    request: str
    """The need and this case's details. It opens the L2 goal and is the L3 ticket's description."""
    procedure: Sequence[str]
    """The rule as numbered instructions, for L2 only. It never gives the rule's result."""
    plan: Callable[[Rules], Sequence[Step]]
    """The steps that any edition of the policy leads to in this case. It must not draw or add rows."""
    also_right: Mapping[str, Sequence[Step]] = field(default_factory=dict)
    wrong: Mapping[str, Sequence[Step]] = field(default_factory=dict)
    """These two are named solutions for the audit to try, beyond those that it derives from the steps."""
    decisions: Sequence[Decision] = ()


@dataclass(frozen=True)
class Workflow(Generic[Rules]):
    name: str
    family: str
    skill: str
    policy: Policy[Rules]
    build: Callable[[World, Rules], Scenario[Rules]]
    _: KW_ONLY
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """The parameters of the current policy that this variant pins. Decoys draw them all."""
    max_steps: int = 50
    """At L2."""
    bucket: str = ""
    """The part of its family that the curriculum draws it from."""
    uploads: bool = False
    suite: str = "core"
    """Whose rows and applications its portal has."""

    @property
    def levels(self) -> tuple[int, ...]:
        """Without a policy to find there is no L3."""
        return (2, 3) if self.policy.pages else (2,)

    def budget(self, level: int) -> int:
        return self.max_steps + (POLICY_STEPS if level == 3 else 0)

    def episode(self, level: int, seed: int) -> Episode:
        return redrawing(self.name, seed, lambda world: self._attempt(level, world), self.suite)

    def _attempt(self, level: int, world: World) -> Episode:
        drawn: Any = self.policy.draw(world.dice)
        rules: Rules = replace(drawn, **self.fixed)
        scenario = self.build(world, rules)
        steps = _finished(scenario.plan(rules))
        editions = []
        if self.policy.pages:
            grader = Grader(world.portal, steps)
            superseded, look_alike = (self._decoy(world.dice, scenario, grader) for _ in range(2))
            editions = self.policy.editions(world.dice, rules, superseded, look_alike)
        wrong = dict(scenario.wrong)
        if level == 2:
            numbered = "\n".join(f"{at}. {line}" for at, line in enumerate(scenario.procedure, 1))
            task, page, complete = f"{scenario.request}\n\n{numbered}".rstrip(), "home", _finished
        else:
            ticket = open_ticket(world, scenario.subject, scenario.request, editions[0].region)
            task, page = ticket_goal(ticket, world.dice.between(0, 2)), record_path(ticket)
            wrong |= {
                "superseded policy": scenario.plan(superseded),
                "look-alike policy": scenario.plan(look_alike),
            }

            def complete(steps: Sequence[Step]) -> list[Step]:
                return with_ticket(ticket, editions[0], _finished(steps))

        return Episode(
            world.portal,
            f"{task}\n\n{closing(steps[-1])} {IF_IMPOSSIBLE}" + f" {UPLOADS}" * self.uploads,
            complete(steps),
            page,
            editions,
            {name: complete(each) for name, each in scenario.also_right.items()},
            {name: complete(each) for name, each in wrong.items()},
            scenario.decisions,
            lambda parameters: complete(scenario.plan(replace(drawn, **parameters))),
        )

    def _decoy(self, dice: Dice, scenario: Scenario[Rules], grader: Grader) -> Rules:
        """Parameters that lead to a failure in this case."""
        for _ in range(DECOY_DRAWS):
            rules = self.policy.draw(dice)
            try:
                ways = islice(solutions(_finished(scenario.plan(rules))), WAYS_TO_FOLLOW_A_DECOY)
            except Redraw:
                continue
            if not any(grader.rehearse(way).success for way in ways):
                return rules
        raise Redraw("Every edition of the policy leads to a passing outcome.")


def _finished(steps: Sequence[Step]) -> list[Step]:
    """The steps with a last one that sends a message."""
    return (
        list(steps)
        if steps and isinstance(steps[-1], Answer | ReportBlocker | Finish)
        else [*steps, Finish()]
    )
