"""A report as one HTML file that loads nothing but the run's own screenshots."""

import base64
import os
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from operator import attrgetter
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from workarena_pp.report.desk_tables import endurances, horizon_interval, horizon_text, kinds_of_shift
from workarena_pp.report.names import agent_name
from workarena_pp.report.plots import against_difficulty, against_position, against_steps
from workarena_pp.report.reasons import REASONS, reason
from workarena_pp.report.scores import UNGRADED, grouped, instance
from workarena_pp.report.summary import Report
from workarena_pp.report.table import percent
from workarena_pp.report.tables import groups, tables
from workarena_pp.traces.folder import TRACES
from workarena_pp.traces.format import EpisodeKey, Result


def write_html(report: Report, traces: dict[EpisodeKey, str], destination: Path, draft: Path) -> None:
    """Writes the page to `draft`, with screenshots linked from `destination`, where the draft is going."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("workarena_pp.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html").stream(
        report=report,
        manifest=report.run.manifest,
        agent=agent_name(report.run),
        tables=tables,
        groups=groups,
        kinds_of_shift=kinds_of_shift,
        endurances=endurances,
        horizon_text=horizon_text,
        horizon_interval=horizon_interval,
        against_position=against_position,
        against_difficulty=against_difficulty,
        against_steps=against_steps,
        percent=percent,
        reasons=REASONS,
        traces=traces,
        episodes=list(_episodes(report, traces)),
        screenshots=_address(report.run.path / TRACES, destination.resolve().parent),
    )
    page.dump(str(draft), encoding="utf-8")


def _episodes(report: Report, traces: dict[EpisodeKey, str]) -> Iterator[dict[str, Any]]:
    other_run = {
        (change.task, change.seed): change.before
        for suite in report.suites
        for paired in suite.comparison.values()
        for change in paired.changes
    }
    for result in report.results:
        info, why = result.task_info or UNGRADED, reason(result)
        yield {
            "name": result.key.name,
            "task": result.task.removeprefix("workarena_pp.")
            + f" ({result.shown_skin})" * (result.skin != "default"),
            # JavaScript would round a large seed.
            "seed": str(result.seed),
            "repeat": result.repeat,
            "status": result.status,
            "outcome": REASONS.get(why, why) if why else result.status.capitalize(),
            "effort": result.steps if report.has_steps else round(result.seconds),
            "progress": info.progress,
            "credit": info.partial_credit,
            "firstHarm": result.first_harm,
            "ending": result.ending,
            "other": other_run.get(instance(result)),
            "error": result.error,
            "errorSummary": result.error_summary,
            "verdict": info.model_dump(include={"checks", "side_effects", "failure"})
            if result.key in traces
            else None,
        }


def packed_traces(report: Report, budget: float) -> dict[EpisodeKey, str]:
    """Encodes as many traces as fit in `budget` bytes. They stay compressed, and the page unpacks the one in view."""
    traces = {}
    for result in _most_telling_first(report.results):
        try:
            packed = base64.b64encode(report.run.trace_file(result).read_bytes()).decode()
        except OSError:
            continue
        budget -= len(packed)
        if budget < 0:
            break
        traces[result.key] = packed
    return traces


def _most_telling_first(results: Sequence[Result]) -> Iterator[Result]:
    """Yields failures before successes, taking from each task in turn."""
    for status in ("failure", "success"):
        by_task = grouped((result for result in results if result.status == status), attrgetter("task"))
        for turn in zip_longest(*by_task.values()):
            yield from filter(None, turn)


def _address(target: Path, start: Path) -> str:
    try:
        return quote(Path(os.path.relpath(target.resolve(), start)).as_posix())
    except ValueError:  # Another drive, on Windows.
        return target.resolve().as_uri()
