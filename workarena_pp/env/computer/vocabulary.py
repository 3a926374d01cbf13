"""The actions of OpenAI's, Anthropic's, Gemini's, Qwen's and UI-TARS's models, as gestures."""

from collections.abc import Callable
from functools import partial

from workarena_pp.common.calls import PastLimit
from workarena_pp.common.screens import GRID, NOTCH, Point, Screen
from workarena_pp.env.computer.arguments import END, START, Arguments
from workarena_pp.env.computer.envelopes import SentAction
from workarena_pp.env.computer.gestures import Gesture, Kind
from workarena_pp.env.keys import MODIFIERS, read_keys
from workarena_pp.portal.server import STABLE_ORIGIN

MOST_PRESSES = 100
MOST_NOTCHES = 20
"""Up to this, Qwen's `pixels` counts notches of the wheel, as it does in some of its training."""
USUAL_SCROLL = 300
SELECT_ALL = Gesture("press", text="a", held=("ControlOrMeta",))

_DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_BUTTONS = {"left": "left", "right": "right", "middle": "middle", "wheel": "middle"}
Gestures = list[Gesture]


def gestures_of(sent: SentAction, screen: Screen) -> Gestures:
    """The gestures that an action stands for. Raises `ValueError` with a message for the agent."""
    if sent.name not in _ACTIONS:
        raise ValueError(
            f"There is no action {sent.name[:50]!r}. Some that there are: left_click, double_click, triple_click, "
            "left_click_drag, mouse_move, scroll, type, key, zoom, wait, screenshot, answer."
        )
    return _ACTIONS[sent.name](Arguments(sent, screen))


def _click(given: Arguments, button: str = "left", clicks: int = 1) -> Gestures:
    button = given.text("button", default=button)
    if button in ("back", "forward"):
        return [Gesture("back" if button == "back" else "forward")]
    if button not in _BUTTONS:
        raise ValueError(f"There is no mouse button {button[:50]!r}.")
    return [Gesture("click", given.points(), held=_modifiers(given), button=_BUTTONS[button], clicks=clicks)]


def _move(given: Arguments) -> Gestures:
    return [Gesture("move", (given.point(),))]


def _drag(given: Arguments) -> Gestures:
    path = (*given.points(START), given.point(END)) if given.get("path") is None else given.path()
    return [Gesture("drag", path, held=_modifiers(given))]


def _at_pointer(kind: Kind, given: Arguments) -> Gestures:
    return [Gesture(kind, given.points())]


def _scroll(given: Arguments) -> Gestures:
    screen = given.screen
    points = ((screen.width / 2, screen.height / 2),) if given.name == "scroll_document" else given.points()
    return [Gesture("scroll", points, held=_modifiers(given), distance=_distance(given))]


def _distance(given: Arguments) -> Point:
    """A scroll's pixels to the right and down, from arguments whose names decide their unit and sign."""
    pixels = given.number("pixels")
    pixels *= NOTCH if abs(pixels) <= MOST_NOTCHES else 1
    if given.get("scroll_direction", "direction") is None:
        if given.get("scroll_x", "scroll_y") is not None:
            return given.number("scroll_x"), given.number("scroll_y")
        if given.get("pixels") is not None:
            return (pixels, 0) if given.name == "hscroll" else (0, -pixels)
    if (way := given.text("scroll_direction", "direction").lower()) not in _DIRECTIONS:
        raise ValueError(f"The direction must be up, down, left or right, not {way[:50]!r}.")
    right, down = _DIRECTIONS[way]
    if given.get("scroll_amount") is not None:
        amount = given.number("scroll_amount") * NOTCH
    elif given.get("magnitude") is not None or given.name in ("scroll_at", "scroll_document"):
        amount = given.number("magnitude", 800) / GRID * (given.screen.height if down else given.screen.width)
    else:
        amount = abs(pixels) or given.number("magnitude_in_pixels", USUAL_SCROLL)
    if amount < 0:
        raise ValueError("With a direction, the amount to scroll cannot be negative.")
    return right * amount, down * amount


def _type(given: Arguments) -> Gestures:
    text, is_gemini = given.text("text", "content"), given.name == "type_text_at"
    gestures = [Gesture("click", (point,)) for point in ([given.point()] if is_gemini else given.points())]
    if given.flag("clear_before_typing", "delete_existing_text", default=is_gemini):
        gestures += [SELECT_ALL, Gesture("press", text="Delete")]
    enter = [Gesture("press", text="Enter")] * given.flag("press_enter", default=is_gemini)
    return [*gestures, Gesture("type", text=text), *enter]


def _press(given: Arguments) -> Gestures:
    """Presses the keys in turn, and holds a modifier that stands alone for the keys after it."""
    combinations, repeat = _combinations(given), given.number("repeat", 1)
    if not combinations:
        raise ValueError(f"{given.name} needs a key, such as 'Enter' or 'ctrl+a'.")
    if not 1 <= len(combinations) * repeat <= MOST_PRESSES or repeat % 1:
        raise PastLimit(f"An action may press 1 to {MOST_PRESSES} keys.")
    held: list[str] = []
    presses = []
    for at, (*modifiers, key) in enumerate(combinations, 1):
        if key in MODIFIERS and at < len(combinations):
            held += [*modifiers, key]
        else:
            presses.append(Gesture("press", text=key, held=tuple(dict.fromkeys([*held, *modifiers]))))
    return presses * int(repeat)


def _key_down(given: Arguments) -> Gestures:
    keys = _keys(given)
    return [Gesture("key_down", held=keys)] if set(keys) <= set(MODIFIERS) else _press(given)


def _combinations(given: Arguments) -> list[list[str]]:
    named = given.get("keys", "key", "text") or []
    if isinstance(named, str):
        try:
            named = ["+".join(read_keys(named))]
        except ValueError:
            named = str(named).split() or [named]
    if not isinstance(named, list | tuple) or not all(isinstance(each, str) for each in named):
        raise ValueError("Keys are a string such as 'ctrl+a', or a list such as ['ctrl', 'a'].")
    if len(named) > MOST_PRESSES:
        raise PastLimit(f"An action may press 1 to {MOST_PRESSES} keys.")
    # A model cannot tell which system it is on, and means the usual shortcut by Meta too.
    return [["ControlOrMeta" if key == "Meta" else key for key in read_keys(each)] for each in named]


def _keys(given: Arguments) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key for combination in _combinations(given) for key in combination))


def _modifiers(given: Arguments) -> tuple[str, ...]:
    if others := [key for key in _keys(given) if key not in MODIFIERS]:
        raise ValueError(f"Only shift, ctrl, alt and cmd can be held during {given.name}, not {others[0]!r}.")
    return _keys(given)


def _goto(given: Arguments) -> Gestures:
    url = given.text("url")
    is_bare = url.startswith(STABLE_ORIGIN.removeprefix("http://"))
    return [Gesture("goto", text=f"http://{url}" if is_bare else url)]


def _terminate(given: Arguments) -> Gestures:
    if (status := given.text("status")) not in ("success", "failure"):
        raise ValueError("status must be 'success' or 'failure'.")
    return _finish(given) if status == "success" else _give_up(given)


def _finish(given: Arguments) -> Gestures:
    return [Gesture("answer", text=given.text("text", "content", default="") or "done")]


def _give_up(given: Arguments) -> Gestures:
    return [Gesture("infeasible", text=given.text("reason", "text", "content", default=""))]


_BY_NAMES: dict[str, Callable[[Arguments], Gestures]] = {
    "left_click click click_at": _click,
    "right_click right_single": partial(_click, button="right"),
    "middle_click": partial(_click, button="middle"),
    "double_click left_double": partial(_click, clicks=2),
    "triple_click": partial(_click, clicks=3),
    "mouse_move move hover hover_at": _move,
    "left_click_drag drag drag_and_drop": _drag,
    "left_mouse_down mouse_down": partial(_at_pointer, "button_down"),
    "left_mouse_up mouse_up": partial(_at_pointer, "button_up"),
    "scroll hscroll scroll_at scroll_document": _scroll,
    "type type_text_at": _type,
    "key keypress press_key hotkey key_combination hold_key": _press,
    "key_down": _key_down,
    "key_up": lambda given: [Gesture("key_up", held=_keys(given))],
    # The portal is at rest before every screenshot and its clock stands still, so a wait needs no time.
    "screenshot take_screenshot cursor_position open_web_browser wait wait_5_seconds noop": lambda _: [
        Gesture("look")
    ],
    "zoom": lambda given: [Gesture("zoom", given.corners())],
    "navigate goto": _goto,
    "go_back": lambda _: [Gesture("back")],
    "go_forward": lambda _: [Gesture("forward")],
    "answer send_msg_to_user": lambda given: [Gesture("answer", text=given.text("text"))],
    "finished": _finish,
    "terminate": _terminate,
    "report_infeasible call_user": _give_up,
}
_ACTIONS = {name: read for names, read in _BY_NAMES.items() for name in names.split()}
