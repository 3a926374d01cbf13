"""What the benchmarks share: the episodes that they play, and a description of the machine."""

import os
import platform
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gymnasium as gym

import workarena_pp
from workarena_pp.env.browsers import browser_version
from workarena_pp.oracle import Oracle


@dataclass(frozen=True)
class Recording:
    task_id: str
    seed: int
    actions: list[str]
    errors: list[str]
    reward: float


def measured_tasks() -> list[workarena_pp.Task]:
    """The atomic tasks, onboarding and offboarding: between them they visit every kind of page."""
    tasks = workarena_pp.list_tasks(suite="core")
    return [task for task in tasks if task.level == 1 or task.family in ("onboard", "offboard")]


def one_task_of_each_kind() -> list[str]:
    first: dict[tuple[int, str], str] = {}
    for task in measured_tasks():
        first.setdefault((task.level, task.family), task.id)
    return list(first.values())


def play_oracle(env: gym.Env[Any, Any], task_id: str, seed: int) -> Recording:
    observation, _ = env.reset(seed=seed)
    oracle = Oracle(env)
    actions, errors = [], []
    while True:
        actions.append(oracle.act(observation))
        observation, reward, terminated, truncated, _ = env.step(actions[-1])
        if observation["last_action_error"]:
            errors.append(observation["last_action_error"])
        if terminated or truncated:
            return Recording(task_id, seed, actions, errors, float(reward))


def record(task_id: str, seed: int, screenshot: bool = False) -> Recording:
    with gym.make(task_id, screenshot=screenshot) as env:
        return play_oracle(env, task_id, seed)


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    models = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    load = f", load average {os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else ""
    return (
        f"{os.cpu_count()} cores of {models[0] if models else platform.processor()}{load}, "
        f"Python {platform.python_version()}, Chromium {browser_version()}"
    )
