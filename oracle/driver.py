"""What the solver needs of an interface: a browser, computer use or function calls."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from workarena_pp.oracle.moves import Move
from workarena_pp.oracle.shown import Shown
from workarena_pp.portal.state import Portal
from workarena_pp.steps.step import Step


class Driver(ABC):
    """Carries intents out through one interface."""

    by_calls: bool
    has_tabs = False
    steps_taken = 0
    """How many steps the episode had taken at the last observation."""

    def __init__(self, portal: Portal) -> None:
        self.portal = portal

    @abstractmethod
    def observe(self, obs: Mapping[str, Any]) -> None: ...

    @property
    @abstractmethod
    def shown(self) -> Shown:
        """The text of the last observation."""

    @property
    @abstractmethod
    def complaint(self) -> str:
        """What the last observation says went wrong, if anything."""

    def look_further(self, has_read: bool) -> Move | None:
        """A move that shows more of the page, where a screenshot is all that an agent has."""
        return None

    @abstractmethod
    def next_move(self, step: Step, task: object, *, unseen_row: int, is_in_charge: bool) -> Move:
        """The first move towards `task`, an intent of the step. `unseen_row` is the first row yet to be shown.

        With `is_in_charge` nobody else has acted, so a page that is not as expected raises `OracleError`.
        """
