import numpy as np
import pytest

from workarena_pp.report.statistics import (
    Tally,
    difference_interval,
    pass_k,
    sign_test,
    success_interval,
    wilson,
)


@pytest.mark.parametrize(
    ("successes", "trials", "interval"),
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611)), (29, 29, (0.8830, 1))],
)
def test_wilson(successes, trials, interval):
    assert wilson(successes, trials) == pytest.approx(interval, abs=1e-4)


def test_repeats_of_the_same_outcomes_do_not_narrow_the_interval():
    once = success_interval([Tally(1, 1)] * 30 + [Tally(0, 1)] * 70)
    ten_times = success_interval([Tally(10, 10)] * 30 + [Tally(0, 10)] * 70)
    assert once == wilson(30, 100)
    assert ten_times == pytest.approx(once, abs=0.015)


def test_a_perfect_score_with_repeats_keeps_an_interval():
    assert success_interval([Tally(3, 3)] * 10) == wilson(10, 10)


@pytest.mark.parametrize("spread", [lambda win: win // 3, lambda win: win % 75])
def test_each_further_win_moves_both_bounds_up_a_little(spread):
    wins, bounds = [0] * 75, [wilson(0, 75)]
    assert success_interval([Tally(0, 3)] * 75) == bounds[0]
    for win in range(225):
        wins[spread(win)] += 1
        bounds.append(success_interval([Tally(each, 3) for each in wins]))
    moves = np.diff(bounds, axis=0)
    assert 0 < moves.min() < moves.max() < 0.012


def test_repeats_that_disagree_are_worth_at_most_independent_episodes():
    assert success_interval([Tally(1, 2)] * 50) == pytest.approx(wilson(50, 100))


@pytest.mark.parametrize("truth", [0.02, 0.3])
@pytest.mark.parametrize("correlation", [0.05, 0.5, 0.9])
def test_the_interval_with_repeats_covers_the_truth(truth, correlation):
    random, size = np.random.RandomState(0), 1 / correlation - 1
    runs = random.binomial(3, random.beta(truth * size, (1 - truth) * size, (500, 75))).tolist()
    intervals = [success_interval([Tally(wins, 3) for wins in run]) for run in runs]
    assert np.mean([low <= truth <= high for low, high in intervals]) > 0.92


def test_pass_k_counts_only_instances_tried_often_enough():
    tallies = [Tally(3, 3), Tally(2, 3), Tally(0, 3), Tally(1, 1)]
    assert pass_k(tallies, 2) == pytest.approx((1 + 1 / 3 + 0) / 3)
    assert pass_k(tallies, 3) == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("better", "worse", "p"), [(0, 0, 1), (5, 5, 1), (6, 0, 2 / 64), (1, 9, 22 / 1024), (5000, 0, 0)]
)
def test_sign_test(better, worse, p):
    assert sign_test(better, worse) == pytest.approx(p)


@pytest.mark.parametrize("shares", [(0.5, 0.05, 0.25, 0.2), (0.95, 0.0, 0.04, 0.01), (0.1, 0.1, 0.1, 0.7)])
def test_the_interval_of_a_paired_difference_covers_the_truth(shares):
    """The shares are of pairs where neither, the second, the first or both succeed."""
    random, truth = np.random.RandomState(0), shares[1] - shares[2]
    covered = 0
    for _ in range(500):
        kinds = random.choice(4, size=60, p=shares).tolist()
        low, high = difference_interval([kind // 2 for kind in kinds], [kind % 2 for kind in kinds])
        covered += low <= truth <= high
    assert covered / 500 > 0.92


@pytest.mark.parametrize("pairs", [8, 60])
def test_it_covers_the_truth_where_each_agent_repeats_its_own_outcomes(pairs):
    random = np.random.RandomState(0)
    chances = [random.beta(0.1 * rate, 0.1 * (1 - rate), (500, pairs)) for rate in (0.3, 0.5)]
    intervals = map(difference_interval, *(random.binomial(5, chances) / 5).tolist())
    assert np.mean([low <= 0.2 <= high for low, high in intervals]) > 0.92


def test_pairs_that_all_agree_leave_doubt():
    low, high = difference_interval([0] * 10, [0] * 10)
    assert (low, high) == pytest.approx((-0.2775, 0.2775), abs=1e-4)
