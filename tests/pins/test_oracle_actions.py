"""The oracle's actions at the first release still win, so the bids in users' traces still name the same things.

oracle_actions.json was written at that release by running this file, and is never written again. Any element
added to a page, even a script, shifts the bids after it. The one office routine was recorded again when the
routines became runbooks.
"""

import json
from pathlib import Path

import gymnasium as gym
import pytest

from workarena_pp import list_tasks
from workarena_pp.oracle import Oracle

PINNED = Path(__file__).with_name("oracle_actions.json")
SKINS = ("default", "legacy", "modern")
SEED = 3


def episodes():
    """The last task of each core family, which is at L3 where it has workflows, and some office tasks."""
    core = {task.family: task.id for task in list_tasks(suite="core")}.values()
    office = {task.skill: task.id for task in list_tasks(suite="office")}.values()
    files = {task.family: task.id for task in list_tasks(skill="files")}.values()
    pairs = [(id, skin) for id in core for skin in SKINS] + [(id, "default") for id in (*office, *files)]
    return [f"{id} {skin}" for id, skin in dict.fromkeys(pairs)]


def make(name):
    id, skin = name.split()
    return gym.make(id, skin=skin, screenshot=False)


def record(name):
    with make(name) as env:
        obs, _ = env.reset(seed=SEED)
        oracle, actions, over = Oracle(env), [], False
        while not over:
            actions.append(oracle.act(obs))
            obs, reward, over, _, _ = env.step(actions[-1])
    assert reward == 1
    return actions


def test_every_core_family_is_pinned_in_every_skin():
    assert list(json.loads(PINNED.read_text())) == episodes()


@pytest.mark.slow
@pytest.mark.parametrize("name", episodes())
def test_the_recorded_actions_still_win(name):
    with make(name) as env:
        env.reset(seed=SEED)
        for action in json.loads(PINNED.read_text())[name]:
            obs, reward, over, _, _ = env.step(action)
            assert not obs["last_action_error"], action
    assert (reward, over) == (1, True)


if __name__ == "__main__":
    print(json.dumps({name: record(name) for name in episodes()}, indent=0))
