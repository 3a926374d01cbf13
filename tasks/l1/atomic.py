"""What an atomic task is, and how it becomes an instance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from workarena_pp.steps.records import Creation
from workarena_pp.steps.step import Step
from workarena_pp.tasks.drawing import Decision
from workarena_pp.tasks.goals import closing
from workarena_pp.tasks.instance import Instance, Task
from workarena_pp.tasks.world import World


@dataclass(frozen=True)
class Atom:
    """One drawn case of an atomic task."""

    page: str
    """The page on which the episode opens."""
    step: Step
    reading: Sequence[Step] = ()
    """The steps that show the facts which `step` needs."""
    decisions: Sequence[Decision] = ()


@dataclass(frozen=True)
class AtomicTask:
    name: str
    kind: str
    draw: Callable[[World], Atom]
    max_steps: int = 15

    def instance(self, task: Task, world: World) -> Instance:
        atom = self.draw(world)
        ending = closing(atom.step, has_forms=isinstance(atom.step, Creation))
        return Instance(
            task,
            world.seed,
            start=world.portal,
            goal=f"{atom.step.wording(world.dice.between(0, 2))}\n\n{ending}",
            steps=(*atom.reading, atom.step),
            page=atom.page,
            decisions=atom.decisions,
        )
