"""The desk suite's figures: how the shifts of a difficulty, a length or a split ended."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter
from statistics import fmean

from workarena_pp.common.seeds import DESK_TEST_SEEDS
from workarena_pp.report.scores import grouped, without_errors
from workarena_pp.report.tickets import Conduct, Tickets, conduct, miss_rates
from workarena_pp.traces.format import Result


@dataclass(frozen=True)
class Shifts:
    """The figures that a group of shifts has beside its score. Each lost shift is in one of the first three counts."""

    wrong_outcome: int
    out_of_steps: int
    stopped: int
    """The shifts ended by the deadline, a refusal or the agent's own failure."""
    max_steps: int
    won_within: dict[int, float]
    """The share of shifts won within each number of steps that a win took."""
    tickets: Tickets
    conduct: Conduct


def shifts(results: Sequence[Result]) -> Shifts:
    graded = len(without_errors(results))
    lost = Counter(each.ending for each in results if each.status == "failure")
    wins = Counter(sorted(each.steps for each in results if each.status == "success" and each.steps))
    return Shifts(
        wrong_outcome=lost.pop("finished", 0),
        out_of_steps=lost.pop("out_of_steps", 0),
        stopped=lost.total(),
        max_steps=round(fmean(each.max_steps for each in results)),
        won_within={steps: won / graded for steps, won in zip(wins, accumulate(wins.values()), strict=True)},
        tickets=miss_rates(results),
        conduct=conduct(results),
    )


def by_difficulty(results: Sequence[Result]) -> dict[int, list[Result]]:
    return grouped(
        (each for each in results if each.difficulty and not each.tickets), attrgetter("difficulty")
    )


def by_length(results: Sequence[Result]) -> dict[str, list[Result]]:
    """Groups the long shifts by name: the weeks, then the months."""
    groups = grouped((each for each in results if each.tickets), attrgetter("tickets"))
    return {group[0].task.rpartition("-")[2]: group for group in groups.values()}


def by_split(results: Sequence[Result]) -> dict[str, list[Result]]:
    """The shifts on the seeds of each test split that has any."""
    found = {
        name: [each for each in results if each.suite == "desk" and each.seed in seeds and not each.tickets]
        for name, seeds in DESK_TEST_SEEDS.items()
    }
    return {name: group for name, group in found.items() if group}
