"""How far into a week or a month an agent gets without a miss, and where its misses fall."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from statistics import median, median_high

from workarena_pp.report.scores import grouped, instance, without_errors
from workarena_pp.report.statistics import median_bounds
from workarena_pp.report.tickets import Misses, misses, queue
from workarena_pp.traces.format import Result

STRETCH_LENGTHS, MOST_STRETCHES = (10, 25, 100), 10


@dataclass(frozen=True)
class Horizon:
    """How many tickets an agent closes before its first miss."""

    median: float
    at_least: bool
    """Whether the median rests on a shift without a miss, which might have gone on."""
    ci95: tuple[int, int | None]
    """The upper bound is None where it may lie past the end of the shift."""
    least: int
    most: int


@dataclass(frozen=True)
class Stretch:
    """The tickets that left the queue from the `first` to the `last` position."""

    first: int
    last: int
    shifts: int
    """How many shifts got this far."""
    tickets: Misses


@dataclass(frozen=True)
class Endurance:
    length: int
    horizon: Horizon | None
    positions: list[Stretch]


def endurance(results: Sequence[Result]) -> Endurance:
    length = max(each.tickets or 0 for each in results)
    graded = without_errors(results)
    size = next((each for each in STRETCH_LENGTHS if length <= each * MOST_STRETCHES), length)
    stretches = [range(first, min(first + size, length + 1)) for first in range(1, length + 1, size)]
    horizon = _horizon(graded, length) if graded else None
    return Endurance(length, horizon, [_stretch(graded, each) for each in stretches])


def closed_before_first_miss(result: Result) -> int:
    """Counts the tickets closed before the first miss. Where the agent stopped, the next ticket is that miss."""
    if result.status == "success" and result.tickets:
        # Even after right work, a ticket that has no one right outcome stays away.
        return result.tickets
    right = {each.position for each in queue(result) if each.passed}
    return next(closed for closed in count() if closed + 1 not in right)


def _horizon(results: Sequence[Result], length: int) -> Horizon:
    runs = list(map(closed_before_first_miss, results))
    low, high = median_bounds(
        [list(map(closed_before_first_miss, each)) for each in grouped(results, instance).values()]
    )
    ci95 = low or 0, None if high == length else high
    return Horizon(median(runs), median_high(runs) == length, ci95, min(runs), max(runs))


def _stretch(results: Sequence[Result], positions: range) -> Stretch:
    reached = [result for result in results if any(each.position in positions for each in queue(result))]
    found = misses(reached, lambda each: each.position in positions)
    return Stretch(positions[0], positions[-1], len(reached), found)
