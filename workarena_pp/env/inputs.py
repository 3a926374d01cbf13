"""Checks keys, text, coordinates and waits before the browser gets them.

Playwright tries an element's action again after nearly any error, until its time is up, and Chromium never
answers some absurd events. So whatever cannot work, or would take long, has to be refused beforehand.
"""

import contextlib
import functools
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

from playwright.async_api import Keyboard, Locator, Mouse, Page

from workarena_pp.common.calls import PastLimit
from workarena_pp.env.blocking import Overrides
from workarena_pp.env.keys import read_keys, read_modifier
from workarena_pp.env.patience import PATIENT_ACTIONS

MOST_CHARACTERS = 20_000
MOST_LINE_BREAKS = 300
MOST_PIXELS = 10**9
TYPED_BY_KEY = 100
"""The characters typed key by key. The rest go in a line at a time, since each key lays the page out again."""
PER_STEP = {
    "wait {:,} ms": 10_000,
    "enter {:,} characters": MOST_CHARACTERS,
    "enter {:,} line breaks": MOST_LINE_BREAKS,
    "type {:,} characters key by key": 1_000,
}
WAIT, CHARACTERS, LINE_BREAKS, KEYSTROKES = PER_STEP

_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")
_UP_TO_ENTER = re.compile(r"[^\r\n]+[\r\n]?|[\r\n]")
_LINE_OR_ENTER = re.compile(r"[^\r\n]+|[\r\n]")
Method = Callable[..., Awaitable[Any]]


class Allowance:
    """What one step may use, over all of its calls. Between steps the page is the caller's, without limits."""

    def __init__(self) -> None:
        self._used: Counter[str] | None = None

    @contextlib.contextmanager
    def step(self) -> Iterator[None]:
        self._used = Counter()
        try:
            yield
        finally:
            self._used = None

    def spend(self, what: str, amount: float) -> None:
        if self._used is not None:
            if not amount <= PER_STEP[what] - self._used[what]:
                raise PastLimit(f"One step may {what.format(PER_STEP[what])} at most.")
            self._used[what] += int(max(0, amount))

    def spend_on_text(self, text: object) -> None:
        if not isinstance(text, str):
            return  # Playwright words that error.
        if found := _NOT_TEXT.search(text):
            raise ValueError(f"The text contains {found[0]!a}, which is not a character that can be typed.")
        self.spend(CHARACTERS, len(text))
        self.spend(LINE_BREAKS, len(re.findall(r"\r\n?|\n", text)))


def checked_inputs(allowance: Allowance, check_tabs: Callable[[], None]) -> Overrides:
    """The overrides that check each action of an element, the keyboard or the mouse before it is performed."""

    async def wait(page: Page, timeout: Any) -> None:
        if isinstance(timeout, int | float):
            allowance.spend(WAIT, timeout)
        await page.wait_for_timeout(timeout)

    async def fill(locator: Locator, value: Any, **options: Any) -> None:
        allowance.spend_on_text(value)
        await PATIENT_ACTIONS["Locator.fill"](locator, value, **options)

    async def insert_text(keyboard: Keyboard, text: Any) -> None:
        allowance.spend_on_text(text)
        await keyboard.insert_text(text)

    async def type_text(method: Method, target: Keyboard | Locator, text: Any, **options: Any) -> None:
        if not isinstance(text, str):
            raise TypeError(f"The text must be a string, not {type(text).__name__}.")
        allowance.spend_on_text(text)
        allowance.spend(KEYSTROKES, min(len(text), TYPED_BY_KEY))
        keyboard = target if isinstance(target, Keyboard) else target.page.keyboard
        first, *later = _UP_TO_ENTER.findall(text[:TYPED_BY_KEY]) or [""]
        await method(target, first, **options)
        for piece in later:
            check_tabs()  # Each Enter on a link can open another.
            await keyboard.type(piece, delay=options.get("delay"))
        for piece in _LINE_OR_ENTER.findall(text[TYPED_BY_KEY:]):
            check_tabs()
            await (keyboard.type if len(piece) == 1 else keyboard.insert_text)(piece)

    return {
        **PATIENT_ACTIONS,
        "Page.wait_for_timeout": wait,
        "Locator.fill": fill,
        "Keyboard.insert_text": insert_text,
        "Locator.type": functools.partial(type_text, PATIENT_ACTIONS["Locator.type"]),
        "Keyboard.type": functools.partial(type_text, Keyboard.type),
        "Locator.press": functools.partial(
            _press, PATIENT_ACTIONS["Locator.press"], PATIENT_ACTIONS["Locator.type"]
        ),
        "Keyboard.press": functools.partial(_press, Keyboard.press, Keyboard.type),
        "Keyboard.down": _keys_down,
        "Keyboard.up": _keys_up,
        **{
            name: functools.partial(_click, PATIENT_ACTIONS[name])
            for name in ("Locator.click", "Locator.dblclick")
        },
        **{
            f"Mouse.{name}": functools.partial(_mouse, name)
            for name in ("click", "dblclick", "move", "wheel")
        },
    }


async def _press(press: Method, type_text: Method, target: object, key: object, **options: Any) -> None:
    keys = read_keys(key)
    if character := _off_the_keyboard(keys):
        await type_text(target, character, **options)
    else:
        await press(target, "+".join(keys), **options)


async def _keys_down(keyboard: Keyboard, key: object) -> None:
    keys = read_keys(key)
    if character := _off_the_keyboard(keys):
        await keyboard.insert_text(character)
    else:
        for each in keys:
            await keyboard.down(each)


async def _keys_up(keyboard: Keyboard, key: object) -> None:
    keys = read_keys(key)
    if not _off_the_keyboard(keys):
        for each in reversed(keys):
            await keyboard.up(each)


def _off_the_keyboard(keys: list[str]) -> str:
    """The character to type, if Playwright's US keyboard has no key for it."""
    *held, key = keys
    if key.isascii():
        return ""
    if held not in ([], ["Shift"]):
        raise ValueError(f"{key!r} can be typed, but not pressed with {'+'.join(held)}.")
    return key.upper() if held else key


async def _click(click: Method, locator: Locator, **options: Any) -> None:
    if modifiers := options.get("modifiers"):
        names = modifiers if isinstance(modifiers, list | tuple) else [modifiers]
        options["modifiers"] = [read_modifier(name) for name in names]
    await click(locator, **options)


async def _mouse(method: str, mouse: Mouse, *numbers: Any, **options: Any) -> None:
    if any(
        isinstance(each, int | float) and not abs(each) <= MOST_PIXELS
        for each in (*numbers, *options.values())
    ):
        raise PastLimit(f"A coordinate or distance may be {MOST_PIXELS:,} pixels at most.")
    await getattr(mouse, method)(*numbers, **options)
