"""What a workflow is, and how it becomes an instance at L2 and at L3."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import islice
from typing import Any, Generic

from workarena_pp.common.dice import Dice
from workarena_pp.portal.addresses import record_path
from workarena_pp.steps import Finish
from workarena_pp.steps.grading import Grader
from workarena_pp.steps.step import Role, Step, solutions
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.goals import UPLOADS, closing
from workarena_pp.tasks.instance import Instance, Task
from workarena_pp.tasks.l3.policy import Policy, Rules
from workarena_pp.tasks.l3.tickets import open_ticket, ticket_goal, with_ticket
from workarena_pp.tasks.world import World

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
    """`also_right` and `wrong` are named solutions for the audit to try, beyond those that it derives."""
    decisions: Sequence[Decision] = ()
    gists: Sequence[str] = ()
    """What each page of the policy says that bears on this case, for the oracle to note in place of the whole page."""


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
    """The step budget at L2."""
    uploads: bool = False

    @property
    def levels(self) -> tuple[int, ...]:
        """The levels at which the workflow is a task: L3 only if it has a policy to find."""
        return (2, 3) if self.policy.pages else (2,)

    def budget(self, level: int) -> int:
        return self.max_steps + (POLICY_STEPS if level == 3 else 0)

    def instance(self, task: Task, world: World) -> Instance:
        drawn: Any = self.policy.draw(world.dice)
        rules: Rules = replace(drawn, **self.fixed)
        scenario = self.build(world, rules)
        steps = _finished(scenario.plan(rules))
        editions = []
        if self.policy.pages:
            world.store.start()
            grader = Grader(world.portal, steps)
            superseded, look_alike = (self._decoy(world.dice, scenario, grader) for _ in range(2))
            editions = self.policy.editions(world.dice, rules, superseded, look_alike)
        wrong = dict(scenario.wrong)
        if task.level == 2:
            numbered = "\n".join(f"{at}. {line}" for at, line in enumerate(scenario.procedure, 1))
            request, page, complete = f"{scenario.request}\n\n{numbered}".rstrip(), "home", _finished
        else:
            ticket = open_ticket(world, scenario.subject, scenario.request, editions[0].region)
            request, page = ticket_goal(ticket, world.dice.between(0, 2)), record_path(ticket)
            wrong |= {
                "superseded policy": scenario.plan(superseded),
                "look-alike policy": scenario.plan(look_alike),
            }

            def complete(steps: Sequence[Step]) -> list[Step]:
                return with_ticket(ticket, editions[0], _finished(steps), scenario.gists)

        return Instance(
            task,
            world.seed,
            start=world.portal,
            goal=f"{request}\n\n{closing(steps[-1])} {IF_IMPOSSIBLE}" + f" {UPLOADS}" * self.uploads,
            steps=complete(steps),
            page=page,
            editions=editions,
            also_right={name: complete(each) for name, each in scenario.also_right.items()},
            wrong={name: complete(each) for name, each in wrong.items()},
            decisions=scenario.decisions,
            follow=lambda parameters: complete(scenario.plan(replace(drawn, **parameters))),
        )

    def _decoy(self, dice: Dice, scenario: Scenario[Rules], grader: Grader) -> Rules:
        """Draws policy parameters that lead to a failure in this case."""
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
    return list(steps) if steps and steps[-1].role is Role.MESSAGE else [*steps, Finish()]
