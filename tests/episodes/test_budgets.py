from dataclasses import replace

import gymnasium
import pytest

from workarena_pp.runs.events import Ended, Recording
from workarena_pp.suites import registry
from workarena_pp.traces.format import AgentSettings, EpisodeKey, RunSettings

ID = "workarena_pp.L3-onboard"


@pytest.fixture(params=[2, 5])
def calls(request, monkeypatch):
    """The task has three steps in a browser, and fewer or more by tools."""
    task = replace(registry.find_task(ID), max_steps=3, max_calls=request.param, difficulty=4)
    monkeypatch.setitem(registry._TASKS, ID, task)
    for id in (ID, f"browsergym/{ID}"):
        monkeypatch.setattr(gymnasium.spec(id), "max_episode_steps", registry.RegisteredLimit(3))
    return request.param


def steps_allowed(env):
    with env:
        env.reset(seed=0)
        taken = next(number for number in range(1, 9) if env.step("nothing()")[3])
    assert env.spec.max_episode_steps == taken
    return taken


def test_tools_have_their_own_budget_unless_the_user_gives_one(calls):
    assert steps_allowed(env := gymnasium.make(ID, interface="tools")) == calls
    assert steps_allowed(gymnasium.make(env.spec)) == calls
    assert steps_allowed(gymnasium.make(f"browsergym/{ID}", interface="tools")) == calls
    assert steps_allowed(gymnasium.make_vec(ID, interface="tools").envs[0]) == calls
    assert steps_allowed(gymnasium.make(ID, interface="tools", max_episode_steps=3)) == 3
    with gymnasium.make(ID) as browser:
        assert browser.spec.max_episode_steps == 3


def test_a_result_has_the_budget_that_applied(calls):
    for interface, budget in (("tools", calls), ("browser", 3)):
        settings = RunSettings(agent=AgentSettings(name="noop"), interface=interface)
        result = Recording(EpisodeKey(ID, 0), settings).end(Ended("out_of_steps")).result
        assert (result.max_steps, result.difficulty) == (budget, 4)


@pytest.mark.parametrize(("interface", "unit"), [("tools", "function calls"), ("browser", "actions")])
def test_a_desk_goal_states_the_budget_that_applies(interface, unit):
    task = registry.find_task("L3-desk-1")
    usual = task.budget(interface)

    def goal(steps):
        with gymnasium.make(task.id, interface=interface, screenshot=False, max_episode_steps=steps) as env:
            return env.reset(seed=0)[0]["goal"]

    assert goal(None) == goal(usual) == registry.build_instance(task.id, 0).goal
    assert f"\nYou have 9 {unit}, the last message included. That is too few to read everything.\n" in goal(9)
    assert f"\nYou have 5000 {unit}, the last message included.\n" in goal(5000)
