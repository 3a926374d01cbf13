"""The oracle's core: it sees steps and observations, never the environment."""

from collections.abc import Mapping, Sequence
from typing import Any

from workarena_pp.oracle import files, office  # noqa: F401  (they register their skills)
from workarena_pp.oracle.driver import Driver
from workarena_pp.oracle.screen import read_screen
from workarena_pp.oracle.skills import do
from workarena_pp.oracle.widgets import Move, Moves
from workarena_pp.scenario import Step, branches


class Solver:
    def __init__(self, steps: Sequence[Step]) -> None:
        self._driver = Driver()
        self._moves = self._solve(next(branches(steps)))
        self.step: Step | None = None
        """The one that the last move belongs to."""

    @property
    def pages_read(self) -> Sequence[str]:
        """The text of each page on which it has looked a fact up."""
        return self._driver.pages_read

    def next_move(self, axtree: Mapping[str, Any]) -> Move | None:
        self._driver.screen = read_screen(axtree)
        return next(self._moves, None)

    def _solve(self, steps: Sequence[Step]) -> Moves:
        reasons: list[str] = []
        for step in steps:
            self.step = step
            reasons += filter(None, [step.why])
            for move in do(step, self._driver):
                yield Move(move.action, " ".join([*reasons, move.thought]))
                reasons = []
