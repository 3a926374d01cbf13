"""Instances, pages and verdicts are pinned. After changing one on purpose, raise SUITE_VERSION and run

python tests/test_determinism.py > tests/golden.json
"""

import hashlib
import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from workarena_pp import SUITE_VERSION, curriculum, list_tasks, split
from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.app import PORTAL_KEY, app_for
from workarena_pp.portal.menu import MODULES
from workarena_pp.portal.skins import SKINS
from workarena_pp.suites.registry import BUILT_IN_SUITES
from workarena_pp.suites.splits import SPLITS

PLAY = """
import gymnasium as gym, workarena_pp
from browsergym.utils.obs import flatten_axtree_to_str
from workarena_pp.oracle import Oracle

with gym.make("workarena_pp.L3-offboard", screenshot=False) as env:
    obs, _ = env.reset(seed=5)
    oracle, over = Oracle(env), False
    while not over:
        print(obs["goal"], obs["url"], flatten_axtree_to_str(obs["axtree_object"]))
        obs, reward, over, _, _ = env.step(oracle.act(obs))
    print("reward", reward)
"""
THINK = """
import gymnasium as gym, workarena_pp
from workarena_pp.oracle import Oracle

with gym.make("workarena_pp.L3-desk-8", interface="tools") as env:
    obs, _ = env.reset(seed=2)
    oracle, over = Oracle(env), False
    while not over:
        obs, _, over, _, _ = env.step(action := oracle.act(obs))
        print(oracle.thought, action, obs["result"])
"""
ELSEWHERE = {"TZ": "Pacific/Kiritimati", "PYTHONHASHSEED": "77", "LC_ALL": "de_DE.UTF-8", "PYTHONUTF8": "1"}


def fingerprints():
    parts = defaultdict(list)

    def pages(episode, *paths):
        client = app_for(episode.portal).test_client()
        client.environ_base[PORTAL_KEY] = episode.portal
        return [client.get(path, follow_redirects=True).text for path in paths]

    by_family = defaultdict(list)
    for task in list_tasks():
        if task.suite in BUILT_IN_SUITES:
            by_family[f"{task.suite} L{task.level} {task.family}"].append(task)
    for family, tasks in by_family.items():
        parts[family].append([(task.id, task.skill, task.max_steps) for task in tasks])
        for task in dict.fromkeys((tasks[0], tasks[len(tasks) // 2], tasks[-1])):
            episode = build_episode(task.id, 7)
            verdicts = [
                episode.grader.rehearse(steps).as_info()
                for steps in ([], episode.instance.steps, *episode.instance.wrong.values())
            ]
            parts[family] += [episode.instance.goal, verdicts, pages(episode, f"/ui/{episode.instance.page}")]

    episode = build_episode("L3-onboard", 7)
    store = episode.portal.store
    filled = [table for table in episode.portal.site.tables.values() if store.count(table.name)]
    parts["rows"] = [store.cells(table.name, list(table.by_name)) for table in filled]
    parts["articles"] = [vars(article) for article in episode.portal.library.articles.values()]
    records = [f"/ui/record/{table.name}/{store.ids(table.name)[0]}" for table in filled]
    for name, episode.portal.skin in SKINS.items():
        modules = (f"/ui/module/{module.slug}" for module in MODULES[::4])
        parts[f"{name} pages"] = pages(episode, "/", *records, *modules)
    parts["curriculum"] = [curriculum(level) for level in (1, 2, 3)]
    parts["splits"] = [split(name) for name in SPLITS["core"]]
    parts["desk splits"] = [split(name, "desk") for name in SPLITS["desk"]]
    hashes = {
        name: hashlib.sha256(json.dumps(each).encode()).hexdigest()[:12] for name, each in parts.items()
    }
    return {"suite_version": SUITE_VERSION, **hashes}


def python(*arguments, **settings):
    return subprocess.check_output([sys.executable, *arguments], env=os.environ | settings, encoding="utf-8")


def test_the_suite_is_the_one_that_its_version_names_in_any_time_zone_and_hash_seed():
    golden = json.loads(Path(__file__).with_name("golden.json").read_text())
    assert json.loads(python(__file__, **ELSEWHERE)) == golden, __doc__


def test_two_processes_see_the_same_goal_addresses_and_accessibility_text():
    here = python("-c", PLAY, TZ="America/Los_Angeles", PYTHONHASHSEED="1", PYTHONUTF8="1")
    assert here.endswith("reward 1.0\n")
    assert python("-c", PLAY, **ELSEWHERE) == here


@pytest.mark.slow
def test_two_processes_have_the_same_thoughts_in_a_shift():
    here = python("-c", THINK, PYTHONHASHSEED="1", PYTHONUTF8="1").splitlines()
    assert any("explains the past choices" in line for line in here)
    assert python("-c", THINK, **ELSEWHERE).splitlines() == here


if __name__ == "__main__":
    print(json.dumps(fingerprints(), indent=2))
