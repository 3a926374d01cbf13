"""Keeps an open episode's actions on disk, so that it can be resumed."""

import json
import os
from pathlib import Path

from workarena_pp.traces.folder import OPEN
from workarena_pp.traces.format import EpisodeKey


class Journal:
    def __init__(self, folder: Path, key: EpisodeKey) -> None:
        self._file = folder / OPEN / f"{key.name}.jsonl"

    def exists(self) -> bool:
        return self._file.exists()

    def open(self) -> list[str]:
        """Returns the actions so far, and drops a half-written last one, which was never taken."""
        self._file.parent.mkdir(exist_ok=True)
        self._file.touch()
        *lines, _ = self._file.read_bytes().split(b"\n")
        os.truncate(self._file, sum(len(line) + 1 for line in lines))
        try:
            return [str(json.loads(line)) for line in lines]
        except ValueError:
            raise ValueError(f"{self._file} is damaged. Delete it to give that episode up.") from None

    def add(self, action: str) -> None:
        with self._file.open("a", encoding="ascii") as lines:
            lines.write(json.dumps(action) + "\n")
            lines.flush()
            os.fsync(lines.fileno())

    def remove(self) -> None:
        self._file.unlink()
