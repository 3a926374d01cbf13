import gymnasium
import pytest

from workarena_pp.oracle import Oracle


@pytest.fixture(scope="session")
def oracle_script():
    """Plays an episode outside any harness, and returns its goal and the oracle's actions."""

    def record(task_id, seed):
        with gymnasium.make(task_id, screenshot=False) as env:
            obs, _ = env.reset(seed=seed)
            oracle, actions, ended = Oracle(env), [], False
            while not ended:
                actions.append(oracle.act(obs))
                obs, reward, ended, truncated, _ = env.step(actions[-1])
                assert ended or not truncated
            assert reward == 1
            return obs["goal"], actions

    return record
