"""The oracle's core: it sees steps and observations, never the environment."""

from collections.abc import Mapping, Sequence
from typing import Any

from workarena_pp.oracle import desk, desk_office, files  # noqa: F401  (they register their skills)
from workarena_pp.oracle.moves import Move, solution
from workarena_pp.oracle.screen import read_screen
from workarena_pp.oracle.skills import do
from workarena_pp.oracle.skins import driver_for
from workarena_pp.oracle.slips import Slips
from workarena_pp.portal.skins import DEFAULT, Skin
from workarena_pp.steps.step import Step


class Solver:
    def __init__(self, steps: Sequence[Step], skin: Skin = DEFAULT, slips: Slips | None = None) -> None:
        self._driver = driver_for(skin, slips or Slips())
        self._moves = solution(steps, lambda intent: do(intent, self._driver), self._driver.created)

    @property
    def pages_read(self) -> Sequence[str]:
        """The text of each page on which it has looked a fact up."""
        return self._driver.pages_read

    def next_move(self, axtree: Mapping[str, Any]) -> Move | None:
        self._driver.screen = read_screen(axtree)
        return next(self._moves, None)
