"""Whether an episode asks for something that the curriculum also asks for, under another seed."""

import re
from functools import cache

from workarena_pp.evaluation import curriculum
from workarena_pp.registry import build_episode, find_task
from workarena_pp.runs.format import Result, Trace
from workarena_pp.tasks.l1.steps import ReadRecord


def in_curriculum(result: Result, trace: Trace) -> bool:
    """An L3 goal only names a ticket, so there the ticket's text is compared. It is on the first page."""
    requests = _requests(result.level, result.family)
    if result.level < 3:
        return _words(trace.goal) in requests
    page = _words(trace.steps[0].observation.axtree.replace("\\n", " ")) if trace.steps else ""
    return any(request in page for request in requests)


@cache
def _requests(level: int, family: str) -> frozenset[str]:
    """Of the whole family, because variants of a task can word a request alike."""
    return frozenset(_request(id, seed) for id, seed in curriculum(level) if find_task(id).family == family)


def _request(id: str, seed: int) -> str:
    episode = build_episode(id, seed)
    request, first = episode.goal, episode.steps[0]
    if find_task(id).level == 3 and isinstance(first, ReadRecord):
        request = first.record["description"]
    episode.portal.close()
    return _words(request)


def _words(text: str) -> str:
    words = re.findall(r"\w+", text)
    return f" {' '.join(words)} "
