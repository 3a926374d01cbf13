"""Reads a recorded action of any vocabulary, and rewrites it in the one that we offer."""

import contextlib

from workarena_pp.common.calls import Call
from workarena_pp.common.screens import NOTCH, Screen
from workarena_pp.env.computer.envelopes import actions_in
from workarena_pp.env.computer.gestures import Gesture
from workarena_pp.env.computer.vocabulary import gestures_of

_CLICKS = {
    ("left", 1): "left",
    ("left", 2): "double",
    ("left", 3): "triple",
    ("right", 1): "right",
    ("middle", 1): "middle",
}


def gestures_in(action: str, screen: Screen) -> list[Gesture]:
    """The gestures of an action or a batch, or an empty list if any part is malformed."""
    with contextlib.suppress(ValueError):
        return [gesture for sent in actions_in(action) for gesture in gestures_of(sent, screen)]
    return []


def as_offered(gesture: Gesture, screen: Screen) -> Call | None:
    """The call of `computer_tools` that makes this gesture, if there is one."""
    points, (right, down) = [screen.coordinate(each) for each in gesture.points], gesture.distance
    held = [key.replace("ControlOrMeta", "ctrl").replace("Control", "ctrl") for key in gesture.held]
    arguments: dict[str, object] = {"coordinate": points[-1]} if points else {}
    arguments |= {"text": "+".join(held)} if held else {}
    match gesture.kind:
        case "answer":
            return Call("send_msg_to_user", (), {"text": gesture.text})
        case "infeasible":
            return Call("report_infeasible", (), {"reason": gesture.text})
        case "click" if how := _CLICKS.get((gesture.button, gesture.clicks)):
            name = f"{how}_click"
        case "drag" if len(points) <= 2:
            name = "left_click_drag"
            arguments |= {"start_coordinate": points[0]} if points[1:] else {}
        case "scroll" if not (right and down):
            way = "right" if right > 0 else "left" if right else "up" if down < 0 else "down"
            notches = round(abs(right or down) / NOTCH, 2)
            name = "scroll"
            arguments |= {"scroll_direction": way, "scroll_amount": notches if notches % 1 else int(notches)}
        case "type":
            name, arguments = "type", {"text": gesture.text}
        case "press":
            name, arguments = "key", {"text": "+".join([*held, gesture.text])}
        case "zoom":
            name, arguments = "zoom", {"region": [*points[0], *points[1]]}
        case "goto":
            name, arguments = "navigate", {"url": gesture.text}
        case "move" | "look" | "back":
            name = {"move": "mouse_move", "look": "screenshot", "back": "go_back"}[gesture.kind]
        case _:
            return None
    return Call("computer", (), {"action": name, **arguments})
