"""An unmodified BrowserEnv on the browser that we found, for comparisons and tests."""

import contextlib
import os
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from browsergym.core.env import BrowserEnv
from playwright.sync_api import sync_playwright

from workarena_pp.env.browsers import window_size_argument
from workarena_pp.env.discovery import find_browser
from workarena_pp.env.task import context_kwargs, task_class
from workarena_pp.env.upstream import as_global_playwright


@contextlib.contextmanager
def stock_browsergym(headless: bool = True) -> Iterator[None]:
    """Within this block BrowserGym's environment and its chat launch our browser. Close them before it ends.

    The chat takes no executable path, so Playwright is given a browsers folder that leads to ours.
    """
    browser = find_browser(headless).path
    with tempfile.TemporaryDirectory() as folder:
        with mock.patch.dict(os.environ, PLAYWRIGHT_BROWSERS_PATH=folder):
            playwright = sync_playwright().start()
        try:
            _write_launcher(Path(playwright.chromium.executable_path), browser)
            with as_global_playwright(playwright):
                yield
        finally:
            playwright.stop()


def stock_env(task_id: str, **browser_env_arguments: Any) -> BrowserEnv:
    """A plain BrowserEnv that finds the portal where `PortalEnv` does. For use within `stock_browsergym`."""

    def make_task(seed: int, **task_kwargs: Any) -> Any:
        task = task_class(task_id)(seed=seed, **task_kwargs)
        task.stable_address = True
        return task

    return BrowserEnv(make_task, pw_context_kwargs=context_kwargs(), **browser_env_arguments)  # type: ignore[arg-type]


def _write_launcher(path: Path, browser: Path) -> None:
    path.parent.mkdir(parents=True)
    if sys.platform == "win32":
        path.symlink_to(browser)
    else:
        path.write_text(f'#!/bin/sh\nexec {shlex.quote(str(browser))} {window_size_argument()} "$@"\n')
        path.chmod(0o755)
