"""Neither trusting nor suspecting pays: a mechanism's trap comes about as often as its twin."""

from collections import Counter

import pytest

from workarena_pp.suites.registry import build_instance
from workarena_pp.tasks.runbooks.handbook import MECHANISMS
from workarena_pp.tasks.runbooks.work import Approach

SEEDS = {4: 30, 8: 60}
"""By difficulty. A shift at 8 has one job of each of the rarest mechanisms."""


@pytest.mark.slow
def test_traps_and_twins_are_within_two_to_one():
    traps, twins = Counter(), Counter()
    for difficulty, seeds in SEEDS.items():
        for seed in range(seeds):
            for job in build_instance(f"workarena_pp.L3-desk-{difficulty}", seed).shift.jobs:
                traps.update(each for each in MECHANISMS if job.misses(Approach(naive=each)))
                twins.update(each for each in MECHANISMS if job.misses(Approach(wary=each)))
    counts = {each: (traps[each], twins[each]) for each in MECHANISMS}
    assert {name: pair for name, pair in counts.items() if not 0 < max(pair) <= 2 * min(pair)} == {}, counts
