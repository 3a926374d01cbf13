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


def solution(steps: Sequence[Step], do: Callable[[object], Moves], created: Callable[[], str]) -> Moves:
    """The moves that `do` makes of each intent. The reason for a step opens the thought of the next real move.

    `created` gives the number of the record that was just made, for the later steps that refer to it.
    """
    reasons: list[str] = []
    route = next(branches(steps))
    numbers = {made: "" for step in route for made in step.refers_to}
    for planned in route:
        step = planned.with_numbers(numbers.__getitem__)
        reasons += filter(None, [step.why])
        tasks = (each.step if isinstance(each, Act) else each for each in step.intents())
        for move in chain.from_iterable(map(do, tasks)):
            if move.slip:  # Nothing is learnt from it, so the reasons wait for the repair.
                yield replace(move, step=step)
            else:
                yield replace(move, step=step, thought=" ".join([*reasons, move.thought]))
                reasons = []
        if planned in numbers:
            numbers[planned] = created()
