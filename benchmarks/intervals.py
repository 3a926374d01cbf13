"""How often the 95% interval of a success rate with repeats holds the true rate, by simulation."""

from itertools import product
from statistics import fmean

import numpy as np

from workarena_pp.report.statistics import Tally, success_interval

INSTANCES, REPEATS, RATES, CORRELATIONS = (
    (10, 30, 75, 235),
    (2, 3, 5),
    (0.02, 0.1, 0.3, 0.5),
    (0.05, 0.5, 0.9),
)
RUNS = 2000


def coverage(instances: int, repeats: int, rate: float, correlation: float) -> float:
    """Each instance has a chance of its own, from a beta distribution."""
    random, size = np.random.RandomState(0), 1 / correlation - 1
    runs = random.binomial(repeats, random.beta(rate * size, (1 - rate) * size, (RUNS, instances))).tolist()
    intervals = (success_interval([Tally(wins, repeats) for wins in run]) for run in runs)
    return fmean(low <= rate <= high for low, high in intervals)


if __name__ == "__main__":
    found = [coverage(*setting) for setting in product(INSTANCES, REPEATS, RATES, CORRELATIONS)]
    print(f"{len(found)} settings: {fmean(found):.1%} on average, from {min(found):.1%} to {max(found):.1%}")
