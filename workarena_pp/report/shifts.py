"""The desk suite's figures: shifts by difficulty, and their tickets by mechanism."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean

from workarena_pp.common.seeds import DESK_TEST_SEEDS
from workarena_pp.report.scores import grouped, instance
from workarena_pp.report.statistics import Interval, Tally, success_interval
from workarena_pp.traces.format import Result, TicketResult

NO_MECHANISM = "none"


@dataclass(frozen=True)
class Misses:
    tickets: int
    misses: int
    rate: float | None
    ci95: Interval | None


@dataclass(frozen=True)
class Tickets:
    all_shifts: Misses
    finished_shifts: Misses
    """Those that the agent ended itself. In any other, a ticket may never have been reached."""


@dataclass(frozen=True)
class Shifts:
    """What a difficulty has beside its score. A lost shift is in one of the first three counts."""

    wrong_outcome: int
    out_of_steps: int
    stopped: int
    """By the deadline, a refusal or the agent's own failure."""
    max_steps: int
    won_within: dict[int, float]
    """The share of shifts won within each number of steps that a win took."""
    tickets: Tickets


def shifts(results: Sequence[Result]) -> Shifts:
    graded = sum(each.status != "error" for each in results)
    lost = Counter(each.ending for each in results if each.status == "failure")
    wins = Counter(sorted(each.steps for each in results if each.status == "success" and each.steps))
    return Shifts(
        wrong_outcome=lost.pop("finished", 0),
        out_of_steps=lost.pop("out_of_steps", 0),
        stopped=lost.total(),
        max_steps=round(fmean(each.max_steps for each in results)),
        won_within={steps: won / graded for steps, won in zip(wins, accumulate(wins.values()), strict=True)},
        tickets=_tickets(results),
    )


def by_mechanism(results: Sequence[Result]) -> dict[str, Tickets]:
    """A ticket counts under each of its mechanisms."""
    names = {name for result in results for ticket in queue(result) for name in _mechanisms(ticket)}
    ordered = sorted(names, key=lambda name: (name != NO_MECHANISM, name))
    return {name: _tickets(results, name) for name in ordered}


def by_split(results: Sequence[Result]) -> dict[str, list[Result]]:
    """The shifts on the seeds of each test split that has any."""
    found = {
        name: [each for each in results if each.suite == "desk" and each.seed in seeds]
        for name, seeds in DESK_TEST_SEEDS.items()
    }
    return {name: group for name, group in found.items() if group}


def queue(result: Result) -> Sequence[TicketResult]:
    """Empty for an error, and for a shift in which no step was taken."""
    return (result.task_info and result.status != "error" and result.task_info.tickets) or ()


def _mechanisms(ticket: TicketResult) -> Sequence[str]:
    return ticket.mechanisms or [NO_MECHANISM]


def _tickets(results: Sequence[Result], mechanism: str | None = None) -> Tickets:
    finished = [each for each in results if each.ending == "finished"]
    return Tickets(_misses(results, mechanism), _misses(finished, mechanism))


def _misses(results: Sequence[Result], mechanism: str | None) -> Misses:
    """The tickets of one shift, over all its repeats and skins, are no more independent than repeats are."""
    tallies = []
    for plays in grouped(results, instance).values():
        tickets = [each for play in plays for each in queue(play) if mechanism in (None, *_mechanisms(each))]
        if tickets:
            tallies.append(Tally(sum(not each.passed for each in tickets), len(tickets)))
    if not tallies:
        return Misses(0, 0, None, None)
    misses, count = map(sum, zip(*tallies, strict=True))
    return Misses(count, misses, misses / count, success_interval(tallies))
