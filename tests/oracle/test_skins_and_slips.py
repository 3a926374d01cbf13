"""The oracle outside the default skin, and with mistakes. `make sweep-skins` goes further."""

from itertools import pairwise

import gymnasium as gym
import pytest

from workarena_pp import compact_observation
from workarena_pp.common.calls import parse_call
from workarena_pp.common.dice import Dice
from workarena_pp.oracle import Oracle
from workarena_pp.oracle.slips import Slips
from workarena_pp.portal.menu import BY_PATH
from workarena_pp.portal.tables import TABLES


def play(task, skin, mistakes=0.0):
    with gym.make(f"workarena_pp.{task}", skin=skin, screenshot=False) as env:
        obs, _ = env.reset(seed=2)
        oracle, moves, over = Oracle(env, mistakes=mistakes), [], False
        while not over:
            action = oracle.act(obs)
            if task.startswith("L1"):
                assert f"[{parse_call(action).args[0]}]" in compact_observation(obs)
            moves.append((oracle.slipped, oracle.thought))
            obs, reward, terminated, truncated, _ = env.step(action)
            over = terminated or truncated
    assert reward == 1
    return moves


@pytest.mark.parametrize("skin", ["legacy", "modern"])
@pytest.mark.parametrize("task", ["L3-offboard", "L1-sort-user-list"])
def test_it_wins_in_the_other_skins(task, skin):
    assert not any(slipped for slipped, _ in play(task, skin))


@pytest.mark.parametrize(
    "task",
    [
        "L1-create-problem",
        *(
            pytest.param(each, marks=pytest.mark.slow)
            for each in (
                "L3-onboard",
                "L1-filter-user-list",
                "L2-book-meeting",
                "L2-import-hires",
                "L3-desk-2",
            )
        ),
    ],
)
def test_it_wins_in_a_shuffled_skin(task):
    assert not any(slipped for slipped, _ in play(task, "shuffled"))


@pytest.mark.parametrize(
    ("task", "skin"),
    [("L1-open-module", "default"), ("L1-create-problem", "modern"), ("L1-filter-user-list", "legacy")],
)
def test_every_slip_is_flagged_and_then_named_and_repaired(task, skin):
    moves = play(task, skin, mistakes=1)
    repairs = [now for before, now in pairwise(moves) if before[0] and not now[0]]
    assert repairs
    assert repairs == [each for each in moves if "a mistake." in each[1] or "wrong module." in each[1]]


def test_a_wrong_module_never_undoes_a_graded_filter():
    slips = Slips(1, 100, Dice(0), graded_lists=["incident"])
    assert slips.modules_beside(BY_PATH["Incidents > Create new"]) == ["Incidents > Overview"]


def test_a_wrong_choice_cannot_lose_a_dependent_value_that_the_right_one_would_keep():
    for field in (each for table in TABLES.values() for each in table.fields if each.depends_on):
        choices = [choice for each in field.choices_by_parent.values() for choice in each]
        assert len(choices) == len(set(choices)), field.name


def test_the_chance_of_a_mistake_is_checked():
    with gym.make("workarena_pp.L1-open-module", screenshot=False) as env:
        env.reset(seed=0)
        with pytest.raises(ValueError, match="from 0 to 1"):
            Oracle(env, mistakes=20)
