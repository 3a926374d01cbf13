"""The entry point of every task id: a browser, or function calls."""

from typing import Any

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
