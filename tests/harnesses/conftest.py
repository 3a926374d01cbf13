from functools import cache

import gymnasium
import pytest

from workarena_pp.common.calls import parse_call
from workarena_pp.oracle import Oracle


@pytest.fixture(scope="session")
def oracle_script():
    """Plays an episode outside any harness, and returns its goal and the oracle's actions."""

    def record(task_id, seed, **options):
        with gymnasium.make(task_id, screenshot=False, **options) as env:
            obs, _ = env.reset(seed=seed)
            oracle, actions, ended = Oracle(env), [], False
            while not ended:
                actions.append(oracle.act(obs))
                obs, reward, ended, truncated, _ = env.step(actions[-1])
                assert ended or not truncated
            assert reward == 1
            return obs["goal"], actions

    return record


@pytest.fixture(scope="session")
def oracle_calls(oracle_script):
    """The goal and the oracle's function calls. Unless `right`, a message takes the place of the last two."""

    @cache
    def record(task_id, seed):
        goal, actions = oracle_script(task_id, seed, interface="tools")
        return goal, [{"name": call.name, "arguments": call.kwargs} for call in map(parse_call, actions)]

    def script(task_id, seed, right=True):
        goal, calls = record(task_id, seed)
        return goal, [*calls] if right else [
            *calls[:-2],
            {"name": "send_msg_to_user", "arguments": {"text": "done"}},
        ]

    return script


@pytest.fixture(scope="session")
def in_gymnasium():
    """Takes the actions outside any harness, and returns each one's result, the return and the verdict."""

    def play(task_id, seed, actions, interface="tools", **options):
        with gymnasium.make(task_id, interface=interface, screenshot=False, **options) as env:
            env.reset(seed=seed)
            observations, rewards, *_ = zip(*map(env.step, actions), strict=True)
            return [each.get("result") for each in observations], sum(rewards), env.unwrapped.verdict()

    return play
