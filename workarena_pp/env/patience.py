"""Element actions whose outcome does not depend on how busy the machine is.

BrowserGym gives an action 500 ms, both to wait for an element that is not ready and to do the work, so a
slow machine fails a correct action, perhaps after performing it. Here the two are apart. The page is at
rest, so whether an element is ready is a fact that we look up first. If it is, the action runs once, with
ample time; if not, it fails after the caller's timeout with Playwright's own error.
"""

import functools
from typing import Any

from playwright.async_api import Locator
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from workarena_pp.env.blocking import Overrides
from workarena_pp.env.driver import PATIENCE_SECONDS
from workarena_pp.env.upstream import OBSTACLES

PATIENCE_MS = 1000 * PATIENCE_SECONDS

_SCROLL_POSITIONS = 4  # Playwright tries this many in turn, to get from under a sticky header.

_OFFERS_OPTIONS = """(element, wanted) => {
  const select = element.closest("label")?.control ?? element;
  const offered = (text) => [...select.options].some(({ value, label }) => value === text || label === text);
  if (!select.options || !wanted.length) return true;
  return select.multiple ? wanted.every(offered) : wanted.some(offered);
}"""


async def _perform(action: str, locator: Locator, ready: bool, /, *args: Any, **options: Any) -> Any:
    return await getattr(locator, action)(*args, **options | ({"timeout": PATIENCE_MS} if ready else {}))


async def _when_present(action: str, locator: Locator, /, *args: Any, **options: Any) -> Any:
    return await _perform(action, locator, await locator.count() > 0, *args, **options)


async def _when_editable(action: str, locator: Locator, /, *args: Any, **options: Any) -> Any:
    ready = await locator.is_visible() and await locator.is_editable(timeout=PATIENCE_MS)
    return await _perform(action, locator, ready, *args, **options)


async def _select_option(locator: Locator, value: Any = None, **options: Any) -> Any:
    wanted = [value] if isinstance(value, str) else value
    ready = (
        isinstance(wanted, list | tuple)
        and await locator.is_visible()
        and await locator.is_enabled(timeout=PATIENCE_MS)
        and await locator.evaluate(_OFFERS_OPTIONS, list(wanted), timeout=PATIENCE_MS)
    )
    return await _perform("select_option", locator, ready, value, **options)


async def _with_pointer(action: str, locator: Locator, /, **options: Any) -> Any:
    ready = await locator.is_visible() and (
        options.get("force")
        or (
            (action == "hover" or await locator.is_enabled(timeout=PATIENCE_MS))
            and await _pointer_reaches(locator, options.get("position"))
        )
    )
    return await _perform(action, locator, bool(ready), **options)


async def _pointer_reaches(locator: Locator, position: Any) -> bool:
    """Repeats a trial hover until it has had time for a verdict. A trial click that is cut short can land."""
    allowed_ms = 500
    while allowed_ms < PATIENCE_MS:
        try:
            await locator.hover(trial=True, position=position, timeout=allowed_ms)
        except PlaywrightTimeoutError as error:
            if sum(map(error.message.count, OBSTACLES)) >= _SCROLL_POSITIONS:
                return False
            allowed_ms *= 2
        else:
            return True
    return False


PATIENT_ACTIONS: Overrides = {
    "Locator.select_option": _select_option,
    **{
        f"Locator.{action}": functools.partial(policy, action)
        for policy, actions in (
            (_with_pointer, ("click", "dblclick", "hover", "check", "uncheck")),
            (_when_editable, ("fill", "clear")),
            (_when_present, ("press", "type", "focus")),
        )
        for action in actions
    },
}
