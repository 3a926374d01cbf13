"""Asynchronous vector environments. Those with a browser are in tests/env."""

import gc
import re
import tempfile
from pathlib import Path

import gymnasium as gym

from workarena_pp.suites.registry import find_task

TASK = "workarena_pp.L3-desk-1"


def played(**mode):
    envs = gym.make_vec(TASK, num_envs=2, interface="tools", **mode)
    seen = [envs.reset(seed=3)[0]]
    for at in range(find_task(TASK).budget("tools") + 1):
        other = "send_msg_to_user('done')" if at == 2 else "knowledge_search('é')"
        obs, reward, terminated, truncated, _ = envs.step(("knowledge_get('HB-100')", other))
        seen.append((dict(obs), list(reward), list(terminated), list(truncated)))
    envs.close()
    return seen


def test_async_mode_gives_what_sync_mode_gives_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    seen = played(vectorization_mode="async")
    assert seen == played(vectorization_mode="sync")
    assert type(seen[0]) is dict
    assert (seen[3][2], seen[-2][3]) == ([False, True], [True, False])
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_the_manuals_example_prints_what_it_says(capsys):
    manual = (Path(__file__).parents[2] / "docs/environment.md").read_text(encoding="utf-8")
    (example,) = (
        each for each in re.findall(r"```python\n(.*?)```", manual, re.DOTALL) if "make_vec" in each
    )
    exec(example, {"__name__": "__main__"})
    assert f"# {capsys.readouterr().out}" in example


def test_without_copies_the_observation_follows_the_steps():
    envs = gym.make_vec(TASK, 2, "async", {"copy": False}, interface="tools")
    obs, _ = envs.reset(seed=0)
    envs.step(("a()", "b()"))
    assert obs["last_action"] == ("a()", "b()")
    envs.close()
