"""Reading and writing a run folder.

An episode counts once its line in results.jsonl is complete. Its trace is on disk before that line is begun,
so a writer can die at any moment, and a reader needs no lock.
"""

import contextlib
import gzip
import json
import os
import shutil
import zlib
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from workarena_pp.traces.format import (
    FORMAT_VERSION,
    EpisodeKey,
    Manifest,
    Observation,
    Paused,
    Result,
    Trace,
    Usage,
    changed_modules,
)

MANIFEST = "manifest.json"
RESULTS = "results.jsonl"
TRACES = "traces"
TRACE = "trace.json.gz"
PAUSED = "paused.json.gz"
OPEN = "open"
SPENT = "spent.jsonl"
LOCK = ".lock"
DRAFT = ".manifest.draft"
_Line = TypeVar("_Line", Result, Usage)


class Run:
    """Reads a run folder. Raises ValueError, with a message for the user, if it is no run folder or is damaged."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        file = self.path / MANIFEST
        if not file.is_file():
            raise ValueError(f"{self.path} is not a run folder: it has no {MANIFEST}.")
        try:
            fields = json.loads(file.read_bytes())
            too_new = fields["format_version"] > FORMAT_VERSION
            if not too_new:
                self.manifest = Manifest.model_validate(fields)
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{file} is damaged, or not the manifest of a run.") from error
        if too_new:
            raise ValueError(f"{self.path} was written by a newer version. Upgrade workarena-pp to open it.")

    def results(self) -> list[Result]:
        """The latest result of each episode, by task, seed, repeat and skin."""
        latest = {result.key: result for _, result in self._lines()}
        return [latest[key] for key in sorted(latest)]

    def stream(self) -> Iterator[Result]:
        """Yields what `results` returns, with only one in memory at a time."""
        offsets = {result.key: offset for offset, result in self._lines()}
        if offsets:
            with (self.path / RESULTS).open("rb") as lines:
                for key in sorted(offsets):
                    lines.seek(offsets[key])
                    yield Result.model_validate_json(lines.readline())

    def _lines(self) -> Iterator[tuple[int, Result]]:
        return _read_lines(self.path / RESULTS, Result, advice="Delete it to run that episode again.")

    def _folder(self, key: EpisodeKey) -> Path:
        return self.path / TRACES / key.name

    def trace_file(self, result: Result) -> Path:
        return self._folder(result.key) / TRACE

    def trace(self, result: Result) -> Trace:
        """Reads an episode's trace, which is empty if it ended in an error."""
        if result.status == "error":
            return Trace()
        file = self.trace_file(result)
        try:
            return Trace.model_validate_json(gzip.decompress(file.read_bytes()))
        except Exception as error:
            raise ValueError(f"The trace {file} is missing or damaged.") from error

    def spent(self) -> Usage:
        """Sums the tokens of every request, also those that no result counts, as in an episode that was cut short."""
        return sum(
            (usage for _, usage in _read_lines(self.path / SPENT, Usage, advice="Delete it.")), Usage()
        )

    def paused(self, key: EpisodeKey) -> Paused:
        """The steps that an episode took before the cap paused it, if any."""
        try:
            return Paused.model_validate_json(gzip.decompress((self._folder(key) / PAUSED).read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error):  # There is none, or it is damaged.
            return Paused()

    def screenshot(self, result: Result, observation: Observation) -> Path | None:
        if observation.screenshot is None:
            return None
        return self._folder(result.key) / Path(observation.screenshot).name


class RunWriter(Run):
    """Adds to a run folder whose lock `write_run` holds."""

    def add(
        self, result: Result, trace: Trace | None = None, files: Mapping[str, bytes] | None = None
    ) -> None:
        """Records an episode, in place of any earlier attempt. `files` are the screenshots that the trace names."""
        folder = self._folder(result.key)
        if result.status != "error" or not (folder / PAUSED).exists():
            shutil.rmtree(folder, ignore_errors=True)
        if result.status != "error":
            packed = _packed(trace or Trace())
            try:
                folder.mkdir(parents=True)
                for name, data in {**(files or {}), TRACE: packed}.items():
                    _write(folder / name, data)
            except OSError:
                shutil.rmtree(folder, ignore_errors=True)
                raise
        _append(self.path / RESULTS, result)

    def add_spent(self, usage: Usage) -> None:
        _append(self.path / SPENT, usage)

    def pause(self, key: EpisodeKey, paused: Paused) -> None:
        """Keeps the steps until the episode is graded, unless an earlier pause of it kept more."""
        if len(paused.steps) > len(self.paused(key).steps):
            folder = self._folder(key)
            folder.mkdir(parents=True, exist_ok=True)
            # By way of a draft, or a full disk would lose the steps of the last pause too.
            draft = folder / f"{PAUSED}.draft"
            _write(draft, _packed(paused))
            os.replace(draft, folder / PAUSED)


@contextlib.contextmanager
def write_run(path: str | Path, manifest: Manifest, afresh: bool = False) -> Iterator[RunWriter]:
    """Starts a run in `path`, or continues the one there, adding any episodes that it did not plan.

    `afresh` discards a run of the same agent on the same episodes, and no other.
    """
    path = Path(path)
    if path.is_file():
        raise ValueError(f"{path} is a file. Choose a folder for the run.")
    path.mkdir(parents=True, exist_ok=True)
    if not (path / MANIFEST).exists() and {each.name for each in path.iterdir()} - {LOCK, DRAFT}:
        raise ValueError(f"{path} holds other files than a run. Choose a new or empty folder.")
    lock = FileLock(path / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ValueError(
            f"Another process is writing to {path}. Wait for it, or choose another folder."
        ) from None
    try:
        if (path / MANIFEST).exists():
            manifest = _continuing(Run(path), manifest, afresh)
        _write(path / DRAFT, _json(manifest))
        os.replace(path / DRAFT, path / MANIFEST)
        yield RunWriter(path)
    finally:
        lock.release()


def _continuing(run: Run, wanted: Manifest, afresh: bool) -> Manifest:
    earlier = run.manifest
    is_rerun = (
        afresh and earlier.settings.agent == wanted.settings.agent and earlier.episodes == wanted.episodes
    )
    # A run that never got going, as with a misspelt model, has no claim to its folder.
    paused = list((run.path / TRACES).glob(f"*/{PAUSED}"))
    has_steps = paused or any(journal.stat().st_size for journal in (run.path / OPEN).glob("*"))
    if is_rerun or (not has_steps and all(result.status == "error" for result in run.results())):
        is_same_model = earlier.settings.agent.model == wanted.settings.agent.model
        for file in (RESULTS, *([] if is_same_model and not is_rerun else [SPENT])):
            (run.path / file).unlink(missing_ok=True)
        for each in paused:
            each.unlink()
        return wanted
    _refuse_other_settings(run.path, earlier, wanted)
    episodes = list(dict.fromkeys([*earlier.episodes, *wanted.episodes]))
    prices = wanted.settings.prices or earlier.settings.prices
    settings = earlier.settings.model_copy(update={"prices": prices})
    return earlier.model_copy(update={"episodes": episodes, "settings": settings})


def _refuse_other_settings(path: Path, earlier: Manifest, wanted: Manifest) -> None:
    def settings(manifest: Manifest) -> dict[str, object]:
        fields = manifest.settings.model_dump(exclude={"prices"})
        agent = fields.pop("agent")
        suite = manifest.model_dump(include={"suite_version", "suite_checksum"})
        return {"agent": agent.pop("name"), **agent, **fields, **suite}

    was, now = settings(earlier), settings(wanted)
    advice = "Choose another folder with --out, or delete this one to start afresh."
    # Another agent uses other settings, which need no mention.
    names = ["agent"] if was["agent"] != now["agent"] else was
    if differences := [
        f"{name} was {was[name]!r}, not {now[name]!r}" for name in names if was[name] != now[name]
    ]:
        raise ValueError(f"{path} holds a run with other settings: {'; '.join(differences)}. {advice}")
    if changed := changed_modules(earlier.agent_code, wanted.agent_code):
        raise ValueError(f"{path} holds a run of the agent's earlier code: {changed} changed since. {advice}")


def _read_lines(file: Path, kind: type[_Line], *, advice: str) -> Iterator[tuple[int, _Line]]:
    """Yields each complete line of a JSONL file, if there is one, with its offset."""
    with contextlib.suppress(FileNotFoundError), file.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if line.endswith(b"\n") and line.strip():
                try:
                    yield lines.tell() - len(line), kind.model_validate_json(line)
                except ValidationError as error:
                    raise ValueError(f"Line {number} of {file} is damaged. {advice}") from error


def _json(record: BaseModel) -> bytes:
    # Pydantic's own JSON refuses half of a surrogate pair, which a model's cut-off reply can end in.
    text = json.dumps(
        record.model_dump(), ensure_ascii=False, separators=(",", ":"), default=datetime.isoformat
    )
    return text.encode(errors="replace") + b"\n"


def _packed(record: BaseModel) -> bytes:
    return gzip.compress(_json(record), compresslevel=6, mtime=0)


def _write(file: Path, data: bytes, append: bool = False) -> None:
    with file.open("ab" if append else "wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _append(file: Path, record: BaseModel) -> None:
    """Adds a line, in place of any that a writer left unfinished."""
    with contextlib.suppress(FileNotFoundError), file.open("r+b") as stream:
        stream.seek(max(0, file.stat().st_size - 1))
        if stream.read() not in (b"", b"\n"):
            stream.seek(0)
            stream.truncate(stream.read().rfind(b"\n") + 1)
    _write(file, _json(record), append=True)
