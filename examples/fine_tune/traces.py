"""A study's oracle traces: the rows to train on, and the steps to score."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from design import Episodes, Study

Row = dict[str, Any]


class Traces:
    def __init__(self, study: Study, out: Path, jobs: int) -> None:
        self._study, self._out, self._jobs = study, out, jobs

    def training_rows(self) -> dict[str, Path]:
        """The file of each tuned model. All have the same number of rows, from their lowest seeds."""
        kind = "episodes" if self._study.by_tools else "steps"
        exports = {
            name: read(self._export(name, model.traces, "--format", "trl", "--rows", kind))
            for name, model in self._study.models.items()
            if model.traces
        }
        count = min(len(rows[: self._study.most_rows]) for rows in exports.values())
        for name, rows in exports.items():
            rows.sort(key=lambda row: (row["source"]["seed"], row["source"]["task"]))
            self._rows_of(name).parent.mkdir(exist_ok=True)
            self._rows_of(name).write_text(as_lines(rows[:count]), encoding="utf-8")
        return {name: self._rows_of(name) for name in exports}

    def sources_of(self, model: str) -> list[Row]:
        return [row["source"] for row in read(self._rows_of(model))]

    def test_steps(self, test: str, episodes: Episodes) -> list[Row]:
        """The oracle's steps in a test's episodes, each as a request with its `source`."""
        sources = self._out / "oracle" / f"{test}-sources.jsonl"
        held_out = ("--include-curriculum", "--include-held-out")
        rows = read(self._export(test, episodes, "--format", "openai", "--sources", sources, *held_out))
        return [row | {"source": source} for row, source in zip(rows, read(sources), strict=True)]

    def _rows_of(self, model: str) -> Path:
        return self._out / model / "train.jsonl"

    def _export(self, name: str, episodes: Episodes, *arguments: object) -> Path:
        folder = self._out / "oracle" / name
        if not (file := folder.with_suffix(".jsonl")).exists():
            run(episodes, folder, "--agent", "oracle", "--jobs", self._jobs)
            _workarena(
                "export", folder, "--out", file, "--overwrite", *self._study.prompt_options, *arguments
            )
        return file


def run(episodes: Episodes, folder: Path, *arguments: object) -> None:
    for chosen in episodes:
        _workarena("run", *chosen, "--no-screenshots", "--out", folder, *arguments)


def read(file: Path) -> list[Row]:
    """The rows of a JSONL file, without a last one that was cut short."""
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.endswith("\n")]


def as_lines(rows: Iterable[Row]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


def _workarena(*arguments: object) -> None:
    # The model's server is our own, so it is not sent the user's key.
    command = [sys.executable, "-m", "workarena_pp", *map(str, arguments)]
    if status := subprocess.call(command, env=os.environ | {"OPENAI_API_KEY": ""}):
        raise SystemExit(status)
