"""One warm browser per launch configuration, shared by every environment of the process."""

import asyncio
import contextlib
import json
import sys
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Browser
from playwright.async_api import Error as PlaywrightError

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.env.contexts import Contexts
from workarena_pp.env.devtools import SessionRouter
from workarena_pp.env.discovery import INSTALL_COMMAND, find_browser
from workarena_pp.env.driver import PATIENCE_SECONDS, Driver, driver

DEFAULT_VIEWPORT = {"width": 1280, "height": 720}

_ARGUMENTS = (
    # Screenshots show scrollbars, as BrowserGym's do.
    "--disable-features=OverlayScrollbars,ExtendedOverlayScrollbars",
    # An animated scroll would still be under way when the page is observed.
    "--disable-smooth-scrolling",
    # The portal has no WebGL, and emulating a GPU costs memory.
    "--disable-gpu",
    "--disable-software-rasterizer",
    # A new tab joins its context's renderer, which is warm. Contexts never share one, whatever the limit.
    "--renderer-process-limit=1",
    # Playwright asks for this too, by a name that Chromium has dropped.
    "--enable-features=NetworkServiceInProcess,NetworkServiceInProcess2",
)
_UNWATCHED = (
    # A frame is drawn when it is asked for, and not at the next sixtieth of a second.
    "--disable-frame-rate-limit",
    # One process less for each frame and screenshot to cross.
    *["--in-process-gpu"] * (sys.platform == "linux"),
)


@dataclass(frozen=True)
class WarmBrowser:
    browser: Browser
    router: SessionRouter
    contexts: Contexts

    async def responds(self) -> bool:
        try:
            await asyncio.wait_for(self.router.carrier.send("Browser.getVersion"), PATIENCE_SECONDS)
        except Exception:
            return False
        return True


class _Pool:
    def __init__(self) -> None:
        self._browsers: dict[str, WarmBrowser] = {}
        self._launching = asyncio.Lock()

    async def get(self, options: dict[str, Any]) -> WarmBrowser:
        key = json.dumps(options, sort_keys=True, default=str)
        async with self._launching:
            if key in self._browsers and not await self._browsers[key].responds():
                await self._discard(key)
            if key not in self._browsers:
                self._browsers[key] = await _launch(options)
            return self._browsers[key]

    async def _discard(self, key: str) -> None:
        warm = self._browsers.pop(key)
        warm.router.disconnect()
        with contextlib.suppress(Exception):
            await warm.browser.close()


_pools: weakref.WeakKeyDictionary[Driver, _Pool] = weakref.WeakKeyDictionary()


def window_size_argument(viewport: Mapping[str, int] = DEFAULT_VIEWPORT) -> str:
    """Sizes the window as the viewport, since BrowserGym's screenshot shrinks the page to the window's size."""
    return f"--window-size={viewport['width']},{viewport['height']}"


def warm_browser(
    headless: bool = True,
    slow_mo: float = 0,
    viewport: Mapping[str, int] = DEFAULT_VIEWPORT,
    **launch_options: Any,
) -> WarmBrowser:
    """The running browser with these Playwright launch options, started or replaced if need be."""
    args = [
        *_ARGUMENTS,
        *_UNWATCHED * headless,
        window_size_argument(viewport),
        *launch_options.get("args", ()),
    ]
    options = _with_defaults({**launch_options, "headless": headless, "slow_mo": slow_mo, "args": args})
    return driver().run(_pools.setdefault(driver(), _Pool()).get(options), may_wait_forever=True)


def browser_version(headless: bool = True, **launch_options: Any) -> str:
    """The version of the browser that episodes run in, such as "125.0.6422.26". Starts it if need be."""
    return warm_browser(headless, **launch_options).browser.version


def _with_defaults(options: Mapping[str, Any]) -> dict[str, Any]:
    merged = {
        # Ctrl-C is for Python to act on: in a notebook it only interrupts a cell.
        "handle_sigint": False,
        "ignore_default_args": ["--hide-scrollbars"],
        **options,
    }
    if not options.get("channel"):
        merged["executable_path"] = find_browser(options["headless"], options.get("executable_path")).path
    if sys.platform == "win32":
        # There Playwright lets a context have a proxy only if the browser has one, which is never used.
        merged.setdefault("proxy", {"server": "http://per-context"})
    return merged


async def _launch(options: dict[str, Any]) -> WarmBrowser:
    if not await driver().is_alive():
        await driver().stop_playwright()
    try:
        browser = await (await driver().playwright()).chromium.launch(**options)
        router = SessionRouter(await browser.new_browser_cdp_session())
    except PlaywrightError as error:
        raise InfrastructureError(
            f"The browser {options.get('executable_path') or options['channel']} did not start. "
            f"`{INSTALL_COMMAND}` checks the set-up.\n{error}"
        ) from error
    browser.on("disconnected", lambda _: router.disconnect())
    return WarmBrowser(browser, router, Contexts(browser, router))
