"""How often the 95% intervals of a success rate and of a paired difference hold the truth, by simulation."""

from itertools import product
from statistics import fmean

import numpy as np

from workarena_pp.report.statistics import Tally, difference_interval, success_interval

INSTANCES, REPEATS, RATES, CORRELATIONS = (
    (10, 30, 75, 235),
    (2, 3, 5),
    (0.02, 0.1, 0.3, 0.5),
    (0.05, 0.5, 0.9),
)
PAIRED = {
    "pairs": (6, 10, 30, 235),
    "repeats": (1, 3),
    "rate": (0.05, 0.5, 0.9),
    "gain": (0, 0.1, 0.5),
    "correlation": (0.05, 0.9),
    "alike": (True, False),
}
RUNS = 2000


def coverage(instances: int, repeats: int, rate: float, correlation: float) -> float:
    """The share of intervals that hold `rate`, when each instance draws its own chance from a beta distribution."""
    random, size = np.random.RandomState(0), 1 / correlation - 1
    runs = random.binomial(repeats, random.beta(rate * size, (1 - rate) * size, (RUNS, instances))).tolist()
    intervals = (success_interval([Tally(wins, repeats) for wins in run]) for run in runs)
    return fmean(low <= rate <= high for low, high in intervals)


def paired_coverage(
    pairs: int, repeats: int, rate: float, gain: float, correlation: float, alike: bool
) -> float:
    """The share of intervals that hold the true difference between two agents.

    The second wins `gain` of what it would otherwise lose. With `alike`, both find the same instances hard.
    """
    random, size = np.random.RandomState(0), 1 / correlation - 1
    first, other = random.beta(rate * size, (1 - rate) * size, (2, RUNS, pairs))
    second = 1 - (1 - gain) * (1 - (first if alike else other))
    runs = (random.binomial(repeats, [first, second]) / repeats).tolist()
    return fmean(low <= gain * (1 - rate) <= high for low, high in map(difference_interval, *runs))


def show(name: str, found: list[float]) -> None:
    print(
        f"{name}, {len(found)} settings: {fmean(found):.1%} on average, from {min(found):.1%} to {max(found):.1%}"
    )


if __name__ == "__main__":
    show("Rates", [coverage(*setting) for setting in product(INSTANCES, REPEATS, RATES, CORRELATIONS)])
    for repeats in PAIRED["repeats"]:
        settings = product(*(PAIRED | {"repeats": [repeats]}).values())
        show(f"Differences with --repeats {repeats}", [paired_coverage(*setting) for setting in settings])
