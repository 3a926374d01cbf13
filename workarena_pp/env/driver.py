"""One Playwright driver per process, on an event loop in a thread of its own.

Playwright's sync API belongs to the thread that started it and refuses to run under an event loop. Its
async API on a private loop serves any caller, and leaves BrowserGym's global Playwright to other benchmarks.
"""

import asyncio
import atexit
import concurrent.futures
import contextlib
import os
import threading
from collections.abc import Coroutine, Iterator
from typing import Any, TypeVar

from browsergym.core.constants import BROWSERGYM_ID_ATTRIBUTE
from playwright.async_api import Playwright, async_playwright

from workarena_pp.common.errors import InfrastructureError

T = TypeVar("T")

PATIENCE_SECONDS = 60.0
"""How long a busy machine may take over something that normally takes milliseconds."""

_NODE_OPTIONS = (
    # Node grows its heap in proportion to its limit.
    "--max-old-space-size=512",
    "--max-semi-space-size=4",
    # When we are killed in the middle of a call, its answer would end in a stack trace on the terminal.
    "--import=data:text/javascript,process.stdout.on('error',()=>process.exit())",
    # Playwright 1.44 leaves a promise unheeded when a page is closed while it opens, which would end the driver.
    "--unhandled-rejections=none",
)


@contextlib.contextmanager
def _node_options() -> Iterator[None]:
    """Playwright takes no options for Node but this variable. The user's own come last, and so prevail."""
    theirs = os.environ.get("NODE_OPTIONS")
    os.environ["NODE_OPTIONS"] = " ".join([*_NODE_OPTIONS, theirs or ""])
    try:
        yield
    finally:
        if theirs is None:
            del os.environ["NODE_OPTIONS"]
        else:
            os.environ["NODE_OPTIONS"] = theirs


class Driver:
    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self.handlers = concurrent.futures.ThreadPoolExecutor(1, "workarena-pp-handlers")
        self._thread = threading.Thread(target=self.loop.run_forever, name="workarena-pp-driver", daemon=True)
        self._thread.start()
        self._playwright: Playwright | None = None
        self._starting = asyncio.Lock()

    def run(self, work: Coroutine[Any, Any, T], *, may_wait_forever: bool = False) -> T:
        """Run `work` on the driver's loop and wait for its result."""
        if threading.current_thread() is self._thread:
            work.close()
            raise RuntimeError("A Playwright predicate cannot itself wait for the browser.")
        future = asyncio.run_coroutine_threadsafe(work, self.loop)
        # Twice the patience, so that a Playwright call that ran out of it gets to say which it was.
        limit = None if may_wait_forever else 2 * PATIENCE_SECONDS
        try:
            return future.result(limit)
        except concurrent.futures.TimeoutError:
            raise InfrastructureError("The browser stopped responding.") from None
        finally:
            future.cancel()

    async def playwright(self) -> Playwright:
        async with self._starting:
            if self._playwright is None:
                with _node_options():
                    self._playwright = await async_playwright().start()
                self._playwright.selectors.set_test_id_attribute(BROWSERGYM_ID_ATTRIBUTE)
            return self._playwright

    async def is_alive(self) -> bool:
        """Whether the driver process answers. Playwright has no ping, so ask it for something cheap."""
        try:
            await (await (await self.playwright()).request.new_context()).dispose()
        except Exception:
            return False
        return True

    async def stop_playwright(self) -> None:
        """End the driver process and its browsers. The next `playwright()` starts another."""
        playwright, self._playwright = self._playwright, None
        if playwright is not None:
            with contextlib.suppress(Exception):  # It may be dead already.
                await asyncio.wait_for(playwright.stop(), 10)


_drivers: dict[int, Driver] = {}
_drivers_lock = threading.Lock()


def driver() -> Driver:
    """This process's driver. A forked child gets its own, since threads do not survive a fork."""
    with _drivers_lock:
        if os.getpid() not in _drivers:
            _drivers[os.getpid()] = Driver()
        return _drivers[os.getpid()]


@atexit.register
def _stop() -> None:
    # After a kill this never runs: the driver process then sees its input close and ends the browsers.
    if running := _drivers.get(os.getpid()):
        running.run(running.stop_playwright())
