"""What the oracle decides, in a browser or with function calls."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Move:
    action: str
    thought: str
    target: str = ""
    """The bid of the element that the action is aimed at."""
    noticing: str = ""
    """For a deliberate mistake, what the oracle thinks on seeing it."""
    opens_window: bool = False


Moves = Iterator[Move]
"""The moves that a skill would make. Only the first is made, and then the skill starts again on the new page."""
