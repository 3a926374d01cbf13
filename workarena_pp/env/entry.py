"""The entry point of every task id: a browser, or function calls."""

from typing import Any, SupportsFloat

import gymnasium
from gymnasium.wrappers import TimeLimit

from workarena_pp.common.screens import COMPUTER_USE
from workarena_pp.suites.registry import RegisteredLimit, check_interface, find_task


def make_env(
    task_id: str, *, interface: str = "browser", actions: str | None = None, **arguments: Any
) -> gymnasium.Env[Any, Any]:
    check_interface(find_task(task_id), interface)
    if actions is not None and (actions not in COMPUTER_USE or interface == "tools"):
        raise ValueError(
            f"actions is for computer use in a browser, and is 'pixels' or 'grid'. It cannot be {actions!r} with "
            f"interface={interface!r}. BrowserGym's own action sets are chosen by action_mapping."
        )
    # Imported late, so that function calls never load the browser's libraries.
    if interface == "tools":
        from workarena_pp.tools.environment import ToolEnv

        return ToolEnv(task_id, **arguments)
    if actions:
        from workarena_pp.env.computer.environment import ComputerEnv

        return ComputerEnv(task_id, actions=actions, **arguments)
    from workarena_pp.env.environment import PortalEnv

    return PortalEnv(task_id, **arguments)


class StepBudget(gymnasium.Wrapper[Any, Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """Counts the steps before a snapshot towards `TimeLimit`, and gives the whole `task_info` when they run out."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self)
        if (
            isinstance(env, TimeLimit)
            and env.spec
            and isinstance(env.spec.max_episode_steps, RegisteredLimit)
        ):
            given = env.spec.kwargs
            task = find_task(given["task_id"])
            env = TimeLimit(env.env, task.budget(given.get("interface", "browser"), given.get("actions")))
        gymnasium.Wrapper.__init__(self, env)
        self._limit = env.spec.max_episode_steps if env.spec else None
        env.unwrapped.step_limit = self._limit  # type: ignore[attr-defined]

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        episode = self.get_wrapper_attr("episode")
        if truncated := truncated or bool(self._limit and episode.steps_taken >= self._limit):
            episode.out_of_steps, info["task_info"] = True, episode.verdict()
        return observation, reward, terminated, truncated, info
