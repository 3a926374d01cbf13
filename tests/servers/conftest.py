import functools
import os
import sys
import time
from dataclasses import dataclass
from typing import Any

import gymnasium
import pytest

from workarena_pp.agents.loading import action_options
from workarena_pp.oracle import Oracle
from workarena_pp.suites.registry import find_task
from workarena_pp.traces.format import AgentSettings
from workarena_pp.traces.observing import observe


@dataclass(frozen=True)
class Played:
    goal: str
    actions: list[str]
    shown: list[str]
    """The result or the page before each action."""
    reward: float
    verdict: dict[str, Any]


@functools.cache
def in_gymnasium(task, seed, interface="tools", stop_after=None, kind="bid"):
    """The oracle's episode. After `stop_after` of its steps, it says too early that it is done."""
    task = find_task(task).id
    more = action_options(AgentSettings(name="oracle", actions=kind), task) if interface == "browser" else {}
    with gymnasium.make(task, interface=interface, screenshot=False, **more) as env:
        obs, _ = env.reset(seed=seed)
        oracle, actions, shown, is_over = Oracle(env), [], [], False
        while not is_over:
            shown.append(obs.get("result") or observe(obs).axtree)
            actions.append("send_msg_to_user('done')" if len(actions) == stop_after else oracle.act(obs))
            obs, reward, terminated, truncated, info = env.step(actions[-1])
            is_over = terminated or truncated
    return Played(obs["goal"], actions, shown, reward, info["task_info"])


@pytest.fixture(scope="session")
def played():
    return in_gymnasium


@pytest.fixture(scope="session")
def command_line():
    """The command as a list, with some Python to run before it, and its environment."""

    def make(*arguments, before=""):
        program = f"{before}\nfrom workarena_pp.cli import main\nmain()"
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        return [sys.executable, "-c", program, *map(str, arguments)], environment

    return make


@pytest.fixture(scope="session")
def eventually():
    def wait(condition):
        give_up = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < give_up
            time.sleep(0.05)

    return wait
