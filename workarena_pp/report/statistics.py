"""Intervals and tests. An instance is a task at one seed; its repeats are not independent of each other."""

import math
from collections.abc import Sequence
from itertools import takewhile
from statistics import NormalDist, fmean
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)
Interval = tuple[float, float]


class Tally(NamedTuple):
    """The graded episodes of one instance."""

    successes: int
    trials: int

    @property
    def rate(self) -> float:
        return self.successes / self.trials


def wilson(successes: float, trials: float) -> Interval:
    centre = (successes + Z**2 / 2) / (trials + Z**2)
    half = Z * math.sqrt(successes * (trials - successes) / trials + Z**2 / 4) / (trials + Z**2)
    return 0.0 if successes == 0 else centre - half, 1.0 if successes == trials else centre + half


def success_interval(tallies: Sequence[Tally]) -> Interval:
    """Wilson's 95% interval over instances, narrowed by as much as the repeats of an instance disagree.

    One episode varies by p(1 - p). An instance's rate varies by that less `within`, the variance among its
    repeats. Each bound is the wider of two readings: that `within` keeps its size at other p, or its share.
    """
    episodes = sum(tally.trials for tally in tallies)
    successes = sum(tally.successes for tally in tallies)
    rate = successes / episodes
    weight = sum(tally.trials**2 for tally in tallies)
    instances = episodes**2 / weight  # Kish's number, which is their count if all have as many repeats.
    within = sum(wins * (trials - wins) for wins, trials in tallies) / weight
    if not within:
        return wilson(successes * episodes / weight, instances)
    # Repeats can at best be as good as independent episodes.
    share = min(within / (rate * (1 - rate)), 1 - instances / episodes)
    worth = instances / (1 - share)
    low, high = wilson(rate * worth, worth)
    centre = (rate * instances + Z**2 / 2) / (instances + Z**2)
    half = math.sqrt(
        centre**2 - (instances * rate**2 + Z**2 * share * rate * (1 - rate)) / (instances + Z**2)
    )
    return min(low, centre - half), max(high, centre + half)


def pass_k(tallies: Sequence[Tally], k: int) -> float:
    """The chance that k tries at an instance all succeed, over the instances that were tried k times."""
    return fmean(math.comb(wins, k) / math.comb(trials, k) for wins, trials in tallies if trials >= k)


def difference_interval(first: Sequence[float], second: Sequence[float]) -> Interval:
    """95% interval of the mean of `second - first`, by Newcombe's method for pairs.

    It joins the two Wilson intervals through their correlation, so it keeps a width where all pairs agree.
    Rates between 0 and 1, from repeats, vary less than single outcomes, which makes it conservative.
    """
    a, b = fmean(first), fmean(second)
    (a_low, a_high), (b_low, b_high) = wilson(sum(first), len(first)), wilson(sum(second), len(second))
    spread = math.sqrt(a * (1 - a) * b * (1 - b))
    covariance = fmean(x * y for x, y in zip(first, second, strict=True)) - a * b
    if covariance > 0:  # Newcombe's continuity correction
        covariance = max(covariance - 0.5 / len(first), 0)
    correlation = covariance / spread if spread else 0.0

    def joined(x: float, y: float) -> float:
        return math.sqrt(max(x**2 + y**2 - 2 * correlation * x * y, 0))

    return b - a - joined(b - b_low, a_high - a), b - a + joined(b_high - b, a - a_low)


def sign_test(better: int, worse: int) -> float:
    """The exact two-sided p-value. Without repeats this is McNemar's exact test."""
    pairs = better + worse
    tail, ways = 0, 1
    for count in range(min(better, worse) + 1):
        tail += ways
        ways = ways * (pairs - count) // (count + 1)
    return min(1.0, 2 * tail / (1 << pairs))


def median_bounds(instances: Sequence[Sequence[int]]) -> tuple[int, int] | tuple[None, None]:
    """An exact 95% interval for the median, from order statistics. Fewer than six instances have none.

    Each instance gives the least of its repeats to the lower bound, and the greatest to the upper one.
    """
    size = len(instances)
    ranks = list(takewhile(lambda below: sign_test(below, size - below) <= 0.05, range(size)))
    if not ranks:
        return None, None
    return sorted(map(min, instances))[ranks[-1]], sorted(map(max, instances), reverse=True)[ranks[-1]]
