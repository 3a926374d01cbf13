"""A fresh browser context for each episode, opened ahead of time where that is possible."""

import asyncio
import contextlib
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Browser, BrowserContext, Page

from workarena_pp.env.devtools import Switchboard
from workarena_pp.env.page_tools import init_script
from workarena_pp.env.tabs import Tabs

SPARE_SECONDS = 20.0
"""A page whose renderer dies while it opens may never report back. A reset then opens another."""


@dataclass(frozen=True)
class FreshContext:
    context: BrowserContext
    page: Page
    tabs: Tabs


class Contexts:
    """Opens a browser's contexts. Starting a renderer is a third of a reset, so one unused context waits."""

    def __init__(self, browser: Browser, switchboard: Switchboard) -> None:
        self._browser = browser
        self._switchboard = switchboard
        self._spare: tuple[dict[str, Any], asyncio.Task[FreshContext | None]] | None = None

    async def open(self, options: dict[str, Any]) -> FreshContext:
        spare, self._spare = self._spare, None
        if spare and (fresh := await spare[1]):
            with contextlib.suppress(Exception):  # Its renderer may have died while it waited.
                if spare[0] == options:
                    await fresh.tabs.settle(frames=0)
                    return fresh
            await fresh.context.close()
        return await self._open(options)

    async def prepare_spare(self, options: dict[str, Any]) -> None:
        if self._spare is None:
            self._spare = options, asyncio.create_task(self._try_to_open(options))

    async def _try_to_open(self, options: dict[str, Any]) -> FreshContext | None:
        try:
            return await asyncio.wait_for(self._open(options), SPARE_SECONDS)
        except Exception:
            return None  # Whoever needs the context will meet the same failure, and can report it.

    async def _open(self, options: dict[str, Any]) -> FreshContext:
        context = await self._browser.new_context(**options)
        try:
            tabs = Tabs(context, self._switchboard)
            await context.add_init_script(init_script())
            page = await context.new_page()
            await tabs.of(page)
        except BaseException:
            with contextlib.suppress(Exception):  # After a crash there is nothing left to close.
                await asyncio.wait_for(context.close(), SPARE_SECONDS)
            raise
        return FreshContext(context, page, tabs)
