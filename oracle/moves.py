"""What the oracle decides, in a browser or with function calls."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from workarena_pp.steps.intents import Act
from workarena_pp.steps.step import Step, branches


@dataclass(frozen=True)
class Move:
    action: str
    thought: str
    slip: bool = False
    opens_window: bool = False
    step: Step | None = None


Moves = Iterator[Move]


def solution(steps: Sequence[Step], do: Callable[[object], Moves]) -> Moves:
    """The moves that `do` makes of each intent. The reason for a step opens the thought of the next real move."""
    reasons: list[str] = []
    for step in next(branches(steps)):
        reasons += filter(None, [step.why])
        tasks = (each.step if isinstance(each, Act) else each for each in step.intents())
        for move in chain.from_iterable(map(do, tasks)):
            if move.slip:  # Nothing is learnt from it, so the reasons wait for the repair.
                yield replace(move, step=step)
            else:
                yield replace(move, step=step, thought=" ".join([*reasons, move.thought]))
                reasons = []
