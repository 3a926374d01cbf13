"""`workarena-pp export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from workarena_pp.cli._shared import ObservationName, Overwrite

OWN = "the run's"


def command(
    folder: Annotated[Path, typer.Argument(help="A run folder.")],
    format: Annotated[Literal["trl", "trl-vision", "openai"], typer.Option(help="Who will read the rows.")],
    out: Annotated[Path, typer.Option(help="A JSONL file, or for trl-vision a new folder.")],
    observation: Annotated[
        ObservationName | None,
        typer.Option(help="What the model is shown.", show_default=OWN),
    ] = None,
    actions: Annotated[
        Literal["bid", "coord"] | None, typer.Option(help="How it points at things.", show_default=OWN)
    ] = None,
    token_budget: Annotated[
        int | None, typer.Option(min=1, help="Tokens for the whole prompt.", show_default=OWN)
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
    """Write a fine-tuning row for each step of a run's successful episodes."""
    from workarena_pp.common.version import SUITE_VERSION
    from workarena_pp.export.writing import export, prompt_settings
    from workarena_pp.traces.folder import Run

    run = Run(folder)
    settings = prompt_settings(run, format, observation, actions, token_budget)
    counts = export(
        run,
        format,
        out,
        settings,
        include_curriculum=include_curriculum,
        include_held_out=include_held_out,
        overwrite=overwrite,
    )
    print(f"Wrote {counts.rows:,} rows from {counts.episodes:,} episodes to {out}.")
    for kind, left_out in (("episode", counts.episodes_left_out), ("step", counts.steps_left_out)):
        for why, count in left_out.items():
            print(f"Left out {count:,} {kind}{'s' * (count > 1)}: {why}.")
    if counts.forgetful_rows:
        print(
            f"In {counts.forgetful_rows:,} rows the prompt has no room for some earlier results, which the action "
            f"may rest on. Raise --token-budget from {settings.token_budget} to keep them."
        )
    if counts.compared:
        print(
            f"{counts.in_curriculum:,} of the {counts.compared:,} goals also occur in the curriculum, in any wording."
        )
    if run.manifest.suite_version != SUITE_VERSION:
        print(
            f"That is the curriculum of suite version {SUITE_VERSION}; the run's is {run.manifest.suite_version}."
        )
    if format != "openai":
        print(
            "Train with SFTConfig(max_length=None), which keeps every row. TRL's default of 1,024 tokens drops or "
            f"cuts longer ones, and the longest here has {counts.longest_row:,} characters."
        )
    options = f"--observation {settings.observation}"
    if run.manifest.settings.interface == "tools":
        options = f"--interface tools --token-budget {settings.token_budget}"
    elif settings.observation != "compact":
        options += f" --actions {settings.actions} --token-budget {settings.token_budget}"
    print(f"To send a model the same prompts, run it with {options}.")
