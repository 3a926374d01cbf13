"""Takes a run's recorded actions again, and says where the outcome differs."""

import itertools
from collections.abc import Iterator, Sequence

from workarena_pp.runs.jobs import Backend, Job, outcomes
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import Observation, Result, Trace


def replay(run: Run, results: Sequence[Result], backend: Backend) -> Iterator[tuple[Result, list[str]]]:
    """Yields each recorded result with its differences: the first among its steps, and any in the verdict."""
    recorded = {result.key: result for result in results}
    without_extras = {"screenshots": False, "labels": False, "takeover_rate": None, "takeover_from": None}
    settings = run.manifest.settings.model_copy(update=without_extras)
    jobs = (Job(each.key, settings, tuple(step.action for step in run.trace(each).steps)) for each in results)
    for again in outcomes(backend, jobs):
        result = recorded[again.result.key]
        if again.result.status == "error":
            yield result, [f"could not be replayed: {again.result.error_summary}"]
        else:
            first = itertools.islice(_on_the_way(run.trace(result), again.trace), 1)
            yield result, [*first, *_in_the_verdict(result, again.result)]


def _on_the_way(was: Trace, now: Trace) -> Iterator[str]:
    yield from _in_text("the goal", was.goal, now.goal)
    for number, (old, new) in enumerate(zip(was.steps, now.steps, strict=False), 1):
        yield from _on_the_page(f"before step {number}", old.observation, new.observation)
        # Past its first line an error holds Playwright's log of retries, which depends on timing.
        yield from _in_text(f"the error of step {number}", old.error.split("\n")[0], new.error.split("\n")[0])
    if len(was.steps) != len(now.steps):
        yield f"it took {len(was.steps)} steps, and now ends after {len(now.steps)}"
    if was.final and now.final:
        yield from _on_the_page("at the end", was.final, now.final)


def _on_the_page(when: str, was: Observation, now: Observation) -> Iterator[str]:
    yield from _in_text(f"the address {when}", was.url, now.url)
    yield from _in_text(f"the page {when}", was.axtree, now.axtree)
    yield from _in_text(f"the result {when}", was.result, now.result)


def _in_text(what: str, was: str, now: str) -> Iterator[str]:
    for old, new in itertools.zip_longest(was.split("\n"), now.split("\n"), fillvalue=""):
        if old != new:
            yield f"{what} had {old.strip()!r}, and now has {new.strip()!r}"


def _in_the_verdict(was: Result, now: Result) -> Iterator[str]:
    if was.reward != now.reward:
        yield f"the reward was {was.reward:g}, and is now {now.reward:g}"
    if was.task_info and now.task_info:
        recorded = was.task_info.model_fields_set
        fields = dict(now.task_info)
        if changed := [name for name, value in was.task_info if name in recorded and value != fields[name]]:
            yield f"the verdict differs in {', '.join(changed)}"
