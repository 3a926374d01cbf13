"""A clean browser context for each episode, made ready ahead of time where that is possible.

A new context needs a new renderer process and a new tab, which are slow to start and slow at their first pages. So a
context in which only the portal's own scripts and plain input have run is emptied and used again, with its first tab.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Collection
from dataclasses import dataclass, replace
from typing import Any

from playwright.async_api import Browser, BrowserContext, Page

from workarena_pp.env.devtools import SessionRouter
from workarena_pp.env.page_tools import init_script
from workarena_pp.env.tabs import Tabs
from workarena_pp.portal.server import STABLE_ORIGIN

SPARE_SECONDS = 20.0
"""The time that a spare context has to get ready, since a page whose renderer dies may never report back."""
MOST_SPARES = 2
"""With two spare contexts, a reset finds one ready while the one that it has just given back is emptied."""
MOST_EPISODES = 20
"""The most episodes that one context serves, since a renderer's memory grows with use."""

_STORED = {"origin": STABLE_ORIGIN, "storageTypes": "local_storage"}
_POINTER_AWAY = {"type": "mouseMoved", "x": -1, "y": -1}
"""A move out of the viewport, since in a new tab nothing is hovered."""
_HARMLESS = {
    "BrowserContext": "pages new_page cookies add_cookies set_default_timeout",
    "Page": "url title context mouse keyboard is_closed close bring_to_front goto go_back go_forward reload "
    "wait_for_timeout get_by_test_id",
    "FrameLocator": "get_by_test_id",
    "Locator": "page count frame_locator click dblclick hover check uncheck fill clear focus press type select_option",
    "Mouse": "click dblclick move wheel",
    "Keyboard": "press type insert_text",
}
_LEAVE_NOTHING = {f"{owner}.{name}" for owner, names in _HARMLESS.items() for name in names.split()}
"""The parts of Playwright that run no script, add no listener or route, and leave no key or button held."""


def leave_nothing_behind(used: Collection[str]) -> bool:
    """Whether a context can be emptied after these parts of Playwright, such as "Page.goto", were used on it."""
    return _LEAVE_NOTHING.issuperset(used)


@dataclass(frozen=True)
class FreshContext:
    """A context with one blank tab that has no history, and nothing stored."""

    context: BrowserContext
    page: Page
    tabs: Tabs
    options: dict[str, Any]
    episodes: int
    """The number of episodes that have run in it before."""


class Contexts:
    """Opens a browser's contexts, and keeps spare ones."""

    def __init__(self, browser: Browser, router: SessionRouter) -> None:
        self._browser = browser
        self._router = router
        self._spares: list[asyncio.Task[FreshContext | None]] = []

    async def open(self, options: dict[str, Any]) -> FreshContext:
        while self._spares:
            if fresh := await self._spares.pop(0):
                with contextlib.suppress(Exception):  # Its renderer may have died while it waited.
                    # A tab that the last episode asked for may have opened since.
                    if fresh.options == options and await fresh.tabs.settle(frames=0) == [fresh.page]:
                        return fresh
                await fresh.context.close()
        return await self._open(options)

    async def prepare_spare(self, options: dict[str, Any]) -> None:
        if not self._spares:
            self._keep(self._open(options))

    async def take_back(self, used: FreshContext) -> bool:
        """Begins to empty a context for another episode, and says whether it did. If not, close the context."""
        is_worn = used.episodes + 1 >= MOST_EPISODES or used.page.is_closed()
        if is_wanted := len(self._spares) < MOST_SPARES and not is_worn:
            self._keep(_emptied(used))
        return is_wanted

    def _keep(self, coming: Awaitable[FreshContext]) -> None:
        async def or_none() -> FreshContext | None:
            try:
                return await asyncio.wait_for(coming, SPARE_SECONDS)
            except Exception:
                return None  # Whoever needs a context will meet the same failure, and can report it.

        self._spares.append(asyncio.create_task(or_none()))

    async def _open(self, options: dict[str, Any]) -> FreshContext:
        async with _closed_on_failure(await self._browser.new_context(**options)) as context:
            await context.add_init_script(init_script())
            page = await context.new_page()
            tabs = Tabs(context, self._router)
            await tabs.of(page)
        return FreshContext(context, page, tabs, options, episodes=0)


async def _emptied(used: FreshContext) -> FreshContext:
    async with _closed_on_failure(used.context) as context:
        while others := [each for each in context.pages if each is not used.page]:
            await asyncio.gather(*(each.close() for each in others))
        # The wheel turns where Playwright last put the pointer, which in a new tab is the corner.
        await asyncio.gather(used.page.mouse.move(0, 0), used.page.goto("about:blank"))
        session = (await used.tabs.of(used.page)).session
        await asyncio.gather(
            session.send("Page.resetNavigationHistory"),
            session.send("Storage.clearDataForOrigin", _STORED),
            context.clear_cookies(),
            session.send("Input.dispatchMouseEvent", _POINTER_AWAY),
        )
        used.tabs.take_refusal()
    return replace(used, episodes=used.episodes + 1)


@contextlib.asynccontextmanager
async def _closed_on_failure(context: BrowserContext) -> AsyncIterator[BrowserContext]:
    try:
        yield context
    except BaseException:
        with contextlib.suppress(Exception):  # After a crash there is nothing left to close.
            await asyncio.wait_for(context.close(), SPARE_SECONDS)
        raise
