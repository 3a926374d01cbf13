"""What this installation would write in a new run's manifest."""

import contextlib
import platform
from datetime import datetime, timezone
from importlib import metadata

from workarena_pp.common.version import SUITE_VERSION, suite_checksum
from workarena_pp.traces.format import Manifest, RunSettings

PACKAGES = ("workarena-pp", "browsergym-core", "playwright", "gymnasium", "numpy", "openai")


def package_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in PACKAGES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def new_manifest(settings: RunSettings, browser: str = "") -> Manifest:
    return Manifest(
        created=datetime.now(timezone.utc),
        suite_version=SUITE_VERSION,
        suite_checksum=suite_checksum(),
        packages=package_versions(),
        browser=browser,
        settings=settings,
    )
