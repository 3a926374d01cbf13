"""The arguments of one action, under any of the names that models give them."""

import re
from typing import Any

from workarena_pp.common.calls import PastLimit, action_text
from workarena_pp.common.screens import GRID, Point, Screen
from workarena_pp.env.computer.envelopes import SentAction
from workarena_pp.env.inputs import MOST_PIXELS

MOST_POINTS = 100
PATCH = 28
"""UI-TARS sees a screenshot with each side rounded to a multiple of this, and points at that."""

POINT = ("coordinate", "point", "start_box", "x y")
START = ("start_coordinate", "start_point", "start_box", "start_x start_y", "x y")
END = ("coordinate", "end_point", "end_box", "end_x end_y", "destination_x destination_y")
"""The names under which each point may come. Two names in one string are its x and y."""
_OTHER_NAMES = """
    path region button keys key text content reason status url repeat press_enter clear_before_typing
    delete_existing_text scroll_x scroll_y direction scroll_direction scroll_amount magnitude magnitude_in_pixels
    pixels duration time seconds ms intent safety_decision
"""
_KNOWN_NAMES = frozenset(" ".join([*POINT, *START, *END, _OTHER_NAMES]).split())
_GEMINI_ACTION = re.compile(r"\w+_at|scroll_document")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


class Arguments:
    def __init__(self, sent: SentAction, screen: Screen) -> None:
        self.name, self.screen = sent.name, screen
        self._given = {name: value for name, value in sent.arguments.items() if value is not None}
        # If an unknown name were ignored, a point given under it would click wherever the mouse happens to be.
        if unknown := sorted(self._given.keys() - _KNOWN_NAMES):
            raise ValueError(f"{self.name} has no argument {unknown[0][:50]!r}.")
        is_gemini = _GEMINI_ACTION.fullmatch(self.name) or self._given.keys() & {"intent", "destination_x"}
        actions = "pixels" if sent.in_pixels else "grid" if is_gemini else screen.actions
        self._pointing = Screen(actions, screen.width, screen.height)

    def get(self, *names: str) -> Any:
        return next((self._given[name] for name in names if name in self._given), None)

    def text(self, *names: str, default: str | None = None) -> str:
        value = self.get(*names)
        value = default if value is None else value
        if not isinstance(value, str):
            raise ValueError(f"{self.name} needs {names[0]}, as a string.")
        return value

    def flag(self, *names: str, default: bool) -> bool:
        if not isinstance(value := self.get(*names), bool | None):
            raise ValueError(f"{names[0]} must be true or false.")
        return default if value is None else value

    def number(self, name: str, default: float = 0) -> float:
        return _number(self._given.get(name, default), name)

    def points(self, names: tuple[str, ...] = POINT) -> tuple[Point, ...]:
        """The point under one of these names, if there is one."""
        for name in names:
            if any(part in self._given for part in name.split()):
                return (self._point([*map(self.get, name.split())] if " " in name else self.get(name), name),)
        return ()

    def point(self, names: tuple[str, ...] = POINT) -> Point:
        if not (points := self.points(names)):
            raise ValueError(f"{self.name} needs {names[0]}, as [x, y].")
        return points[0]

    def path(self) -> tuple[Point, ...]:
        if not isinstance(path := self.get("path"), list) or len(path) < 2:
            raise ValueError("A path is a list of two or more points.")
        if len(path) > MOST_POINTS:
            raise PastLimit(f"A path may have {MOST_POINTS} points at most.")
        return tuple(self._point(each, "A point of the path") for each in path)

    def corners(self) -> tuple[Point, Point]:
        if isinstance(region := self.get("region"), list | tuple) and len(region) == 4:
            first, last = self._point(region[:2], "region"), self._point(region[2:], "region")
            if last[0] - first[0] >= 1 and last[1] - first[1] >= 1:
                return first, last
        raise ValueError("region must be [left, top, right, bottom], at least a pixel wide and high.")

    def _point(self, value: Any, name: str) -> Point:
        screen, (width, height) = self._pointing, self._pointing.extent
        if isinstance(value, str) and name.endswith(("point", "box")):
            value = [float(each) for each in _NUMBER.findall(value)]
            if len(value) == 4:
                value = [(value[0] + value[2]) / 2, (value[1] + value[3]) / 2]
            if screen.actions == "pixels":
                width, height = (round(side / PATCH) * PATCH for side in (width, height))
        if isinstance(value, dict):
            value = [value.get("x"), value.get("y")]
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise ValueError(f"{name} must be [x, y], not {action_text(value)[:50]}.")
        x, y = (_number(each, name.replace(" ", " or ") if name.islower() else name) for each in value)
        if not (0 <= x <= width and 0 <= y <= height):
            unit = (
                f"on the grid of 0 to {GRID}"
                if screen.actions == "grid"
                else f"in {width} by {height} pixels"
            )
            raise ValueError(f"({x:g}, {y:g}) is off the screen. Points are {unit}.")
        x, y = x * screen.width / width, y * screen.height / height
        return min(x, screen.width - 1), min(y, screen.height - 1)


def _number(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"{name} must be a number, not {action_text(value)[:50]!r}.")
    if not abs(value) <= MOST_PIXELS:
        raise PastLimit(f"{name} may be {MOST_PIXELS:,} at most.")
    return value
