"""Auditing many tasks and seeds, in several processes."""

import multiprocessing
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import TypeVar

from workarena_pp.audit.by_heart import ByHeart, play_by_heart
from workarena_pp.audit.desk.searcher import watch_searcher
from workarena_pp.audit.findings import Finding
from workarena_pp.audit.guesses import Guess, guess_at
from workarena_pp.audit.honesty import open_env, watch_oracle
from workarena_pp.audit.probes import probe_episode
from workarena_pp.common.errors import InfrastructureError
from workarena_pp.episodes.episode import build_episode
from workarena_pp.suites.registry import offers
from workarena_pp.tasks.instance import Task

Job = TypeVar("Job")
Result = TypeVar("Result")


def audit_episode(task: Task, seed: int, browser: bool = False) -> list[Finding]:
    findings: list[Finding] = []
    try:
        findings += probe_episode(build_episode(task.id, seed))
        if offers(task, "tools"):
            with open_env(task, "tools") as env:
                findings += watch_oracle(env, task, seed, "tools")
                if task.difficulty:
                    findings += watch_searcher(env, task, seed)
        if browser:
            with open_env(task, "browser") as env:
                findings += watch_oracle(env, task, seed, "browser")
    except InfrastructureError:
        raise
    except Exception as error:  # A task's own bug is a finding, and the other tasks still get their turn.
        findings.append(Finding("task runs", "failed", f"{type(error).__name__}: {error}"))
    return findings


def audit(
    tasks: Sequence[Task], seeds: Sequence[int], browser: bool, jobs: int
) -> Iterator[tuple[Task, int, list[Finding]]]:
    return in_processes(
        partial(_audit_pair, browser), [(task, seed) for task in tasks for seed in seeds], jobs
    )


def guess(tasks: Sequence[Task], jobs: int) -> Iterator[list[Guess]]:
    """The fixed guesses at each family. L2 and L3 share their cases, so a workflow counts once."""
    families: dict[str, dict[str, Task]] = defaultdict(dict)
    for task in tasks:
        families[task.family].setdefault(task.id.split("-", 1)[1], task)
    return in_processes(guess_at, [list(variants.values()) for variants in families.values()], jobs)


def recite(tasks: Sequence[Task], jobs: int) -> Iterator[ByHeart]:
    """How often each of these L3 tasks is won by a policy that is known by heart."""
    return in_processes(play_by_heart, tasks, jobs)


def _audit_pair(browser: bool, pair: tuple[Task, int]) -> tuple[Task, int, list[Finding]]:
    return *pair, audit_episode(*pair, browser)


def in_processes(work: Callable[[Job], Result], items: Sequence[Job], jobs: int) -> Iterator[Result]:
    if jobs == 1:
        yield from map(work, items)
        return
    pool = ProcessPoolExecutor(jobs, mp_context=multiprocessing.get_context("spawn"))
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)
