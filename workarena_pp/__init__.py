"""Compositional enterprise-web tasks for BrowserGym. Importing this registers them with Gymnasium."""

import gc
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

# Declaring the tasks makes no garbage, but enough objects to set off a collection over the caller's whole heap.
_collecting = gc.isenabled()
gc.disable()
try:
    from workarena_pp.agents import compact
    from workarena_pp.common.errors import InfrastructureError, Unrecoverable
    from workarena_pp.common.version import SUITE_VERSION
    from workarena_pp.suites import registry
    from workarena_pp.suites.registry import curriculum, list_tasks
    from workarena_pp.suites.splits import split
    from workarena_pp.tasks.instance import Task

    registry.load_tasks()
finally:
    if _collecting:
        gc.enable()

if TYPE_CHECKING:
    from workarena_pp.env.task import PortalTask

__all__ = [
    "SUITE_VERSION",
    "InfrastructureError",
    "Task",
    "Unrecoverable",
    "compact_observation",
    "context_kwargs",
    "curriculum",
    "list_tasks",
    "split",
    "task_class",
]


def task_class(id: str) -> type["PortalTask"]:
    """The task as an `AbstractBrowserTask`, which also runs in an unmodified `BrowserEnv`."""
    from workarena_pp.env import task

    return task.task_class(id)


def compact_observation(obs: Mapping[str, Any], tokens: int = compact.TOKENS) -> str:
    """The parts of the page that matter most for the goal, with their bids. With the goal, about `tokens`."""
    from workarena_pp.traces.observing import axtree_text

    return compact.compact_page(obs["goal"], axtree_text(obs), tokens)


def context_kwargs() -> dict[str, dict[str, str]]:
    """`pw_context_kwargs` that give an unmodified `BrowserEnv` of this process the portal's stable address."""
    from workarena_pp.env import task

    return task.context_kwargs()
