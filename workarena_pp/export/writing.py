"""Writes an export one episode at a time, and puts it in place only once it is whole."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from workarena_pp.agents.prompt import WITH_IMAGE, check_settings
from workarena_pp.export.examples import Example, examples
from workarena_pp.export.formats import Format, Row, openai_row, trl_row, trl_vision_row
from workarena_pp.export.overlap import in_curriculum
from workarena_pp.registry import CURRICULUM_SEEDS
from workarena_pp.runs.folder import Run
from workarena_pp.runs.format import ActionKind, AgentSettings, ObservationKind

ROWS = "train.jsonl"
IMAGES = "images"


@dataclass
class Counts:
    rows: int = 0
    episodes: int = 0
    goals_in_curriculum: int = 0
    episodes_left_out: Counter[str] = field(default_factory=Counter)
    steps_left_out: Counter[str] = field(default_factory=Counter)
    """Both by reason."""


def prompt_settings(
    run: Run,
    format: Format,
    observation: ObservationKind | None = None,
    actions: ActionKind | None = None,
    token_budget: int | None = None,
) -> AgentSettings:
    """The run's own settings, where none is given and the format can hold them."""
    if run.manifest.settings.interface != "browser":
        raise ValueError(f"{run.path} is a run with --interface tools. Only browser runs can be exported.")
    own = run.manifest.settings.agent
    if observation is None:
        observation = own.observation
        if format == "trl":
            observation = "axtree" if observation in WITH_IMAGE else observation
        elif observation not in WITH_IMAGE and (format == "trl-vision" or actions == "coord"):
            observation = "axtree+screenshot"
    if format != "openai" and (format == "trl-vision") != (observation in WITH_IMAGE):
        other = "trl" if format == "trl-vision" else "trl-vision"
        raise ValueError(f"The format {format} cannot hold the observation {observation}. Use {other}.")
    actions = actions or ("coord" if observation == "screenshot" else own.actions)
    if (own.actions, actions) == ("coord", "bid"):
        raise ValueError(f"{run.path} acted by coordinates, which cannot be turned into bids.")
    settings = own.model_copy(
        update={
            "observation": observation,
            "actions": actions,
            "token_budget": token_budget or own.token_budget,
        }
    )
    check_settings(settings)
    return settings


def export(
    run: Run, format: Format, out: Path, settings: AgentSettings, curriculum_seeds: bool = False
) -> Counts:
    vision, counts = format == "trl-vision", Counts()
    if vision and out.exists() and (out.is_file() or any(out.iterdir())):
        raise ValueError(f"{out} is in use. The format trl-vision writes a new or empty folder.")
    if not vision and out.is_dir():
        raise ValueError(f"{out} is a folder. The format {format} writes one file.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=out.resolve().parent) as scratch:
        draft = Path(scratch, "draft")
        (draft / IMAGES).mkdir(parents=True)
        with (draft / ROWS).open("w", encoding="utf-8", newline="\n") as rows:
            for example in _examples(run, settings, curriculum_seeds, counts):
                rows.write(json.dumps(_row(example, format, draft, out)) + "\n")
        if not counts.rows:
            left_out = (counts.episodes_left_out + counts.steps_left_out).items()
            reasons = "".join(f" {count:,} left out: {why}." for why, count in left_out)
            raise ValueError(f"{run.path} has nothing to export.{reasons}")
        if vision and out.exists():
            out.rmdir()
        (draft if vision else draft / ROWS).replace(out)
    return counts


def _examples(run: Run, settings: AgentSettings, curriculum_seeds: bool, counts: Counts) -> Iterator[Example]:
    for result in run.stream():
        if result.status != "success":
            counts.episodes_left_out["they did not succeed"] += 1
        elif result.seed in CURRICULUM_SEEDS and not curriculum_seeds:
            counts.episodes_left_out["their seeds are the curriculum's (see --include-curriculum)"] += 1
        else:
            trace, rows_before = run.trace(result), counts.rows
            for example in examples(run, result, trace, settings):
                if isinstance(example, str):
                    counts.steps_left_out[example] += 1
                else:
                    counts.rows += 1
                    yield example
            if counts.rows > rows_before:
                counts.episodes += 1
                counts.goals_in_curriculum += in_curriculum(result, trace)


def _row(example: Example, format: Format, draft: Path, out: Path) -> Row:
    if format != "trl-vision":
        return trl_row(example) if format == "trl" else openai_row(example)
    image = Path(IMAGES, f"{example.name}.png")
    (draft / image).write_bytes(example.prompt.image or b"")
    return trl_vision_row(example, out / image)
