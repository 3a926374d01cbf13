"""Writes an export one episode at a time, and puts it in place only once it is whole."""

import contextlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from workarena_pp.agents.calling import LEFT_OUT
from workarena_pp.agents.sizes import tokens_of
from workarena_pp.export.computer import ComputerPrompter
from workarena_pp.export.examples import NO_LIMIT, Example, LeftOut, Prompter
from workarena_pp.export.formats import Format, Row, openai_row, source_of, trl_row, trl_vision_row
from workarena_pp.export.kinds import KINDS, Kind, joined
from workarena_pp.export.overlap import in_curriculum
from workarena_pp.export.pages import PagePrompter
from workarena_pp.export.selection import Selection
from workarena_pp.export.tools import ToolPrompter
from workarena_pp.traces.destinations import check_destinations, drafting, holds_data
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, Result, Trace

ROWS = "train.jsonl"
IMAGES = "images"
_NEEDS = {
    "labels": " Labels need a run with --labels.",
    "pairs": " A pair needs a step at which the agent's action did harm.",
}


@dataclass
class Counts:
    rows_by_family: Counter[str] = field(default_factory=Counter)
    replies: int = 0
    episodes: int = 0
    compared: int = 0
    """Episodes of the core suite, whose requests can be compared with the curriculum's."""
    in_curriculum: int = 0
    """Episodes that ask for something that the curriculum does too."""
    longest_row: int = 0
    """The length of the longest row, in characters."""
    token_budget: int = 0
    """The tokens that the longest whole conversation takes."""
    forgetful_rows: int = 0
    """The rows whose prompt had no room for some earlier result."""
    episodes_left_out: Counter[str] = field(default_factory=Counter)
    steps_left_out: Counter[str] = field(default_factory=Counter)

    @property
    def rows(self) -> int:
        return self.rows_by_family.total()


def prompter(run: Run, result: Result, trace: Trace, settings: AgentSettings) -> Prompter:
    own = run.manifest.settings
    kind = ToolPrompter if own.interface == "tools" else ComputerPrompter if own.screen else PagePrompter
    return kind(run, result, trace, settings)


def export(
    run: Run,
    format: Format,
    out: Path,
    settings: AgentSettings,
    selection: Selection,
    *,
    kind: Kind = "steps",
    sources: Path | None = None,
    overwrite: bool = False,
) -> Counts:
    """Writes the rows to `out`, and to `sources` a line for each that says where it is from."""
    vision, counts = format == "trl-vision", Counts()
    _check_destinations(out, sources, run, vision=vision, overwrite=overwrite)
    with contextlib.ExitStack() as files:
        listed = files.enter_context(_open(files.enter_context(drafting(sources)))) if sources else None
        draft = files.enter_context(drafting(out))
        if vision:
            (draft / IMAGES).mkdir(parents=True)
        rows = files.enter_context(_open(draft / ROWS if vision else draft))
        for result in selection.of(run, counts.episodes_left_out):
            for example in _examples(run, result, settings, kind=kind, format=format, counts=counts):
                source = source_of(result, example)
                # OpenAI-style services may refuse a key that they do not know.
                row = _row(example, format, draft, out) | ({} if format == "openai" else {"source": source})
                counts.longest_row = max(counts.longest_row, rows.write(json.dumps(row) + "\n"))
                if listed:
                    listed.write(json.dumps(source) + "\n")
        if not counts.rows:
            left_out = (counts.episodes_left_out + counts.steps_left_out).items()
            reasons = "".join(f" {count:,} left out: {why}." for why, count in left_out)
            raise ValueError(f"{run.path} has nothing to export.{reasons}{_NEEDS.get(kind, '')}")
    return counts


def _open(file: Path) -> TextIO:
    return file.open("w", encoding="utf-8", newline="\n")


def _check_destinations(out: Path, sources: Path | None, run: Run, *, vision: bool, overwrite: bool) -> None:
    check_destinations([out, sources] if sources else [out], [run])
    if not vision:
        in_use = holds_data(out)
    elif (in_use := out.exists() and (not out.is_dir() or any(out.iterdir()))) and not _is_export(out):
        raise ValueError(f"{out} is in use. The format trl-vision writes a new or empty folder.")
    taken = sources if sources and holds_data(sources) else out if in_use else None
    if taken and not overwrite:
        raise ValueError(f"{taken} exists. Choose another name, or add --overwrite.")


def _is_export(folder: Path) -> bool:
    """Tells whether the folder is an earlier export, with nothing of the user's own in it."""
    return (
        (folder / IMAGES).is_dir()
        and {each.name for each in folder.iterdir()} == {ROWS, IMAGES}
        and all(each.suffix == ".png" for each in (folder / IMAGES).iterdir())
    )


def _examples(
    run: Run, result: Result, settings: AgentSettings, *, kind: Kind, format: Format, counts: Counts
) -> Iterator[Example]:
    try:
        trace = run.trace(result)
    except ValueError:
        counts.episodes_left_out[f"{run.trace_file(result)} is missing or damaged"] += 1
        return
    is_whole = kind == "episodes"
    uncut = settings.with_budget(NO_LIMIT)
    prompts = prompter(run, result, trace, uncut if is_whole else settings)
    needed = tokens_of([prompts.tools, prompts.conversation]) if is_whole and trace.steps else 0
    if needed > settings.token_budget:
        counts.episodes_left_out["the conversation is over --token-budget"] += 1
        return
    rows_before, examples = counts.rows, KINDS[kind](prompts)
    for example in joined(examples) if is_whole and format == "openai" else examples:
        if isinstance(example, LeftOut):
            counts.steps_left_out[str(example)] += 1
        else:
            counts.rows_by_family[result.family] += 1
            counts.replies += len(example.steps)
            counts.forgetful_rows += any(each.get("content") == LEFT_OUT for each in example.prompt)
            yield example
    if counts.rows > rows_before:
        counts.episodes += 1
        counts.token_budget = max(counts.token_budget, needed)
        if result.suite == "core":
            counts.compared += 1
            counts.in_curriculum += in_curriculum(result)


def _row(example: Example, format: Format, draft: Path, out: Path) -> Row:
    if format == "trl-vision" and example.images:
        for name, png in example.images:
            (draft / IMAGES / name).write_bytes(png)
        return trl_vision_row(example, out.resolve() / IMAGES)
    return openai_row(example) if format == "openai" else trl_row(example)
