"""Which suite a score belongs to."""

import hashlib
from functools import cache
from pathlib import Path

SUITE_VERSION = 2
"""Raised whenever instances, pages or verdicts change. Scores of different versions are not comparable."""

_SUITE_SOURCES = (
    "answers",
    "dice.py",
    "episode.py",
    "grading.py",
    "referee.py",
    "scenario.py",
    "world.py",
    "knowledge_base",
    "portal",
    "tasks",
)
_SOURCE_SUFFIXES = (".py", ".md", ".html", ".css", ".js")


@cache
def suite_checksum() -> str:
    """Of the files that decide instances, pages and verdicts. It shows local edits, which the version cannot."""
    package, digest = Path(__file__).parent, hashlib.sha256()
    for source in (package / name for name in _SUITE_SOURCES):
        files = {path.relative_to(package).as_posix(): path for path in (source, *source.rglob("*"))}
        for name, path in sorted(files.items()):
            if path.suffix in _SOURCE_SUFFIXES:
                digest.update(f"{name}\0{path.read_text(encoding='utf-8')}\0".encode())
    return digest.hexdigest()[:16]
