"""`python -m workarena_pp.env.install`: make sure that there is a browser to run episodes in."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.env.browsers import browser_version
from workarena_pp.env.discovery import SETTING, find_browser

Command = list[str]

_RUN_PLAYWRIGHT = [sys.executable, "-m", "playwright"]


def install(headless: bool = True) -> bool:
    """Whether a browser starts in the end. Does nothing if one already does."""
    if _report_browser(headless):
        return True
    if os.environ.get(SETTING):
        return False  # Whatever we installed, the setting would still win.

    print("Downloading Playwright's Chromium.", flush=True)
    if _run([*_RUN_PLAYWRIGHT, "install", "chromium"]):
        if _report_browser(headless):
            return True
        # The download needs system libraries, which a minimal Linux lacks.
        plans = [[[*_RUN_PLAYWRIGHT, "install-deps", "chromium"]]]
    else:
        plans = _package_manager_plans(headless)

    as_root = _root_prefix()
    if as_root is not None:
        for plan in plans:
            if all(_run([*as_root, *command]) for command in plan) and _report_browser(headless):
                return True

    print("\nNo browser could be installed.", file=sys.stderr)
    if plans:
        commands = " && ".join(shlex.join(["sudo", *command]) for command in plans[-1])
        print(f"Run this, then try again:\n\n    {commands}\n", file=sys.stderr)
    print(f"Any Chromium or Google Chrome will do: set {SETTING} to its path.", file=sys.stderr)
    return False


def _report_browser(headless: bool) -> bool:
    try:
        found = find_browser(headless)
        # Started without a window even so, since there may be no display during set-up.
        version = browser_version(executable_path=found.path)
    except InfrastructureError as error:
        print(str(error).partition(" Install one with")[0], file=sys.stderr)
        return False
    print(f"Browser: Chromium {version} at {found.path} ({found.source})")
    return True


def _package_manager_plans(headless: bool) -> list[list[Command]]:
    """Ways to install Chromium and fonts with this system's package manager, the best first."""
    if shutil.which("apt-get"):
        apt_install = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y"]
        fonts = ["fonts-liberation", "fonts-dejavu-core"]
        return [
            [["apt-get", "update"], [*apt_install, "--no-install-recommends", package, *fonts]]
            for package in (["chromium-headless-shell"] if headless else []) + ["chromium"]
        ]
    commands = (
        "dnf install -y chromium liberation-sans-fonts dejavu-sans-fonts",
        "zypper --non-interactive install chromium liberation-fonts dejavu-fonts",
        "pacman -S --needed --noconfirm chromium ttf-liberation ttf-dejavu",
    )
    return [[command] for command in map(str.split, commands) if shutil.which(command[0])]


def _root_prefix() -> Command | None:
    """What to put before a command to run it as root without asking anything, if that is allowed."""
    if sys.platform != "win32" and os.geteuid() == 0:
        return []
    if shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0:
        return ["sudo", "-n"]
    return None


def _run(command: Command) -> bool:
    print(f"$ {shlex.join(command)}", flush=True)
    return subprocess.run(command, stdin=subprocess.DEVNULL).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description="Install a browser for workarena_pp, unless one is found.")
    parser.add_argument("--headed", action="store_true", help="one that can also open a window")
    sys.exit(0 if install(headless=not parser.parse_args().headed) else 1)


if __name__ == "__main__":
    main()
