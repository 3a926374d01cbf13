"""Element actions whose outcome does not depend on how busy the machine is.

BrowserGym gives an action 500 ms, both to wait for an element that is not ready and to do the work, so a
slow machine fails a correct action, perhaps after performing it. Here the two are apart. The page is at
rest, so whether an element is ready is a fact that we look up first. If it is, the action runs once, with
ample time; if not, it fails after the caller's timeout with Playwright's own error.
"""

import functools
from collections.abc import Awaitable
from typing import Any

from playwright.async_api import Locator
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from workarena_pp.env.blocking import Overrides
from workarena_pp.env.driver import PATIENCE_SECONDS
from workarena_pp.errors import InfrastructureError

PATIENCE_MS = 1000 * PATIENCE_SECONDS

_LASTING_OBSTACLES = ("element is not visible", "element is not enabled")
_OBSTACLES_THAT_SCROLLING_MAY_CLEAR = ("intercepts pointer events", "element is outside of the viewport")
_SCROLL_POSITIONS = 4  # How many Playwright tries in turn.

_OFFERS_OPTIONS = """(element, wanted) => {
  const select = element.closest("label")?.control ?? element;
  const offered = (text) => [...select.options].some(({ value, label }) => value === text || label === text);
  if (!select.options || !wanted.length) return true;
  return select.multiple ? wanted.every(offered) : wanted.some(offered);
}"""


async def sure_to_finish(call: Awaitable[Any]) -> Any:
    """Await a call that nothing on the page can hold up, so that a timeout is the machine's fault."""
    try:
        return await call
    except PlaywrightTimeoutError as error:
        raise InfrastructureError(f"The browser stopped responding. {error}") from error


async def _perform(action: str, locator: Locator, ready: bool, /, *args: Any, **options: Any) -> Any:
    if not ready:
        return await getattr(locator, action)(*args, **options)
    return await sure_to_finish(getattr(locator, action)(*args, **options | {"timeout": PATIENCE_MS}))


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
    timeout = options.get("timeout")
    if not timeout or options.get("trial") or not await locator.count():
        return await getattr(locator, action)(**options)
    if options.get("force"):
        return await _perform(action, locator, True, **options)
    # A trial makes every check and no click, so it can be repeated until it has had time to reach a verdict.
    allowed = timeout
    while True:
        try:
            await getattr(locator, action)(**options | {"trial": True, "timeout": allowed})
        except PlaywrightTimeoutError as error:
            if _shows_obstacle(error.message):
                message = error.message.replace(" (trial run)", "")
                raise PlaywrightTimeoutError(message.replace(f"{allowed}ms", f"{timeout}ms", 1)) from None
            allowed *= 2
            if allowed > PATIENCE_MS:
                raise InfrastructureError(f"The browser stopped responding. {error}") from error
        else:
            return await _perform(action, locator, True, **options)


def _shows_obstacle(call_log: str) -> bool:
    return (
        any(obstacle in call_log for obstacle in _LASTING_OBSTACLES)
        or sum(map(call_log.count, _OBSTACLES_THAT_SCROLLING_MAY_CLEAR)) >= _SCROLL_POSITIONS
    )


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
