"""The one form into which every model's actions are read, with points in the screenshot's pixels."""

from dataclasses import dataclass
from typing import Literal

from workarena_pp.common.screens import Point

Kind = Literal[
    "click", "move", "drag", "button_down", "button_up", "scroll", "type", "insert", "press", "key_down", "key_up",
    "look", "zoom", "goto", "back", "forward", "answer", "infeasible",
]  # fmt: skip


@dataclass(frozen=True)
class Gesture:
    kind: Kind
    points: tuple[Point, ...] = ()
    """Where the mouse acts, which with no point is where it already is, or the two corners of a zoom."""
    text: str = ""
    """What is typed or said, the key that is pressed, or the address."""
    held: tuple[str, ...] = ()
    """The modifier keys that are held meanwhile."""
    button: str = "left"
    clicks: int = 1
    distance: Point = (0, 0)
    """How many pixels a scroll goes to the right and down."""
