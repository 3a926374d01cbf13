"""Runs the episodes that a folder still lacks."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.runs.events import PlayedEpisode
from workarena_pp.runs.jobs import Backend, Job, outcomes
from workarena_pp.runs.spending import UNCOUNTED, Meter
from workarena_pp.traces.folder import RunWriter, write_run
from workarena_pp.traces.format import EpisodeKey, Paused, Result, RunSettings, Usage

MAX_ERRORS_IN_A_ROW = 10
"""A run stops at this many errors plus one for each job, since a single fault can end every episode under way."""


def run(
    out: Path,
    episodes: Sequence[EpisodeKey],
    settings: RunSettings,
    backend: Backend,
    on_result: Callable[[Result], object] = lambda result: None,
    *,
    afresh: bool = False,
    max_cost: float | None = None,
) -> list[Result]:
    """Runs `episodes` and returns their results. `on_result` gets each, starting with those finished before.

    Once the folder has cost `max_cost`, no episode starts, and those of the `openai` agent are paused with no result.
    """
    manifest = backend.probe(settings).model_copy(update={"episodes": list(episodes)})
    with write_run(out, manifest, afresh) as folder:
        wanted = set(episodes)
        results = {
            each.key: each for each in folder.results() if each.key in wanted and each.status != "error"
        }
        for result in results.values():
            on_result(result)
        errors_in_a_row = 0
        meter = Meter(settings.prices, max_cost, folder.spent(), folder.add_spent)
        lacking = [key for key in episodes if key not in results]
        jobs = (
            Job(key, settings, agent_code=manifest.agent_code, paused=folder.paused(key)) for key in lacking
        )
        for outcome in outcomes(backend, jobs, meter):
            if outcome.is_paused:
                paused = Paused(steps=outcome.trace.steps, agent_seconds=outcome.result.agent_seconds)
                folder.pause(outcome.result.key, paused)
                continue
            result = results[outcome.result.key] = outcome.result
            _store(folder, outcome)
            on_result(result)
            if max_cost and result.steps and meter.spent == Usage():
                raise ValueError(UNCOUNTED)
            errors_in_a_row = errors_in_a_row + 1 if result.status == "error" else 0
            if errors_in_a_row >= MAX_ERRORS_IN_A_ROW + backend.jobs:
                raise InfrastructureError(
                    f"Stopped after {errors_in_a_row} errors in a row; the same command resumes. "
                    f"The last: {result.error_summary}"
                )
    return [results[key] for key in episodes if key in results]


def _store(folder: RunWriter, outcome: PlayedEpisode) -> None:
    try:
        folder.add(outcome.result, outcome.trace, outcome.screenshots)
    except OSError as error:
        message = f"Cannot write to {folder.path}: {error.strerror}."
        lost = {"status": "error", "ending": "error", "reward": 0.0, "task_info": None, "error": message}
        with contextlib.suppress(OSError):
            folder.add(outcome.result.model_copy(update=lost))
        raise InfrastructureError(f"{message} Once that is mended, the same command resumes.") from error
