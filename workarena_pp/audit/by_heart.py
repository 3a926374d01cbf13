"""How often an agent wins an L3 task by a policy that it knows by heart, without opening the one in force."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from workarena_pp.audit.desk.approaches import by_runbook, is_right
from workarena_pp.audit.guesses import passes_by
from workarena_pp.episodes.episode import Episode
from workarena_pp.suites.registry import build_instance
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.desk.shift import Shift
from workarena_pp.tasks.instance import Task
from workarena_pp.tasks.runbooks.runbook import Runbook

LIMIT = 0.25
LIMITED_SUITES = ("office", "desk")
SEEDS, FEWEST_SEEDS = 120, 20
CANDIDATES = 24
ROUNDS = 4
Candidate = TypeVar("Candidate")
Trial = TypeVar("Trial")


@dataclass(frozen=True)
class ByHeart:
    task: str
    suite: str
    seeds: int
    wins: int

    @property
    def wins_too_often(self) -> bool:
        return self.suite in LIMITED_SUITES and self.wins > LIMIT * self.seeds


def seeds_for(task: Task) -> int:
    """How many seeds to play, which is fewer where the rate is only reported or an instance is slow to draw."""
    return max(FEWEST_SEEDS, SEEDS // (task.difficulty or 1) if task.suite in LIMITED_SUITES else 0)


def play_by_heart(task: Task, seeds: int | None = None) -> ByHeart:
    """Each half of the seeds is played by the policy that did best on the other half."""
    instances = [build_instance(task.id, seed) for seed in range(seeds or seeds_for(task))]
    if shifts := [each.shift for each in instances if each.shift]:
        wins = _cross_validated_wins(_shifts_won, shifts)
    else:
        wins = _cross_validated_wins(_episodes_won, [Episode(each) for each in instances])
    return ByHeart(task.id, task.suite, len(instances), wins)


def _cross_validated_wins(won: Callable[[list[Trial], list[Trial]], int], trials: list[Trial]) -> int:
    return won(trials[::2], trials[1::2]) + won(trials[1::2], trials[::2])


def _episodes_won(learned: list[Episode], tried: list[Episode]) -> int:
    # The last seeds' policies come first, so that none survives the first round by winning its own seed.
    seen = [each.instance.editions[0].values for each in reversed(learned)]
    distinct = {repr(each): each for each in seen}
    policies = [distinct[text] for text, _ in Counter(map(repr, seen)).most_common()]
    best = _best(policies, learned, passes_by)
    return sum(passes_by(best, each) for each in tried)


def _shifts_won(learned: list[Shift], tried: list[Shift]) -> int:
    """How many of the tried shifts are won with each theme's best runbook from the learned ones."""
    procedures = [each for shift in reversed(learned) for each in shift.book.procedures.values()]
    known = {
        theme: _best(
            [each.runbook for each in procedures if each.theme == theme],
            [job for shift in learned for job in shift.jobs if _theme(job) == theme],
            _job_is_won,
        )
        for theme in {each.theme for each in procedures}
    }
    return sum(
        all(_theme(job) in known and _job_is_won(known[_theme(job)], job) for job in shift.jobs)
        for shift in tried
    )


def _theme(job: StagedJob) -> str:
    return job.cases[0].request.theme


def _job_is_won(runbook: Runbook, job: StagedJob) -> bool:
    return is_right(job, by_runbook(job, runbook))


def _best(
    candidates: Sequence[Candidate], trials: Sequence[Trial], wins: Callable[[Candidate, Trial], bool]
) -> Candidate:
    """The winner of a race in which each round brings new trials and drops the worse half."""
    scores = Counter(dict.fromkeys(range(min(len(candidates), CANDIDATES)), 0))
    for round in range(ROUNDS):
        if len(scores) == 1:
            break
        for trial in trials[round * len(trials) // ROUNDS : (round + 1) * len(trials) // ROUNDS]:
            scores.update(at for at in list(scores) if wins(candidates[at], trial))
        scores = Counter(dict(scores.most_common((len(scores) + 1) // 2)))
    return candidates[scores.most_common(1)[0][0]]
