"""Compositional enterprise-web tasks for BrowserGym. Importing this registers them with Gymnasium."""

from typing import TYPE_CHECKING

import gymnasium

from workarena_pp.errors import InfrastructureError
from workarena_pp.evaluation import curriculum
from workarena_pp.registry import Task, list_tasks
from workarena_pp.version import SUITE_VERSION

if TYPE_CHECKING:
    from workarena_pp.env.task import PortalTask

__all__ = [
    "SUITE_VERSION",
    "InfrastructureError",
    "Task",
    "context_kwargs",
    "curriculum",
    "list_tasks",
    "task_class",
]


def task_class(id: str) -> type["PortalTask"]:
    """The task as an `AbstractBrowserTask`, which also runs in an unmodified `BrowserEnv`."""
    from workarena_pp.env import task

    return task.task_class(id)


def context_kwargs() -> dict[str, dict[str, str]]:
    """`pw_context_kwargs` that give an unmodified `BrowserEnv` of this process the portal's stable address."""
    from workarena_pp.env import task

    return task.context_kwargs()


def _register() -> None:
    for task in list_tasks():
        for id in (task.id, f"browsergym/{task.id}"):
            gymnasium.register(
                id,
                entry_point="workarena_pp.env.environment:PortalEnv",
                kwargs={"task_id": task.id},
                max_episode_steps=task.max_steps,
                # Observations hold timestamps and the elapsed time.
                nondeterministic=True,
            )


_register()
