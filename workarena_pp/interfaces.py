"""The entry point of every task id: a browser, or function calls."""

from typing import Any, SupportsFloat

import gymnasium

from workarena_pp.registry import check_interface, find_task


def make_env(task_id: str, *, interface: str = "browser", **arguments: Any) -> gymnasium.Env[Any, Any]:
    check_interface(find_task(task_id), interface)
    # Imported late, so that function calls never load the browser's libraries.
    if interface == "tools":
        from workarena_pp.tools.environment import ToolEnv

        return ToolEnv(task_id, **arguments)
    from workarena_pp.env.environment import PortalEnv

    return PortalEnv(task_id, **arguments)


class VerdictAtStepLimit(gymnasium.Wrapper[Any, Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """Gives the whole `task_info` when the steps run out. Only a wrapper outside `TimeLimit` can see that."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self)
        gymnasium.Wrapper.__init__(self, env)

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        if truncated:
            info["task_info"] = self.get_wrapper_attr("verdict")()
        return observation, reward, terminated, truncated, info
