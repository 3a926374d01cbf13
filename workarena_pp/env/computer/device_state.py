"""Where the mouse is and what is held down, from one action to the next."""

from dataclasses import dataclass, field, replace

from workarena_pp.common.screens import Point
from workarena_pp.env.computer.arguments import MOST_POINTS
from workarena_pp.env.computer.gestures import Gesture

_BY_MOUSE = ("click", "move", "drag", "button_down", "button_up", "scroll")


@dataclass
class DeviceState:
    """All that a snapshot needs of the mouse and keyboard, since the browser holds nothing down between steps."""

    pointer: Point = (0, 0)
    keys: tuple[str, ...] = ()
    dragged: list[Point] = field(default_factory=list)
    """The mouse's path since its button went down."""
    zoom: tuple[Point, ...] = ()
    """The corners of what the last action asked to see enlarged."""

    def complete(self, gesture: Gesture) -> Gesture:
        """Notes what the gesture changes, and gives it with its points and held keys filled in."""
        kind, held = gesture.kind, tuple(dict.fromkeys([*self.keys, *gesture.held]))
        if kind in _BY_MOUSE:
            points = gesture.points or (self.pointer,)
            points = (self.pointer, *points) if kind == "drag" and len(points) == 1 else points
            self.pointer, gesture = points[-1], replace(gesture, points=points)
        match kind:
            case "zoom":
                self.zoom = gesture.points
            case "key_down":
                self.keys = held
            case "key_up":
                self.keys = tuple(key for key in self.keys if key not in gesture.held)
            case "button_down":
                self.dragged = [self.pointer]
            case "move" if self.dragged:
                self.dragged = [*self.dragged[: MOST_POINTS - 1], self.pointer]
            case "button_up" if self.dragged:
                gesture, self.dragged = Gesture("drag", (*self.dragged, self.pointer)), []
            case "click" | "drag":
                self.dragged = []
        return replace(gesture, held=held)
