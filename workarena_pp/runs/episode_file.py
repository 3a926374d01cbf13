"""Reads a list of episodes: JSONL, or CSV however a spreadsheet saved it."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from workarena_pp.common.spreadsheets import decode, read_rows
from workarena_pp.suites.registry import find_task

TASK_HEADINGS = ("task", "taskid", "taskname")
SEED_HEADINGS = ("seed", "taskseed")
MAX_BYTES = 100_000_000

# Digits, perhaps in groups of three, perhaps with a fraction of zeros. Three zeros would be a group.
_WHOLE_NUMBER = re.compile(
    r"(?P<whole>[0-9]+|[1-9][0-9]{0,2}(?P<mark>[,.' ’])[0-9]{3}((?P=mark)[0-9]{3})*)([.,]00?)?"
)
_ONE_GROUP = re.compile(r"[0-9]{1,3}[.,]000")

Row = tuple[int, object, object]
"""Line number, task and seed."""


def read_episode_file(path: Path) -> list[tuple[str, int]]:
    """Returns (task id, seed) pairs. Raises ValueError, naming the line, for whatever is not plainly one."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"A list of episodes may have at most {MAX_BYTES // 10**6} MB.")
        text = decode(content)
        rows = _json_rows(text) if text.lstrip().startswith("{") else _csv_rows(content)
        pairs = [_pair(*row) for row in rows]
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    if not pairs:
        raise ValueError(f"{path} lists no episodes.")
    return pairs


def _json_rows(text: str) -> Iterator[Row]:
    for number, line in enumerate(re.split("\r\n?|\n", text), 1):
        if line.strip():
            try:
                fields = json.loads(line)
                task, seed = _columns(list(fields.keys())) or (None, None)
            except (json.JSONDecodeError, AttributeError):
                task = seed = None
            if task is None or seed is None:
                raise ValueError(f'Line {number} should look like {{"task": "L1-open-module", "seed": 0}}.')
            values = list(fields.values())
            yield number, values[task], values[seed]


def _csv_rows(content: bytes) -> Iterator[Row]:
    rows = iter(read_rows(content, is_header=_columns))
    # Titles may come before the headings.
    headings = next((row.cells for row in rows if _columns(row.cells)), ())
    if not (columns := _columns(headings)):
        raise ValueError('No line has the headings "task" and "seed".')
    task, seed = columns
    for row in rows:
        if len(row.cells) > len(headings):
            raise ValueError(f"Line {row.line} has more cells than there are headings.")
        if _columns(row.cells) != columns:
            cells = row.cells + ("",) * len(headings)
            yield row.line, cells[task], cells[seed]


def _columns(headings: Sequence[str]) -> tuple[int, int] | None:
    names = [re.sub("[^a-z0-9]", "", heading.lower()) for heading in headings]
    tasks, seeds = (
        [at for at, name in enumerate(names) if name in each] for each in (TASK_HEADINGS, SEED_HEADINGS)
    )
    if not (tasks and seeds):
        return None
    if len(tasks) > 1 or len(seeds) > 1:
        raise ValueError("More than one column names the task or the seed. Keep one of each.")
    return tasks[0], seeds[0]


def _pair(number: int, task: object, seed: object) -> tuple[str, int]:
    try:
        return find_task(str(task).strip()).id, _seed(" ".join(str(seed).split()))
    except ValueError as error:
        raise ValueError(f"Line {number}: {error}") from error


def _seed(text: str) -> int:
    if _ONE_GROUP.fullmatch(text):
        raise ValueError(
            f"The seed {text!r} could be {text[:-4]} or {text[:-4]}000. Write it in digits alone."
        )
    number = _WHOLE_NUMBER.fullmatch(text)
    if number is None:
        # This covers 1E+06 too, to which a spreadsheet rounds every seed of the curriculum.
        raise ValueError(f"The seed {text!r} is not a whole number from 0 up, written out in digits.")
    return int(re.sub("[^0-9]", "", number["whole"]))
