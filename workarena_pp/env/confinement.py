"""Keeps the agent's browser to the portal and to the task's own files.

Requests to other hosts already end at the portal's server, which is the context's proxy. What a proxy never
sees is checked here: addresses that Chromium opens by itself (file:, chrome:, javascript:…), and uploads.
"""

import functools
import os
import re
from pathlib import Path
from typing import Any

from playwright.async_api import Frame, Page

from workarena_pp.common.calls import PastLimit
from workarena_pp.env.blocking import Overrides
from workarena_pp.env.patience import PATIENCE_MS
from workarena_pp.portal.server import STABLE_ORIGIN

LONGEST_URL = 8_000

_ALLOWED_URL = re.compile(
    rf"about:blank|{re.escape(STABLE_ORIGIN)}(:80)?([/?#].*)?", re.IGNORECASE | re.DOTALL
)


def confined_actions(task: object) -> Overrides:
    return {
        "Page.goto": _goto,
        "Frame.goto": _goto,
        "FileChooser.set_files": functools.partial(_upload, task, "set_files"),
        "Locator.set_input_files": functools.partial(_upload, task, "set_input_files"),
        "ElementHandle.set_input_files": functools.partial(_upload, task, "set_input_files"),
        "Page.set_input_files": functools.partial(_upload_by_selector, task),
        "Frame.set_input_files": functools.partial(_upload_by_selector, task),
    }


def _task_files(task: object, names: object) -> list[Path]:
    """The files that the agent means by `names`, each a plain name within the task's `files_dir`."""
    folder: Path | None = getattr(task, "files_dir", None)
    if folder is None:
        raise PermissionError("This task has no files to upload.")
    available = {path.name: path for path in folder.iterdir() if path.is_file() and not path.is_symlink()}
    chosen = []
    for name in names if isinstance(names, list | tuple) else [names]:
        if not isinstance(name, str | Path) or os.fspath(name) not in available:
            listed = ", ".join(sorted(available)) or "nothing has been saved to Files yet"
            raise PermissionError(f"{name!r} is not one of this task's files: {listed}.")
        chosen.append(available[os.fspath(name)])
    return chosen


async def _goto(frame: Page | Frame, url: object, **options: Any) -> Any:
    if isinstance(url, str) and len(url) > LONGEST_URL:
        raise PastLimit(f"An address may be {LONGEST_URL:,} characters long at most.")
    if not isinstance(url, str) or not _ALLOWED_URL.fullmatch(url.strip()):
        raise PermissionError(
            f"Cannot open {url!r}: this browser only reaches addresses under {STABLE_ORIGIN}/"
        )
    options["timeout"] = PATIENCE_MS
    return await frame.goto(url.strip(), **options)


async def _upload(task: object, method: str, target: object, files: object, **options: Any) -> None:
    await getattr(target, method)(_task_files(task, files), **options)


async def _upload_by_selector(
    task: object, frame: Page | Frame, selector: str, files: object, **options: Any
) -> None:
    await frame.set_input_files(selector, _task_files(task, files), **options)
