"""Where a command may write a file of its own, and how it puts one there."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from itertools import permutations
from pathlib import Path

from workarena_pp.traces.folder import DRAFT, LOCK, MANIFEST, RESULTS, SPENT, TRACES, Run

OWN_FILES = (MANIFEST, RESULTS, SPENT, TRACES, LOCK, DRAFT)


def check_destinations(paths: Sequence[Path], runs: Sequence[Run] = ()) -> None:
    """Refuses a path that belongs to any run, and two that lead to one place. `runs` are being read."""
    for path in paths:
        if owner := _owner(path, runs):
            raise ValueError(
                f"{path} belongs to the run in {owner}, and is never written over. Choose another name."
            )
    for first, second in permutations(paths, 2):
        if _real(first).is_relative_to(_real(second)):
            raise ValueError(
                f"{first} and {second} cannot both be written. Give each option a file of its own."
            )


def holds_data(path: Path) -> bool:
    """Tells whether writing a file at `path` would lose something, and refuses a folder."""
    if _real(path).is_dir():
        raise ValueError(f"{path} is a folder. Name a file.")
    return _real(path).is_file() and _real(path).stat().st_size > 0


@contextlib.contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yields where to write a file or a folder, which takes the place of `path` once the block has succeeded."""
    target = _real(path)
    is_stream = path.exists() and not (path.is_file() or path.is_dir())  # Such as /dev/stdout.
    if not is_stream:
        target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=None if is_stream else target.parent) as scratch:
        draft = Path(scratch, "draft")
        yield draft
        if is_stream:
            with draft.open("rb") as source, path.open("wb") as stream:
                shutil.copyfileobj(source, stream)
            return
        if target.exists():
            shutil.copymode(target, draft)
        if target.is_dir():
            target.rename(Path(scratch, "replaced"))
        # A rename leaves any other hard link to the old file as it was.
        draft.replace(target)


def _owner(path: Path, runs: Sequence[Run]) -> Path | None:
    # A run's own files may be links that lead out of its folder, so the path is also read as it was typed.
    for spelling in (Path(os.path.abspath(path)), _real(path)):
        for part in (spelling, *spelling.parents):
            if part.name.lower() in OWN_FILES and _is_run(part.parent):
                return part.parent
    for run in runs:
        if any(_real(path).is_relative_to(_real(run.path / name)) for name in OWN_FILES):
            return run.path
    return None


def _is_run(folder: Path) -> bool:
    """Tells whether the folder holds a run, even a damaged one."""
    return sum((folder / name).exists() for name in (MANIFEST, RESULTS, TRACES, LOCK)) > 1 or (
        (folder / MANIFEST).is_file() and b'"suite_checksum"' in (folder / MANIFEST).read_bytes()
    )


def _real(path: Path) -> Path:
    """Follows links. `Path.resolve` would raise RuntimeError on a loop of them."""
    return Path(os.path.realpath(path))
