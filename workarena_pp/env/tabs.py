"""The tabs of an episode, and waiting until they have come to rest."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from typing import Any

from playwright.async_api import BrowserContext, Page
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from workarena_pp.common.calls import PastLimit
from workarena_pp.common.errors import InfrastructureError
from workarena_pp.env.blocking import unwrap
from workarena_pp.env.devtools import Json, ProtocolError, Session, SessionRouter, TabClosedError
from workarena_pp.env.driver import PATIENCE_SECONDS, T, driver
from workarena_pp.env.frames import Frames
from workarena_pp.env.page_tools import TOOLS, init_script, tool_call

MOST_TABS = 20
TOO_MANY_TABS = f"{MOST_TABS} tabs may be open at most."

_POLL_SECONDS = 0.002
_LOADING_POLL_SECONDS = 0.05
_POPUP_SECONDS = 10.0


class Tab:
    """A page with a DevTools session of its own, which follows its loading, its frames and its popups."""

    session: Session

    def __init__(self, page: Page) -> None:
        self.page = page
        self.popups_requested = 0
        self.navigations = 0
        self._loading_frames: set[str] = set()
        self._loaded = asyncio.Event()
        self._frames: Frames | None = None

    async def attach(self, router: SessionRouter) -> None:
        probe = await self.page.context.new_cdp_session(self.page)
        target = await probe.send("Target.getTargetInfo")
        self.session = await router.attach(target["targetInfo"]["targetId"], self._on_event)
        await asyncio.gather(self.session.send("Page.enable"), probe.detach())

    async def mark(self, tags_to_mark: str, *, with_dom: bool) -> tuple[Frames, Json | None]:
        """Marks the elements with bids, and returns the frames and the reply of `mark` in scripts/observe.js."""
        if frames := self._frames:
            return frames, await self.call("mark", tags_to_mark, with_dom, frames.known_editions)
        frames, marked = await asyncio.gather(
            self._fetch_frames(), self.call("mark", tags_to_mark, with_dom, [])
        )
        return frames, marked

    async def _fetch_frames(self) -> Frames:
        """Asks for the frames, and keeps them until one comes or goes."""
        navigations = self.navigations
        frames = await Frames.of(self.session)
        self._frames = frames if navigations == self.navigations else None
        return frames

    async def call(self, tool: str, *arguments: object) -> Any:
        """Call one of the page tools in the top document."""
        reply = await self._evaluate(f"window.{TOOLS} ? {tool_call(tool, *arguments)} : 'no tools'")
        if reply == "no tools":  # A tab's first, empty document can be older than the init script.
            reply = await self._evaluate(f"window.{TOOLS} || {init_script()} {tool_call(tool, *arguments)}")
        return reply

    async def call_at_rest(self, tool: str, *arguments: object) -> Any:
        """Call a page tool once the tab is idle, with no extra round trip if it already is."""
        while self._loading_frames or (reply := await self.call("ifIdle", tool, *arguments)) == "busy":
            await self.settle()
        return reply

    async def settle(self, frames: int = 0) -> None:
        """Wait for `frames` renderings, then until nothing is loading and the portal says it is idle."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        quiet_since: int | None = None
        while time.monotonic() < deadline:
            try:
                idle = await self.call("settle", frames)
                frames = 0
                if self._loading_frames:
                    quiet_since = None
                elif idle:
                    return
                elif quiet_since == self.navigations:
                    # A page cannot tell that its leaving came to nothing: a download, a form sent to a new tab.
                    await self.call("stay")
                else:
                    quiet_since = self.navigations
            except TabClosedError:
                # Playwright hears of it by another way, and until then counts the page among the open ones.
                if self.page.is_closed():
                    return
            except ProtocolError:
                pass  # The document was replaced while we waited in it.
            await self._pause()
        raise InfrastructureError(f"{self.page.url} did not finish loading.")

    async def go_through_history(self, offset: int) -> None:
        """Playwright's back and forward wait for the top frame, and so time out if only the iframe moves."""
        history = await self.session.send("Page.getNavigationHistory")
        index = history["currentIndex"] + offset
        if 0 <= index < len(history["entries"]):
            await self.session.send(
                "Page.navigateToHistoryEntry", {"entryId": history["entries"][index]["id"]}
            )
            await self.settle(frames=1)

    async def _pause(self) -> None:
        """Waits until no frame is loading, or for a moment if none is."""
        if not self._loading_frames:
            return await asyncio.sleep(_POLL_SECONDS)
        self._loaded.clear()
        with contextlib.suppress(asyncio.TimeoutError):  # A tab that is closed meanwhile never says so.
            await asyncio.wait_for(self._loaded.wait(), _LOADING_POLL_SECONDS)

    async def _evaluate(self, expression: str) -> Any:
        reply = await self.session.send(
            "Runtime.evaluate",
            {"expression": expression, "awaitPromise": True, "returnByValue": True, "userGesture": True},
        )
        if "exceptionDetails" in reply:
            raise ProtocolError(reply["result"].get("description", "The script failed."))
        return reply["result"].get("value")

    def _on_event(self, name: str, event: Json) -> None:
        if name in ("Page.frameAttached", "Page.frameDetached") or (
            name == "Page.frameNavigated" and "parentId" not in event["frame"]
        ):
            self._frames = None
            self.navigations += 1
        if name == "Page.frameStartedLoading":
            self._loading_frames.add(event["frameId"])
            self.navigations += 1
        elif name in ("Page.frameStoppedLoading", "Page.frameDetached"):
            self._loading_frames.discard(event["frameId"])
            if not self._loading_frames:
                self._loaded.set()
        elif name == "Page.windowOpen" or (
            name == "Page.frameRequestedNavigation" and event["disposition"] in ("newTab", "newWindow")
        ):
            self.popups_requested += 1


class Tabs:
    """All the tabs of one browser context."""

    def __init__(self, context: BrowserContext, router: SessionRouter) -> None:
        self._context = context
        self._router = router
        self._tabs: dict[Page, Tab] = {}
        self._pages_opened = 0
        self._refused = False
        context.on("page", self._count_page)

    async def open(self) -> Page:
        self.check_count(more=1)
        return await self._context.new_page()

    def check_count(self, more: int = 0) -> None:
        """Raises `PastLimit` if the open tabs, those on their way and `more` others would be too many."""
        coming = sum(tab.popups_requested for tab in self._tabs.values()) - self._pages_opened
        if len(self._context.pages) + max(0, coming) + more > MOST_TABS:
            raise PastLimit(TOO_MANY_TABS)

    def take_refusal(self) -> bool:
        """Whether a tab was closed for being one too many, since this was last asked."""
        refused, self._refused = self._refused, False
        return refused

    async def of(self, page: Page) -> Tab:
        if page not in self._tabs:
            tab = Tab(page)
            await tab.attach(self._router)
            self._tabs[page] = tab
        return self._tabs[page]

    def run(self, page: object, work: Callable[..., Awaitable[T]], *arguments: object) -> T:
        """From another thread, calls `work` with the tab of a blocking page."""

        async def in_tab() -> T:
            return await work(await self.of(unwrap(page)), *arguments)

        return driver().run(in_tab())

    async def settle(self, frames: int) -> list[Page]:
        """Wait for every tab, and for those they opened. Returns the pages, the one used last at the end."""
        if not self._context.pages:
            await self._context.new_page()
        for page in self._context.pages[MOST_TABS:]:
            self._refused = True
            await page.close()
        for page in self._context.pages[:MOST_TABS]:
            await (await self.of(page)).settle(frames)
        await self._wait_for_popups()
        if any(page not in self._tabs for page in self._context.pages):
            return await self.settle(frames)
        self._tabs = {page: self._tabs[page] for page in self._context.pages}
        if len(self._tabs) == 1:
            return list(self._tabs)
        last_used = {page: await tab.call("lastUsed") for page, tab in self._tabs.items()}
        return sorted(last_used, key=last_used.__getitem__)

    async def _wait_for_popups(self) -> None:
        expected = sum(tab.popups_requested for tab in self._tabs.values())
        with contextlib.suppress(PlaywrightTimeoutError):  # A request may lead to no tab, as with a download.
            while self._pages_opened < expected:
                await self._context.wait_for_event("page", timeout=1000 * _POPUP_SECONDS)
        self._pages_opened = 0
        for tab in self._tabs.values():
            tab.popups_requested = 0

    def _count_page(self, page: Page) -> None:
        self._pages_opened += 1
