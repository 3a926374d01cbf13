"""What an atomic task is, and how it becomes an episode."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from workarena_pp.episode import Episode, closing, redrawing
from workarena_pp.scenario import Decision, Step
from workarena_pp.tasks.l1.steps.records import Creation
from workarena_pp.world import World


@dataclass(frozen=True)
class Atom:
    page: str
    """Where the episode opens."""
    step: Step
    reading: Sequence[Step] = ()
    """Where the step's facts are shown."""
    decisions: Sequence[Decision] = ()


@dataclass(frozen=True)
class AtomicTask:
    name: str
    kind: str
    draw: Callable[[World], Atom]
    max_steps: int = 15

    def episode(self, seed: int) -> Episode:
        def attempt(world: World) -> Episode:
            atom = self.draw(world)
            ending = closing(atom.step, has_forms=isinstance(atom.step, Creation))
            goal = f"{atom.step.wording(world.dice.between(0, 2))}\n\n{ending}"
            return Episode(
                world.portal, goal, (*atom.reading, atom.step), atom.page, decisions=atom.decisions
            )

        return redrawing(self.name, seed, attempt)
