"""Turns an action into code with a BrowserGym action set, and runs that code."""

import contextlib
import functools
import itertools
import re
from collections.abc import Callable
from types import CodeType
from typing import Any

from browsergym.core.action import get_global_demo_mode
from browsergym.core.action.highlevel import HighLevelActionSet
from browsergym.core.action.parsers import highlevel_action_parser
from browsergym.core.action.utils import get_elem_by_bid
from playwright.sync_api import Page

from workarena_pp.common.calls import PastLimit, check_length, find_calls
from workarena_pp.env import upstream
from workarena_pp.env.tabs import Tab, Tabs

MOST_CALLS = 50

_PLAIN_CALLS = re.compile(r"((click|fill|select_option|send_msg_to_user|report_infeasible)\(.*\n)+")


def code_for(action: Any, mapping: Callable[[Any], Any] | None) -> str:
    if isinstance(action, str):
        check_length(action)
        if isinstance(action_set := getattr(mapping, "__self__", None), HighLevelActionSet):
            action = _plainly_written(action, action_set.strict)
        return action if mapping is None else str(mapping(action))
    # A mapping of the caller's own may take other things than text.
    with contextlib.suppress(Exception):
        if mapping and isinstance(code := mapping(action), str):
            return code
    raise TypeError(f"An action is a string such as \"click('12')\", not {type(action).__name__}.")


def _plainly_written(action: str, strict: bool) -> str:
    """Rewrites an action as its calls, each on one line.

    BrowserGym's own search starts anew at every character. That is slow, and finds calls inside words and strings.
    """
    calls = list(itertools.islice(find_calls(action), MOST_CALLS + 1))
    if len(calls) > MOST_CALLS:
        raise PastLimit(f"One step may make {MOST_CALLS} calls at most.")
    if strict:  # What stands between the calls is left for the action set to object to.
        for found in reversed(calls):
            action = f"{action[: found.start]}{found.call}{action[found.end :]}"
        return action
    lines = [str(found.call) for found in calls]
    return "\n".join(line for line in lines if highlevel_action_parser.matches(line))


def frames_to_take_effect(code: str) -> int:
    """How often the page must be drawn before all that `code` did has at least begun to happen.

    Some events, such as a dialog's "close", are delivered with the next frame. Scrolling by wheel or key
    goes to the compositor first and reaches the document later still.
    """
    return 1 if _PLAIN_CALLS.fullmatch(upstream.split_code(code)[1]) else 3


def execute(code: str, page: Page, tabs: Tabs, **callbacks: Callable[[str], None]) -> None:
    namespace: dict[str, Any] = {"page": page, "DEMO_MODE": get_global_demo_mode(), **callbacks}
    definitions, calls = upstream.split_code(code)
    exec(_compiled(definitions), namespace)
    if namespace.get("demo_mode") == "off":
        namespace[upstream.ELEMENT_FINDER] = functools.partial(_element, tabs)
    exec(calls, namespace)


@functools.lru_cache(maxsize=16)
def _compiled(definitions: str) -> CodeType:
    return compile(definitions, "<string>", "exec")


def _element(tabs: Tabs, page: Page, bid: object, scroll_into_view: bool = False) -> object:
    if not isinstance(bid, str) or scroll_into_view:
        return get_elem_by_bid(page, bid, scroll_into_view)  # type: ignore[arg-type]
    return _Element(tabs, page, bid)


class _Element:
    """A locator that does plain clicks, fills and selections itself and leaves the rest to Playwright.

    Playwright spends most of such an action loading its selector engine into each new document and watching
    the element over two frames to see that it is still. A portal page at rest needs neither.
    """

    def __init__(self, tabs: Tabs, page: Page, bid: str) -> None:
        self._tabs = tabs
        self._page = page
        self._bid = bid

    def __getattr__(self, name: str) -> Any:
        return getattr(self._locator(), name)

    def click(self, **options: Any) -> None:
        plain = options.get("button", "left") == "left" and not options.get("modifiers")
        plain = plain and options.keys() <= {"button", "modifiers", "force", "timeout"}
        if plain and (point := self._ask("pointToClick")):
            self._page.mouse.click(point["x"], point["y"])
        else:
            self._locator().click(**options)

    def fill(self, value: Any, **options: Any) -> None:
        if not (isinstance(value, str) and self._ask("selectText")):
            self._locator().fill(value, **options)
        elif value:
            self._page.keyboard.insert_text(value)
        else:
            self._page.keyboard.press("Delete")

    def select_option(self, value: Any = None, **options: Any) -> Any:
        chosen = isinstance(value, str) and self._ask("selectOption", value)
        return chosen or self._locator().select_option(value, **options)

    def _locator(self) -> Any:
        return get_elem_by_bid(self._page, self._bid)

    def _ask(self, tool: str, *arguments: object) -> Any:
        return self._tabs.run(self._page, Tab.call_at_rest, tool, self._bid, *arguments)
