"""What a task's generator tells of its draw."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass


class Redraw(Exception):
    """Raised by a generator whose draw is degenerate, such as a tie. It is run again with new dice."""


@dataclass(frozen=True)
class Decision:
    """A choice that a task turns on. The audit checks that no fixed guess at it beats chance."""

    name: str
    candidates: Sequence[str]
    """The choices, in the order in which the agent meets them."""
    right: Collection[str]
