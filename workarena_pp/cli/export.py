"""`workarena-pp export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from workarena_pp.cli._shared import ActionName, ObservationName, Overwrite

OWN = "the run's"


def command(
    folder: Annotated[Path, typer.Argument(help="A run folder.")],
    format: Annotated[Literal["trl", "trl-vision", "openai"], typer.Option(help="Who will read the rows.")],
    out: Annotated[Path, typer.Option(help="A JSONL file, or for trl-vision a new folder.")],
    rows: Annotated[
        Literal["steps", "episodes", "labels", "pairs"],
        typer.Option(
            help="A row for each step, each episode as a conversation, each of the oracle's labels, or each "
            "harmful action beside the oracle's."
        ),
    ] = "steps",
    observation: Annotated[
        ObservationName | None, typer.Option(help="What the model is shown.", show_default=OWN)
    ] = None,
    actions: Annotated[
        ActionName | None, typer.Option(help="How it points at things.", show_default=OWN)
    ] = None,
    token_budget: Annotated[
        int | None, typer.Option(min=1, help="Tokens for the whole prompt.", show_default=OWN)
    ] = None,
    per_family: Annotated[
        int | None, typer.Option(min=1, help="Take at most so many episodes of each family.")
    ] = None,
    sources: Annotated[
        Path | None, typer.Option(help="A JSONL file with the task, seed, skin and steps of each row.")
    ] = None,
    include_curriculum: Annotated[
        bool, typer.Option("--include-curriculum", help="Also export the seeds of the standard evaluation.")
    ] = False,
    include_held_out: Annotated[
        bool,
        typer.Option(
            "--include-held-out", help="Also export the families, shapes, themes and skin that are held out."
        ),
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Write fine-tuning rows from a run's successful episodes, or from the oracle's labels in any."""
    from workarena_pp.common.version import SUITE_VERSION
    from workarena_pp.export.selection import Selection
    from workarena_pp.export.settings import prompt_settings
    from workarena_pp.export.writing import export
    from workarena_pp.traces.folder import Run

    run = Run(folder)
    settings = prompt_settings(
        run, format, observation=observation, actions=actions, token_budget=token_budget, kind=rows
    )
    selection = Selection(
        include_curriculum=include_curriculum,
        include_held_out=include_held_out,
        include_failures=rows in ("labels", "pairs"),
        per_family=per_family,
    )
    counts = export(run, format, out, settings, selection, kind=rows, sources=sources, overwrite=overwrite)
    print(f"Wrote {_counted(counts.rows, 'row')} from {_counted(counts.episodes, 'episode')} to {out}.")
    if rows == "episodes":
        print(f"They hold {counts.replies:,} replies to learn.")
    if len(counts.rows_by_family) > 1:
        shares = (f"{family} {count:,}" for family, count in counts.rows_by_family.most_common())
        print(f"Rows by family: {', '.join(shares)}.")
    for kind, left_out in (("episode", counts.episodes_left_out), ("step", counts.steps_left_out)):
        for why, count in left_out.items():
            print(f"Left out {_counted(count, kind)}: {why}.")
    if counts.forgetful_rows:
        print(
            f"In {counts.forgetful_rows:,} rows the prompt has no room for some earlier results, which the action "
            f"may rest on. Raise --token-budget from {settings.token_budget} to keep them."
        )
    if counts.compared:
        print(
            f"{counts.in_curriculum:,} of the {counts.compared:,} goals also occur in the curriculum, in any wording."
        )
    if counts.compared and run.manifest.suite_version != SUITE_VERSION:
        print(
            f"That is the curriculum of suite version {SUITE_VERSION}; the run's is {run.manifest.suite_version}."
        )
    if format != "openai":
        config = {
            "episodes": "SFTConfig(max_length=None, assistant_only_loss=True)",
            "pairs": "DPOConfig(max_length=None)",
        }.get(rows, "SFTConfig(max_length=None)")
        print(
            f"Train with {config}, which keeps every row. TRL's default of 1,024 tokens drops or "
            f"cuts longer ones, and the longest here has {counts.longest_row:,} characters."
        )
        if run.manifest.settings.interface == "tools":
            print(
                "The model's chat template must support tools. One that does not drops the calls in silence."
            )
    budget = f" --token-budget {counts.token_budget or settings.token_budget}"
    options = f"--observation {settings.observation}"
    if run.manifest.settings.interface == "tools":
        options = f"--interface tools{budget}"
    elif settings.conversation:
        options += f" --conversation{budget}"
    elif settings.observation != "compact":
        options += f" --actions {settings.actions}{budget}"
    print(f"To send a model the same prompts, run it with {options}.")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
