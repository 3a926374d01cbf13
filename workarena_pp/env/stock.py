"""Lets an unmodified BrowserEnv run on the browser that we found, for comparisons and tests."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import browsergym.core
from playwright.sync_api import sync_playwright

from workarena_pp.env.discovery import find_browser


@contextlib.contextmanager
def stock_browsergym(headless: bool = True) -> Iterator[None]:
    """Within this block BrowserGym's environment and its chat launch our browser. Close them before it ends.

    The chat takes no executable path, so Playwright is given a browsers folder that holds a link to ours.
    """
    browser = find_browser(headless).path
    with tempfile.TemporaryDirectory() as folder:
        with mock.patch.dict(os.environ, PLAYWRIGHT_BROWSERS_PATH=folder):
            playwright = sync_playwright().start()
        try:
            link = Path(playwright.chromium.executable_path)
            link.parent.mkdir(parents=True)
            link.symlink_to(browser)
            with mock.patch.object(browsergym.core, "_PLAYWRIGHT", playwright):
                yield
        finally:
            playwright.stop()
