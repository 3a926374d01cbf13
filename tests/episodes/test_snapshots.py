"""Snapshots by tools. tests/env/test_snapshots.py has the browser's."""

import json
import random
import sqlite3
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import pytest

from workarena_pp import SUITE_VERSION, list_tasks
from workarena_pp.oracle import Oracle
from workarena_pp.suites.registry import build_instance, offers

GO_ON = """
import json, sys, gymnasium as gym, workarena_pp
for case in json.load(sys.stdin):
    env = gym.make(case["snapshot"]["task"], interface="tools", reward="dense")
    obs, _ = env.reset(options={"snapshot": case["snapshot"]})
    assert env.unwrapped.snapshot() == case["snapshot"]
    shown, earned = [obs["result"]], 0
    for action in case["actions"]:
        obs, reward, _, _, info = env.step(action)
        shown, earned = [*shown, obs["result"]], earned + reward
    assert shown == case["shown"] and abs(earned - case["earned"]) < 1e-9, case["snapshot"]["task"]
    print(info["task_info"]["success"])
"""


def make(task="L3-onboard", **arguments):
    return gym.make(f"workarena_pp.{task.removeprefix('workarena_pp.')}", interface="tools", **arguments)


def cut_anywhere(task, seed, draw):
    """A snapshot from a random step of the oracle's episode, and what followed it."""
    with make(task, reward="dense") as env:
        obs, _ = env.reset(seed=seed)
        oracle, steps, over = Oracle(env), [], False
        while not over:
            snapshot, action, before = env.unwrapped.snapshot(), oracle.act(obs), obs["result"]
            obs, reward, over, _, _ = env.step(action)
            steps.append((snapshot, action, before, reward))
    snapshots, actions, shown, rewards = zip(*steps[draw.randrange(len(steps)) :], strict=True)
    return {
        "snapshot": snapshots[0],
        "actions": actions,
        "shown": [*shown, obs["result"]],
        "earned": sum(rewards),
    }


@pytest.mark.parametrize("episodes", [12, pytest.param(200, marks=pytest.mark.slow)])
def test_a_snapshot_from_any_step_goes_on_the_same_and_wins_in_another_process(episodes):
    draw = random.Random(episodes)
    short = [task.id for task in list_tasks() if offers(task, "tools") and not task.difficulty]
    tasks = [*draw.sample(short, episodes - 1), f"workarena_pp.L3-desk-{3 if episodes < 100 else 8}"]
    cases = json.dumps([cut_anywhere(task, draw.randrange(10**6), draw) for task in tasks])
    result = subprocess.run([sys.executable, "-c", GO_ON], input=cases, text=True, capture_output=True)
    assert result.stdout.split() == ["True"] * episodes, result.stderr


def test_a_restored_episode_has_only_the_steps_that_were_left():
    env = make(max_episode_steps=3)
    env.reset(seed=0)
    env.step("list_show('user')")
    env.reset(options={"snapshot": env.unwrapped.snapshot()})
    assert not env.step("list_show('user')")[3]
    *_, truncated, info = env.step("list_show('user')")
    assert truncated
    assert info["task_info"] == env.unwrapped.verdict()
    with pytest.raises(ValueError, match="has ended"):
        env.unwrapped.snapshot()


def test_branches_from_one_snapshot_do_not_see_each_other_and_ids_go_on_where_they_were():
    env = make()
    env.reset(seed=0)
    create = "record_create('vendor', {'name': 'Acme'})"
    first = json.loads(env.step(create)[0]["result"])["id"]
    env.step("record_delete('vendor', 'Acme')")
    snapshot = env.unwrapped.snapshot()
    assert len(json.dumps(snapshot)) < 1500
    for _ in range(2):
        env.reset(options={"snapshot": snapshot})
        assert env.unwrapped.verdict()["side_effects"] == []
        assert int(json.loads(env.step(create)[0]["result"])["id"]) == int(first) + 1


def test_a_snapshot_of_the_first_format_still_restores():
    env = make()
    env.reset(options={"snapshot": json.loads(Path(__file__).with_name("snapshot_v1.json").read_text())})
    verdict = env.unwrapped.verdict()
    assert (env.unwrapped.episode.steps_taken, verdict["policy_opened"]) == (6, True)
    assert verdict["progress"] == 1 / 5


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (json.dumps, "this str is none"),
        (lambda snapshot: None, "this NoneType is none"),
        (lambda snapshot: snapshot | {"format": 2}, "has format 2, and this release reads 1"),
        (lambda snapshot: snapshot | {"suite_version": 1}, f"of suite version 1, not {SUITE_VERSION}"),
        (
            lambda snapshot: snapshot | {"task": "workarena_pp.L2-onboard"},
            "of task workarena_pp.L2-onboard, not",
        ),
        (lambda snapshot: snapshot | {"seed": 1}, "damaged"),
        (lambda snapshot: snapshot | {"state": snapshot["state"][:-9]}, "damaged"),
        (lambda snapshot: {"format": 1}, "damaged"),
    ],
)
def test_a_snapshot_that_does_not_fit_is_refused_and_the_episode_goes_on(spoil, cause):
    env = make()
    env.reset(seed=0)
    with pytest.raises(ValueError, match=cause):
        env.reset(options={"snapshot": spoil(env.unwrapped.snapshot())})
    assert env.step("list_show('user')")[0]["last_action_error"] == ""


def test_there_is_no_snapshot_before_the_start_after_the_end_or_under_another_seed():
    env = make()
    with pytest.raises(gym.error.ResetNeeded, match="before snapshot"):
        env.unwrapped.snapshot()
    env.reset(seed=4)
    with pytest.raises(ValueError, match="of seed 4, not 5"):
        env.reset(seed=5, options={"snapshot": env.unwrapped.snapshot()})
    env.step("send_msg_to_user('done')")
    with pytest.raises(ValueError, match="has ended"):
        env.unwrapped.snapshot()


def test_an_instance_cannot_be_written():
    store = build_instance("L2-onboard", 0).start.store
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        store.insert("vendor", {"name": "Acme"}, by="")
