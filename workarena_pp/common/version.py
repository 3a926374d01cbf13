"""The version and the checksum that say which suite a score belongs to."""

import ast
import hashlib
from functools import cache
from pathlib import Path

SUITE_VERSION = 2
"""Raised whenever instances, pages or verdicts change. Scores of different versions are not comparable."""

_SUITE_SOURCES = (
    "answers",
    "common/calls.py",
    "common/dice.py",
    "common/spreadsheets.py",
    "episodes",
    "knowledge_base",
    "portal",
    "steps",
    "suites",
    "tasks",
    "tools",
)
_SOURCE_SUFFIXES = (".py", ".md", ".html", ".css", ".js", ".csv")


@cache
def suite_checksum() -> str:
    """A hash of the files that decide instances, pages and verdicts, which shows local edits too."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for source in (package / name for name in _SUITE_SOURCES):
        files = {path.relative_to(package).as_posix(): path for path in (source, *source.rglob("*"))}
        for name, path in sorted(files.items()):
            if path.suffix in _SOURCE_SUFFIXES:
                text = path.read_text(encoding="utf-8")
                digest.update(
                    f"{name}\0{_code(ast.parse(text)) if path.suffix == '.py' else text}\0".encode()
                )
    return digest.hexdigest()[:16]


def _code(node: object) -> object:
    """A syntax tree without its docstrings. Unlike `ast.dump`, it is the same in every version of Python."""
    if isinstance(node, list):
        return [
            _code(each) for each in node if not (type(each) is ast.Expr and type(each.value) is ast.Constant)
        ]
    if isinstance(node, ast.AST):
        return [type(node).__name__, *(_code(part) for _, part in ast.iter_fields(node) if part != [])]
    return node
