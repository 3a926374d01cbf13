"""What every model's actions come to, in the pixels of the screenshot."""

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
    """With none, the mouse acts where it is. A zoom has two corners."""
    text: str = ""
    """What is typed or said, the key that is pressed, or the address."""
    held: tuple[str, ...] = ()
    """Modifier keys."""
    button: str = "left"
    clicks: int = 1
    distance: Point = (0, 0)
    """To the right and down."""
