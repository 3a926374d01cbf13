"""Writes an export one episode at a time, and puts it in place only once it is whole."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from workarena_pp.agents.calling import LEFT_OUT
from workarena_pp.agents.prompt import WITH_IMAGE, check_settings
from workarena_pp.common.seeds import CURRICULUM_SEEDS
from workarena_pp.export.examples import Example, page_examples, tool_examples
from workarena_pp.export.formats import Format, Row, openai_row, trl_row, trl_vision_row
from workarena_pp.export.overlap import in_curriculum
from workarena_pp.suites.splits import HELD_OUT_FAMILIES, is_held_out_skin
from workarena_pp.tasks.desk.pools import HELD_OUT_THEMES, SPLIT_THEMES, is_held_out
from workarena_pp.traces.destinations import check_destinations, drafting, holds_data
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import ActionKind, AgentSettings, ObservationKind, Result

ROWS = "train.jsonl"
IMAGES = "images"


@dataclass
class Counts:
    rows: int = 0
    episodes: int = 0
    compared: int = 0
    """Episodes of the core suite, whose requests can be compared with the curriculum's."""
    in_curriculum: int = 0
    """Episodes that ask for something that the curriculum does too."""
    longest_row: int = 0
    """In characters."""
    forgetful_rows: int = 0
    """Those whose prompt had no room for some earlier result."""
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
    own = run.manifest.settings.agent
    if run.manifest.settings.interface == "tools":
        about_pages = {
            "--format trl-vision": format == "trl-vision",
            "--observation": observation,
            "--actions": actions,
        }
        if given := [option for option, value in about_pages.items() if value]:
            raise ValueError(f"{given[0]} is about pages, and {run.path} is a run by tools, which has none.")
        return own.model_copy(update={"token_budget": token_budget or own.token_budget})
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
    run: Run,
    format: Format,
    out: Path,
    settings: AgentSettings,
    *,
    include_curriculum: bool = False,
    include_held_out: bool = False,
    overwrite: bool = False,
) -> Counts:
    vision, counts = format == "trl-vision", Counts()
    _check_destination(out, run, vision, overwrite)
    with drafting(out) as draft:
        if vision:
            (draft / IMAGES).mkdir(parents=True)
        with (draft / ROWS if vision else draft).open("w", encoding="utf-8", newline="\n") as rows:
            for result in run.stream():
                if why := _why_left_out(result, include_curriculum, include_held_out):
                    counts.episodes_left_out[why] += 1
                    continue
                for example in _examples(run, result, settings, counts):
                    length = rows.write(json.dumps(_row(example, format, draft, out)) + "\n")
                    counts.longest_row = max(counts.longest_row, length)
        if not counts.rows:
            left_out = (counts.episodes_left_out + counts.steps_left_out).items()
            reasons = "".join(f" {count:,} left out: {why}." for why, count in left_out)
            raise ValueError(f"{run.path} has nothing to export.{reasons}")
    return counts


def _check_destination(out: Path, run: Run, vision: bool, overwrite: bool) -> None:
    check_destinations([out], [run])
    if not vision:
        in_use = holds_data(out)
    elif (in_use := out.exists() and (not out.is_dir() or any(out.iterdir()))) and not _is_export(out):
        raise ValueError(f"{out} is in use. The format trl-vision writes a new or empty folder.")
    if in_use and not overwrite:
        raise ValueError(f"{out} exists. Choose another name, or add --overwrite.")


def _is_export(folder: Path) -> bool:
    """With nothing of the user's own in it."""
    return (
        (folder / IMAGES).is_dir()
        and {each.name for each in folder.iterdir()} == {ROWS, IMAGES}
        and all(each.suffix == ".png" for each in (folder / IMAGES).iterdir())
    )


def _why_left_out(result: Result, include_curriculum: bool, include_held_out: bool) -> str | None:
    if result.status != "success":
        return "the task was not solved"
    needed = {}
    if result.seed in CURRICULUM_SEEDS and not include_curriculum:
        whose = "for testing" if result.difficulty else "the curriculum's"
        needed["--include-curriculum"] = f"the seed is {whose}"
    if not include_held_out and (what := _held_out(result)):
        needed["--include-held-out"] = f"{what} is held out"
    return " and ".join(f"{why} (see {option})" for option, why in needed.items()) or None


def _held_out(result: Result) -> str | None:
    tickets = (result.task_info and result.task_info.tickets) or ()
    if result.suite == "core" and result.family in HELD_OUT_FAMILIES:
        return f"the family {result.family}"
    if any(each.theme in HELD_OUT_THEMES for each in tickets):
        return "a ticket's theme"
    if any(each.theme in SPLIT_THEMES and is_held_out(each.shape) for each in tickets):
        return "a ticket's shape"
    return f"the skin {result.skin}" if is_held_out_skin(result.skin) else None


def _examples(run: Run, result: Result, settings: AgentSettings, counts: Counts) -> Iterator[Example]:
    try:
        trace = run.trace(result)
    except ValueError:
        counts.episodes_left_out[f"{run.trace_file(result)} is missing or damaged"] += 1
        return
    rows_before = counts.rows
    by_tools = run.manifest.settings.interface == "tools"
    for example in (
        tool_examples(result, trace, settings) if by_tools else page_examples(run, result, trace, settings)
    ):
        if isinstance(example, str):
            counts.steps_left_out[example] += 1
        else:
            counts.rows += 1
            counts.forgetful_rows += any(each.get("content") == LEFT_OUT for each in example.prompt)
            yield example
    if counts.rows > rows_before:
        counts.episodes += 1
        if result.suite == "core":
            counts.compared += 1
            counts.in_curriculum += in_curriculum(result)


def _row(example: Example, format: Format, draft: Path, out: Path) -> Row:
    if format == "trl-vision" and example.image:
        name, png = example.image
        (draft / IMAGES / name).write_bytes(png)
        return trl_vision_row(example, out.resolve() / IMAGES / name)
    return openai_row(example) if format == "openai" else trl_row(example)
