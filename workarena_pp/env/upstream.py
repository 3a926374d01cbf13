"""All that we use of BrowserGym and Playwright beyond their public names, and a check of each use."""

import contextlib
import functools
import inspect
import warnings
from abc import abstractmethod
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any
from unittest import mock

import browsergym.core
import playwright
from browsergym.core import observation
from browsergym.core.action.highlevel import HighLevelActionSet
from browsergym.core.chat import Chat
from browsergym.core.env import BrowserEnv
from playwright.async_api import CDPSession, Page

ASYNC_MODULES = ("playwright.async_api._generated", "playwright._impl._async_base")
BID_COUNTER = "browsergym_elem_counter"
ELEMENT_FINDER = "get_elem_by_bid"
OBSTACLES = ("intercepts pointer events", "is outside of the viewport", "is not visible", "is not stable")
"""What Playwright logs when the pointer cannot reach an element."""
SMALLEST_MARK = 20
"""The least area, in square pixels, of an element in the set of marks."""
TAB_CLOSED = "TargetClosedError"
_ACTION_TIMEOUT = "timeout=500"
_SCALE_FACTOR = "_bgym_scale_factor"


class HookedBrowserEnv(BrowserEnv):
    """Leaves waiting and observing to a subclass."""

    @abstractmethod
    def settle(self) -> None: ...

    @abstractmethod
    def observe(self) -> dict[str, Any]: ...

    def stock_observation(self) -> dict[str, Any]:
        return dict(super()._get_obs())  # type: ignore[no-untyped-call]

    def post_step(self, info: dict[str, Any], validate: bool = True) -> Any:
        # It asks for the cookies only to make sync Playwright deliver its events. Ours come by themselves.
        with mock.patch.object(self.context, "cookies", list):
            return super().post_step(info, validate)

    def _wait_dom_loaded(self) -> None:
        self.settle()

    def _get_obs(self) -> dict[str, Any]:
        return self.observe()


def scale_factor(page: object) -> float:
    return getattr(page, _SCALE_FACTOR, 1.0)


def user_message_handler(chat: Chat) -> Any:
    return chat._js_user_message_received_callback


def marking_scripts() -> list[str]:
    """BrowserGym's scripts that mark and unmark a frame. scripts/observe.js replaces some names in the first."""
    folder = files("browsergym.core") / "javascript"
    return [(folder / f"frame_{verb}_elements.js").read_text("utf-8") for verb in ("mark", "unmark")]


def marked_trees(page: Any) -> dict[str, Any]:
    observation._pre_extract(page)
    dom, axtree = observation.extract_dom_snapshot(page), observation.extract_merged_axtree(page)
    observation._post_extract(page)
    properties = observation.extract_dom_extra_properties(dom, scale_factor(page))
    return {"dom_object": dom, "axtree_object": axtree, "extra_element_properties": properties}


def split_code(code: str) -> tuple[str, str]:
    """The definitions that a high-level action set puts before every action, if it wrote `code`, and the rest."""
    definitions, _, calls = code.rpartition("\n\n\n")
    return (
        (definitions, calls)
        if f"def {ELEMENT_FINDER}(" in definitions and not calls[:1].isspace()
        else ("", code)
    )


def with_timeout(code: str, milliseconds: int) -> str:
    definitions, calls = split_code(code)
    return f"{definitions.replace(_ACTION_TIMEOUT, f'timeout={milliseconds}')}\n{calls}"


def as_global_playwright(started: object) -> contextlib.AbstractContextManager[object]:
    return mock.patch.object(browsergym.core, "_PLAYWRIGHT", started)


@contextlib.contextmanager
def without_stack_traces(session: CDPSession) -> Iterator[None]:
    """Keeps Playwright from reading the source of the whole stack, which it otherwise does at each call."""
    known_stack = session._impl_obj._connection._api_zone
    token = known_stack.set({"frames": [], "apiName": "", "title": None})
    try:
        yield
    finally:
        known_stack.reset(token)


def _mentions(code: Any, *texts: str) -> bool:
    source = code if isinstance(code, str) else inspect.getsource(code)
    return all(text in source for text in texts)


@functools.cache
def _click() -> tuple[str, str]:
    return split_code(HighLevelActionSet("bid").to_python_code("click('1')"))


def _playwright_has(pattern: str, *texts: str) -> bool:
    return any(
        _mentions(path.read_text("utf-8"), *texts) for path in Path(playwright.__path__[0]).glob(pattern)
    )


ASSUMPTIONS: dict[str, Callable[[], object]] = {
    "BrowserEnv waits and observes through its two hooks": lambda: _mentions(
        BrowserEnv.post_step, "self._wait_dom_loaded()", "self._get_obs()"
    ),
    "a page's scale factor is an attribute": lambda: _mentions(observation.extract_screenshot, _SCALE_FACTOR),
    "the chat has a handler for the user's messages": lambda: user_message_handler(Chat.__new__(Chat)),
    "marking counts bids, and waits with `until` for an IntersectionObserver": lambda: _mentions(
        marking_scripts()[0],
        f"window.{BID_COUNTER}++",
        "async ([parent_bid, bid_attr_name, tags_to_mark])",
        "function until(",
        "await until(",
        "new IntersectionObserver(",
    ),
    "marking tests a click only to flag an element of some size": lambda: (
        _mentions(marking_scripts()[0], "function whoCapturesCenterClick(", f"area >= {SMALLEST_MARK})")
        and marking_scripts()[0].count("whoCapturesCenterClick(") == 2
    ),
    "a page can be marked and unmarked": lambda: _mentions(
        observation, "def _pre_extract(", "def _post_extract("
    ),
    "an action's code is its definitions, then its calls": lambda: _click()[1] == "click('1')\n",
    "actions find elements by one function, and say when they are a demo": lambda: _mentions(
        _click()[0], f'= {ELEMENT_FINDER}(page, bid, demo_mode != "off")'
    ),
    "actions time out after 500 ms": lambda: _ACTION_TIMEOUT in _click()[0],
    "BrowserGym keeps one global Playwright": lambda: _mentions(browsergym.core, "global _PLAYWRIGHT"),
    "Playwright's async classes are in two modules": lambda: (
        tuple(each.__module__ for each in Page.__mro__[:2]) == ASYNC_MODULES
    ),
    "Playwright notes the stack of the call under way": lambda: _playwright_has(
        "_impl/_connection.py", "self._connection", "if self._api_zone.get():", '["apiName"]'
    ),
    "Playwright names the error of a closed tab": lambda: _playwright_has(
        "_impl/_errors.py", f"class {TAB_CLOSED}("
    ),
    "Playwright logs what keeps the pointer from an element": lambda: _playwright_has(
        "driver/package/lib/server/*.js", *OBSTACLES[:-1], "is not ${result.missingState}"
    ),
}


def broken_assumptions() -> str:
    """A message that names the assumptions that no longer hold, or an empty string if all do."""
    broken = []
    for assumption, holds in ASSUMPTIONS.items():
        with contextlib.suppress(AttributeError, OSError):
            if holds():
                continue
        broken.append(assumption)
    advice = "Install the versions of browsergym-core and playwright that this release requires."
    return f"It is no longer true that {'; or that '.join(broken)}. {advice}" if broken else ""


@functools.cache
def warn_of_broken_assumptions() -> None:
    if message := broken_assumptions():
        warnings.warn(message, RuntimeWarning, stacklevel=2)
