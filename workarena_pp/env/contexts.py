"""A clean browser context for each episode, made ready ahead of time where that is possible.

A new context needs a new renderer process, which is slow to start and slow at its first pages. So a context in which
only the portal's own scripts and plain input have run is emptied and used again.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Collection
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Browser, BrowserContext, Page

from workarena_pp.env.devtools import Switchboard
from workarena_pp.env.page_tools import init_script
from workarena_pp.env.tabs import Tabs
from workarena_pp.portal.server import STABLE_ORIGIN

SPARE_SECONDS = 20.0
"""A page whose renderer dies while it opens may never report back. A reset then opens another."""
MOST_SPARES = 2
"""Two, so that a reset finds one ready while the context that it has just given back is emptied."""
MOST_EPISODES = 20
"""In one context, since a renderer's memory grows with use."""

_STORED = {"origin": STABLE_ORIGIN, "storageTypes": "local_storage"}
_HARMLESS = {
    "BrowserContext": "pages new_page cookies add_cookies set_default_timeout",
    "Page": "url title context mouse keyboard is_closed close bring_to_front goto go_back go_forward reload "
    "wait_for_timeout get_by_test_id",
    "FrameLocator": "get_by_test_id",
    "Locator": "page count frame_locator click dblclick hover check uncheck fill clear focus press type select_option",
    "Mouse": "click dblclick move down up wheel",
    "Keyboard": "press type insert_text",
}
_LEAVE_NOTHING = {f"{owner}.{name}" for owner, names in _HARMLESS.items() for name in names.split()}
"""These run no script and add no listener or route. What they change goes with the tabs, cookies and storage."""


def leave_nothing_behind(used: Collection[str]) -> bool:
    """Whether a context can be emptied after these parts of Playwright, such as "Page.goto", were used on it."""
    return _LEAVE_NOTHING.issuperset(used)


@dataclass(frozen=True)
class FreshContext:
    """A context with one new tab, and nothing stored."""

    context: BrowserContext
    page: Page
    tabs: Tabs
    options: dict[str, Any]
    episodes: int
    """How many have run in it before."""


class Contexts:
    """Opens a browser's contexts, and keeps spare ones."""

    def __init__(self, browser: Browser, switchboard: Switchboard) -> None:
        self._browser = browser
        self._switchboard = switchboard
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
        if is_wanted := len(self._spares) < MOST_SPARES and used.episodes + 1 < MOST_EPISODES:
            used.tabs.stop_counting()
            self._keep(self._with_one_new_tab(used.context, used.options, used.episodes + 1))
        return is_wanted

    def _keep(self, coming: Awaitable[FreshContext]) -> None:
        async def or_none() -> FreshContext | None:
            try:
                return await asyncio.wait_for(coming, SPARE_SECONDS)
            except Exception:
                return None  # Whoever needs a context will meet the same failure, and can report it.

        self._spares.append(asyncio.create_task(or_none()))

    async def _open(self, options: dict[str, Any]) -> FreshContext:
        return await self._with_one_new_tab(await self._browser.new_context(**options), options, episodes=0)

    async def _with_one_new_tab(
        self, context: BrowserContext, options: dict[str, Any], episodes: int
    ) -> FreshContext:
        try:
            await (context.clear_cookies() if episodes else context.add_init_script(init_script()))
            # The renderer ends with its last tab, so the new one comes first.
            page = await context.new_page()
            while old := [each for each in context.pages if each is not page]:
                await asyncio.gather(*(each.close() for each in old))
            tabs = Tabs(context, self._switchboard)
            tab = await tabs.of(page)
            if episodes:
                await tab.session.send("Storage.clearDataForOrigin", _STORED)
        except BaseException:
            with contextlib.suppress(Exception):  # After a crash there is nothing left to close.
                await asyncio.wait_for(context.close(), SPARE_SECONDS)
            raise
        return FreshContext(context, page, tabs, options, episodes)
