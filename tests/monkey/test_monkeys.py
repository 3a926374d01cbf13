"""Whatever the monkeys send, `step` returns, and no action waits out the browser's patience."""

import json

import gymnasium as gym
import pytest
from browsergym.core.action.highlevel import HighLevelActionSet
from monkeys import BrowserMonkey, ToolMonkey

from workarena_pp.agents.base import action_set, every_action
from workarena_pp.common.calls import parse_call
from workarena_pp.env.patience import PATIENCE_MS
from workarena_pp.traces.observing import observe


def in_the_browser(task, skin, actions, seed, steps):
    """Returns the number of actions that worked."""
    # With no mapping given, the environment takes BrowserGym's default one.
    mapping = {"action_mapping": actions.to_python_code} if actions else {}
    monkey, worked = BrowserMonkey(seed, (actions or HighLevelActionSet()).action_set), 0
    with gym.make(
        f"workarena_pp.{task}", skin=skin, screenshot=False, max_episode_steps=steps, **mapping
    ) as env:
        obs, _ = env.reset(seed=seed)
        for step in range(steps):
            action = monkey.act(obs)
            print(step, ascii(action[:200]))
            obs, reward, terminated, _, _ = env.step(action)
            assert (reward, terminated) == (0, False)
            assert f"{PATIENCE_MS}" not in obs["last_action_error"]
            assert not obs["last_action_error"].startswith("InfrastructureError")
            observe(obs, html=step % 10 == 0)
            worked += not obs["last_action_error"]
    return worked


def by_tools(task, seed, steps):
    """Returns the tools that worked."""
    monkey, worked = ToolMonkey(seed), set()
    with gym.make(f"workarena_pp.{task}", interface="tools", max_episode_steps=steps) as env:
        obs, _ = env.reset(seed=seed)
        for step in range(steps):
            action = monkey.act(obs)
            if (call := parse_call(action)) and step % 2:
                action = {
                    "name": call.name,
                    "arguments": call.kwargs if step % 3 else json.dumps(call.kwargs),
                }
            obs, reward, terminated, _, _ = env.step(action)
            assert (reward, terminated) == (0, False)
            assert ("error" in json.loads(obs["result"])) == bool(obs["last_action_error"])
            if not obs["last_action_error"]:
                worked.add(call.name)
    return worked


def test_a_short_visit_to_the_browser():
    assert in_the_browser("L2-onboard", "default", every_action(), seed=0, steps=10) > 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "skin", "actions", "seed"),
    [
        ("L1-create-incident", "default", None, 1),
        ("L1-create-change", "legacy", every_action(), 2),
        ("L1-create-hardware", "modern", every_action(), 3),
        ("L2-import-hires", "default", action_set("bid", True), 4),
        ("L3-export-backlog", "default", action_set("coord"), 5),
    ],
)
def test_a_long_visit_to_the_browser(task, skin, actions, seed):
    assert in_the_browser(task, skin, actions, seed, steps=50) > 12


def test_a_few_hundred_calls():
    assert len(by_tools("L2-plot-if-total", seed=0, steps=300)) > 10


@pytest.mark.slow
def test_a_few_thousand_calls():
    assert len(by_tools("L2-cancel-next-meeting-by-person", seed=1, steps=2500)) > 25


@pytest.mark.parametrize("steps", [400, pytest.param(6000, marks=pytest.mark.slow)])
def test_no_call_breaks_the_service_desks_tools(steps):
    assert len(by_tools("L3-infeasible-create-incident-marked", seed=2, steps=steps)) > 6
