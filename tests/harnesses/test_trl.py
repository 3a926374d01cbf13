"""The class alone. grpo_check.py runs it in TRL's trainer."""

import json
import runpy
from pathlib import Path

import pytest

from workarena_pp import InfrastructureError, list_tasks
from workarena_pp.trl import environment_class

DESK = "workarena_pp.L3-desk-1"
TASKS = {
    "desk": "workarena_pp.L3-desk-2",
    "core": "workarena_pp.L3-onboard",
    "office": "workarena_pp.L2-compose-mail",
}
BAD_CALLS = [
    {"name": "record_get", "arguments": {}},
    {"name": "record_get", "arguments": {"table": "nothing", "record": "1"}},
    {"name": "knowledge_get", "arguments": {"number": "HB-100", "self": 1, "name": 2}},
]
difficulty_after = runpy.run_path(Path(__file__).parents[2] / "examples/grpo/difficulty.py")[
    "difficulty_after"
]


def send(env, calls):
    return [getattr(env, call["name"])(**call["arguments"]) for call in calls]


def started(task=DESK, seed=0, **options):
    env = environment_class("desk", **options)()
    env.reset(task=task, seed=seed)
    return env


@pytest.mark.parametrize("suite", TASKS)
@pytest.mark.parametrize("reward", ["sparse", "fine"])
def test_results_reward_and_verdict_are_gymnasiums(suite, reward, oracle_calls, in_gymnasium):
    env = environment_class(suite, reward=reward)()
    for right in (True, False):
        goal, calls = oracle_calls(TASKS[suite], 1, right)
        assert env.reset(task=TASKS[suite], seed=1, prompt="Another column").endswith(goal)
        played = send(env, calls), env.get_reward(), env.verdict
        assert played == in_gymnasium(TASKS[suite], 1, calls, reward=reward)
        assert env.verdict["success"] == (env.get_reward() == pytest.approx(1)) == right


@pytest.mark.parametrize("right", [True, False])
def test_calls_after_the_end_change_nothing(right, oracle_calls):
    env = started(reward="fine")
    send(env, oracle_calls(DESK, 0, right)[1])
    before = env.get_reward(), env.verdict
    assert all("has ended" in result for result in send(env, [*oracle_calls(DESK, 0)[1], *BAD_CALLS]))
    assert (env.get_reward(), env.verdict) == before


@pytest.mark.parametrize("excess", [0, 1])
def test_bad_calls_use_up_the_budget(excess, oracle_calls):
    env, (_, calls) = started(), oracle_calls(DESK, 0)
    (budget,) = (task.max_calls for task in list_tasks(3) if task.id == DESK)
    wasted = (BAD_CALLS * budget)[: budget - len(calls) + excess]
    assert all("error" in json.loads(result) for result in send(env, wasted))
    send(env, calls)
    assert env.get_reward() == 1 - excess


def test_a_result_is_valid_unicode():
    assert b"no argument" in started().knowledge_get(**{"\ud800": 1}).encode()


def test_a_fault_is_never_a_reward():
    env = started()
    env._env.unwrapped.episode.portal.fault = OSError("The disk is full.")
    with pytest.raises(InfrastructureError):
        env.knowledge_get(number="HB-100")
    with pytest.raises(InfrastructureError):
        env.get_reward()
    env.reset(task=DESK, seed=0)
    assert env.get_reward() == 0


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"task": DESK, "seed": 1_000_000}, "held out"),
        ({"task": DESK, "seed": 1_000_999, "held_out": None}, "held out"),
        ({"task": DESK, "seed": None}, "needs a seed"),
        ({"task": DESK, "seed": "3"}, "whole number"),
        ({"task": "L3-onboard", "seed": 0}, r"environment_class\('core'\)"),
        ({"task": "L3-desk-9", "seed": 0}, "no task"),
    ],
)
def test_a_bad_row_is_explained(row, message):
    with pytest.raises(ValueError, match=message):
        environment_class("desk")().reset(**row)


def test_a_row_for_evaluation_may_have_a_held_out_seed(oracle_calls):
    env, (_, calls) = environment_class("desk")(), oracle_calls(DESK, 1_000_400)
    env.reset(task=DESK, seed=1_000_400, held_out=True)
    send(env, calls)
    assert env.get_reward() == 1


@pytest.mark.parametrize(("right", "expected"), [(True, [1, 1, 2, 2, 3, 3, 3]), (False, [1] * 7)])
def test_the_difficulty_rises_for_a_winner_only(right, expected, oracle_calls):
    rates, met = [], []
    for step in range(len(expected)):
        met.append(difficulty_after(rates, easiest=1, hardest=3, enough=0.7, window=2))
        episode = f"workarena_pp.L2-desk-{met[-1]}", step % 2
        env = started(*episode, reward="fine")
        send(env, oracle_calls(*episode, right)[1])
        rates.append(float(env.verdict["success"]))
    assert met == expected


def test_only_the_latest_rates_at_the_present_difficulty_count():
    rates = [0, 0, 0, 1, 1, 1, 0, 0.5, 1]
    met = [
        difficulty_after(rates[:end], easiest=2, hardest=8, enough=0.7, window=2)
        for end in range(1, len(rates) + 1)
    ]
    assert met == [2, 2, 2, 2, 3, 3, 3, 3, 4]
