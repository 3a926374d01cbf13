"""Finding a Chromium to run."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.env.driver import driver

SETTING = "WORKARENA_PP_BROWSER"
INSTALL_COMMAND = f"{sys.executable} -m workarena_pp.env.install"

_HEADLESS_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
_FULL_BROWSERS = ("chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome")


@dataclass(frozen=True)
class FoundBrowser:
    path: Path
    source: Literal["executable_path", "setting", "playwright", "system"]


def find_browser(headless: bool = True, executable_path: str | Path | None = None) -> FoundBrowser:
    """The first of: `executable_path`, $WORKARENA_PP_BROWSER, Playwright's Chromium, the system's."""
    if executable_path:
        return FoundBrowser(_chosen(str(executable_path), "executable_path"), "executable_path")
    if setting := os.environ.get(SETTING):
        return FoundBrowser(_chosen(setting, SETTING), "setting")
    if (path := _playwright_browser()).is_file():
        return FoundBrowser(path, "playwright")
    for candidate in _system_candidates(headless):
        if found := shutil.which(candidate):
            return FoundBrowser(Path(found), "system")
    wanted = "Chromium" if headless else "Chromium that can open a window"
    raise InfrastructureError(
        f"No {wanted} was found. Install one with `{INSTALL_COMMAND}{'' if headless else ' --headed'}`, "
        f"or set {SETTING} to the path of one."
    )


def _chosen(command: str, origin: str) -> Path:
    found = shutil.which(os.path.expanduser(command))
    if found is None:
        raise InfrastructureError(
            f"{origin} is {command!r}, which is not an executable file. Point it at a Chromium, or unset it."
        )
    return Path(found).absolute()


def _playwright_browser() -> Path:
    return Path(driver().run(driver().playwright()).chromium.executable_path)


def _system_candidates(headless: bool) -> list[str]:
    # The headless shell starts pages about twice as fast as the full browser.
    candidates = [*(_HEADLESS_SHELLS if headless else ()), *_FULL_BROWSERS]
    if sys.platform == "darwin":
        candidates += [
            f"{folder}/{name}.app/Contents/MacOS/{name}"
            for name in ("Chromium", "Google Chrome", "Microsoft Edge")
            for folder in ("/Applications", Path.home() / "Applications")
        ]
    if sys.platform == "win32":
        candidates += [
            str(Path(os.environ[folder], vendor, "Application", program))
            for vendor, program in (
                ("Chromium", "chrome.exe"),
                ("Google/Chrome", "chrome.exe"),
                ("Microsoft/Edge", "msedge.exe"),
            )
            for folder in ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")
            if folder in os.environ
        ]
    return candidates
