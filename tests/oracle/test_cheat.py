"""The tasks in BrowserGym's own environment."""

import subprocess
import sys

import gymnasium as gym
import pytest

import workarena_pp
from workarena_pp.oracle import Oracle

# In a process of its own, because Playwright's synchronous API claims the thread that it runs on.
STOCK = """
import workarena_pp
from browsergym.core.env import BrowserEnv
from workarena_pp.env.stock import stock_browsergym

with stock_browsergym():
    env = BrowserEnv(workarena_pp.task_class("L2-offboard"), pre_observation_delay=0)
    obs, _ = env.reset(seed=0)
    print(obs["url"].rsplit(":", 1)[0])
    for part in range(len(env.task)):
        env.task.cheat(env.page, env.chat.messages, part)
        reward, done, _, info = env.task.validate(env.page, env.chat.messages)
        print(reward, done, round(info["progress"], 2))
    env.close()

    env = BrowserEnv(workarena_pp.task_class("L1-impersonate"), pw_context_kwargs=workarena_pp.context_kwargs())
    obs, _ = env.reset(seed=0)
    env.task.cheat(env.page, env.chat.messages)
    print(obs["url"], env.step("noop(0)")[1:3])
    env.close()
"""


def test_cheat_solves_a_task_part_by_part_in_an_unmodified_environment():
    result = subprocess.run([sys.executable, "-c", STOCK], capture_output=True, text=True, timeout=600)
    assert result.stdout.splitlines() == [
        "http://127.0.0.1",
        "0.0 False 0.33",
        "0.0 False 0.67",
        "1.0 True 1.0",
        "http://portal.test/nav/home (1.0, True)",
    ], result.stderr


UPLOADING = """
import workarena_pp
from browsergym.core.env import BrowserEnv
from workarena_pp.env.stock import stock_browsergym
from workarena_pp.oracle import Oracle

with stock_browsergym():
    env = BrowserEnv(workarena_pp.task_class("L2-import-hires"), pre_observation_delay=0)
    obs, _ = env.reset(seed=0)
    env.task.cheat(env.page, env.chat.messages, 0)
    print(env.task.episode.portal.store.count("import"))
    obs, _ = env.reset(seed=0)
    while not obs["last_action"].startswith("upload_file"):
        obs, *_ = env.step(Oracle(env).act(obs))
    print(obs["last_action_error"] or "uploaded")
    env.close()
"""


@pytest.mark.slow
def test_cheat_and_the_oracle_upload_in_an_unmodified_environment():
    result = subprocess.run([sys.executable, "-c", UPLOADING], capture_output=True, text=True, timeout=600)
    assert result.stdout.splitlines() == ["1", "uploaded"], result.stderr


def test_cheat_works_on_the_page_that_our_environment_hands_out():
    with gym.make("browsergym/workarena_pp.L1-knowledge-search", screenshot=False) as env:
        env.reset(seed=0)
        inner = env.unwrapped
        inner.task.cheat(inner.page, inner.chat.messages)
        assert env.step("noop(0)")[1:3] == (1, True)


def test_the_oracle_needs_an_episode():
    with pytest.raises(ValueError, match="has been reset"):
        Oracle(gym.make(workarena_pp.list_tasks(1)[0].id))


def test_cheat_follows_a_look_up_window():
    with gym.make("workarena_pp.L1-impersonate", skin="legacy", screenshot=False) as env:
        env.reset(seed=0)
        inner = env.unwrapped
        inner.task.cheat(inner.page, inner.chat.messages)
        assert env.step("noop(0)")[1:3] == (1, True)
