"""Makes gestures on a page, with its mouse and keyboard."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from playwright.sync_api import Page

from workarena_pp.env.computer.gestures import Gesture
from workarena_pp.env.patience import PATIENCE_MS

DRAG_STEPS = 3
"""The number of moves in a straight drag, since a page does not take a single jump for a drag."""


def make_gesture(gesture: Gesture, page: Page) -> None:
    mouse, points = page.mouse, gesture.points
    match gesture.kind:
        case "click":
            button: Any = gesture.button
            with _holding(page, gesture.held):
                mouse.click(*points[0], button=button, click_count=gesture.clicks)
        case "move" | "button_down" | "button_up":
            mouse.move(*points[0])
        case "drag":
            with _holding(page, gesture.held):
                mouse.move(*points[0])
                mouse.down()
                for point in points[1:]:
                    mouse.move(*point, steps=DRAG_STEPS if len(points) == 2 else 1)
                mouse.up()
        case "scroll":
            with _holding(page, gesture.held):
                mouse.move(*points[0])
                mouse.wheel(*gesture.distance)
        case "type":
            page.keyboard.type(gesture.text)
        case "insert":
            page.keyboard.insert_text(gesture.text)
        case "press" if shortcut := _SHORTCUTS.get(_chord(gesture)):
            shortcut(page)
        case "press":
            page.keyboard.press(
                "+".join([*(key for key in gesture.held if key != gesture.text), gesture.text])
            )
        case "goto":
            page.goto(gesture.text)
        case "back":
            page.go_back()
        case "forward":
            page.go_forward()


@contextlib.contextmanager
def _holding(page: Page, keys: tuple[str, ...]) -> Iterator[None]:
    with contextlib.ExitStack() as held:
        for key in keys:
            page.keyboard.down(key)
            held.callback(page.keyboard.up, key)
        yield


def _chord(gesture: Gesture) -> str:
    modifiers = {key.removesuffix("OrMeta") for key in gesture.held}
    return "+".join([*sorted(modifiers), gesture.text]).lower()


def _reload(page: Page) -> None:
    page.reload(timeout=PATIENCE_MS)


def _close_tab(page: Page) -> None:
    if len(page.context.pages) == 1:
        raise ValueError("This is the only tab, so it stays open.")
    page.close()


def _next_tab(page: Page, offset: int = 1) -> None:
    pages = page.context.pages
    chosen = pages[(pages.index(page) + offset) % len(pages)]
    chosen.bring_to_front()
    chosen.evaluate("dispatchEvent(new Event('pageshow'))")  # As BrowserGym announces the active tab.


def _refuse(page: Page) -> None:
    # Without an error, the text that a model types next would go into the page.
    raise ValueError(
        "This browser shows only the page. It has no address bar, find bar, new tab or page zoom."
    )


_SHORTCUTS: dict[str, Callable[[Page], object]] = {
    "alt+arrowleft": lambda page: page.go_back(),
    "alt+arrowright": lambda page: page.go_forward(),
    "f5": _reload,
    "control+r": _reload,
    "control+w": _close_tab,
    "control+tab": _next_tab,
    "control+shift+tab": lambda page: _next_tab(page, -1),
    **dict.fromkeys(
        (f"control+{key}" for key in ("l", "f", "t", "n", "+", "=", "-", "minus", "equal")), _refuse
    ),
}
"""What stands in for the browser's own shortcuts, which keys sent to a page never trigger."""
