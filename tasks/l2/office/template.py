"""Request templates: workflows whose whole rule is in the request, so that they need no policy."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workarena_pp.common.dice import Dice
from workarena_pp.steps.step import Step
from workarena_pp.tasks.drawing import Decision
from workarena_pp.tasks.l2.office.terms import CLOCK
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World


@dataclass(frozen=True)
class NoRules:
    pass


NO_POLICY = Policy((), lambda dice: NoRules())


@dataclass(frozen=True)
class Request:
    phrasings: tuple[str, str, str]
    steps: Sequence[Step]
    terms: Sequence[str] = ()
    """Sentences that define the request's words and say what to report."""
    wrong: Mapping[str, Sequence[Step]] = field(default_factory=dict)
    decisions: Sequence[Decision] = ()


def branch_of(name: str, seed: int) -> bool:
    """Whether a conditional's condition holds. Redrawing never changes it, so each branch keeps its half."""
    return Dice("branch", name, seed).chance(0.5)


def branch_decision(holds: bool) -> Decision:
    return Decision("condition", ("holds", "fails"), ["holds" if holds else "fails"])


class Domain:
    """Collects the templates of one application."""

    def __init__(self, skill: str) -> None:
        self.skill = skill
        self.workflows: list[Workflow[Any]] = []

    def add(self, family: str, name: str, draw: Callable[[World], Request]) -> None:
        def build(world: World, rules: NoRules) -> Scenario[NoRules]:
            request = draw(world)
            text = f"{world.dice.pick(request.phrasings)}\n\n{' '.join([CLOCK, *request.terms])}"
            return Scenario(
                name, text, (), lambda rules: request.steps, wrong=request.wrong, decisions=request.decisions
            )

        self.workflows.append(Workflow(name, family, self.skill, NO_POLICY, build))

    def add_conditional(self, family: str, name: str, draw: Callable[[World, bool], Request]) -> None:
        self.add(family, name, lambda world: draw(world, branch_of(name, world.seed)))
