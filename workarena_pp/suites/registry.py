"""Every task by its id."""

import difflib
import importlib
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.metadata import entry_points
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, WrapperSpec

from workarena_pp.portal.extension import extended
from workarena_pp.portal.schema import Table
from workarena_pp.suites.core import CORE
from workarena_pp.suites.desk import DESK
from workarena_pp.suites.office import OFFICE
from workarena_pp.suites.own_themes import suite_with
from workarena_pp.suites.suite import NAME, PREFIX, Generator, Suite
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.instance import Instance, Task
from workarena_pp.tasks.l2.workflow import Workflow

ENTRY_POINT_GROUP = "workarena_pp.workflows"
BUILT_IN_SUITES = {suite.name: suite for suite in (CORE, OFFICE, DESK)}
INTERFACES = ("browser", "tools")
LEVELS = (1, 2, 3)
_STEP_BUDGET = WrapperSpec("StepBudget", "workarena_pp.env.entry:StepBudget", {})
_SUITES: dict[str, Suite] = {}
_TASKS: dict[str, Task] = {}
_GENERATORS: dict[str, Generator] = {}


class RegisteredLimit(int):
    """A task's default step limit. Its type tells it from the same number given by the user."""


def list_tasks(level: int | None = None, skill: str | None = None, suite: str | None = None) -> list[Task]:
    """The tasks that match every argument given."""
    tasks = list(_TASKS.values())
    wanted = {"level": level, "skill": skill, "suite": suite}
    for name, value in wanted.items():
        known = sorted({getattr(task, name) for task in tasks})
        if value is not None and value not in known:
            raise ValueError(f"There is no {name} {value!r}. Choose from {', '.join(map(str, known))}.")
    return [
        task for task in tasks if all(value in (None, getattr(task, name)) for name, value in wanted.items())
    ]


def find_task(id: str) -> Task:
    """The task with this id. Its prefixes may be left out."""
    name = id.removeprefix("browsergym/").removeprefix(PREFIX)
    if PREFIX + name not in _TASKS:
        nearest = difflib.get_close_matches(name, [each.removeprefix(PREFIX) for each in _TASKS], 3, cutoff=0)
        raise ValueError(
            f"There is no task {id!r}. The nearest are {', '.join(PREFIX + each for each in nearest)}."
        )
    return _TASKS[PREFIX + name]


def find_suite(name: str) -> Suite:
    if name not in _SUITES:
        raise ValueError(f"There is no suite {name!r}. Choose from {', '.join(_SUITES)}.")
    return _SUITES[name]


def curriculum(level: int, suite: str = "core") -> list[tuple[str, int]]:
    """The (task id, seed) pairs of a suite's standard evaluation, all on held-out seeds."""
    if level not in LEVELS:
        raise ValueError(f"There is no level {level!r}. Choose from 1, 2, 3.")
    pairs = [(id, seed) for id, seed in whole_curriculum(suite) if _TASKS[id].level == level]
    if not pairs:
        raise ValueError(f"The {suite} suite has no curriculum at level {level}.")
    return pairs


def whole_curriculum(suite: str) -> list[tuple[str, int]]:
    if not (pairs := find_suite(suite).curriculum):
        raise ValueError(f"The {suite} suite has no curriculum. Choose seeds of your own.")
    return pairs


def offers(task: Task, interface: str) -> bool:
    return interface in find_suite(task.suite).interfaces(task)


def check_interface(task: Task, interface: str) -> None:
    if interface not in INTERFACES:
        raise ValueError(f"interface must be {' or '.join(map(repr, INTERFACES))}, not {interface!r}.")
    if not offers(task, interface):
        raise ValueError(
            f"{task.id} needs a browser. The tools interface is for L2 and L3, except the tasks with files."
        )


def build_instance(id: str, seed: int) -> Instance:
    task = find_task(id)
    return _SUITES[task.suite].draw(task, _GENERATORS[task.id], seed)


def register(suite: str, workflows: Iterable[Workflow[Any]], tables: Sequence[Table] = ()) -> None:
    """Adds each workflow at L2 and L3 to a suite of your own naming, whose portal is the core's with `tables`."""
    _check_suite_name(suite, taken=[name for name, each in _SUITES.items() if each.shifts])
    # Only the core's policies stand by, so that one plugin's workflow changes no other's pages.
    added = Suite(
        name=suite, site=_SUITES.get(suite, CORE).site, workflows=list(workflows), policies=CORE.policies
    )
    _check_names(added)
    _add(replace(added, site=extended(added.site, tables)) if tables else added)


def register_themes(suite: str, themes: Sequence[Theme]) -> None:
    """Adds `L2-<suite>-1` to `L3-<suite>-8`: desk shifts in each of which one of these themes occurs."""
    _check_suite_name(suite, taken=_SUITES)
    added = suite_with(suite, themes)
    _check_names(added)
    _add(added)


def load_tasks() -> None:
    """Registers the built-in tasks, then imports each plugin, which calls `register`."""
    for suite in BUILT_IN_SUITES.values():
        _check_names(suite)
        _add(suite)
    for plugin in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda each: each.name):
        try:
            # Only imported: when the user imported the plugin first, it is still half loaded here.
            importlib.import_module(plugin.module)
        except Exception as error:
            warnings.warn(f"The workflows of {plugin.module} are left out: {error!r}", stacklevel=2)


def _check_suite_name(name: str, taken: Iterable[str]) -> None:
    taken = dict.fromkeys([*BUILT_IN_SUITES, *taken])
    if name in taken or not NAME.fullmatch(name):
        raise ValueError(f"The suite name {name!r} must be kebab-case and none of {', '.join(taken)}.")


def _check_names(suite: Suite) -> None:
    for workflow in suite.workflows:
        if not NAME.fullmatch(workflow.name) or re.search(r"-v\d+$", workflow.name):
            raise ValueError(
                f"The workflow name {workflow.name!r} must be kebab-case and not end in -v<digits>."
            )
    ids = Counter([*_TASKS, *(task.id for task, _ in suite.tasks())])
    if repeated := [id for id, count in ids.items() if count > 1]:
        raise ValueError(f"Two tasks have the id {repeated[0]}.")


def _add(suite: Suite) -> None:
    earlier = _SUITES[suite.name].workflows if suite.name in _SUITES else ()
    _SUITES[suite.name] = replace(suite, workflows=[*earlier, *suite.workflows]) if earlier else suite
    for task, generator in suite.tasks():
        _TASKS[task.id], _GENERATORS[task.id] = task, generator
        for id in (task.id, f"browsergym/{task.id}"):
            # `gymnasium.register` would scan the whole registry for versions of each of some 1,600 ids.
            gymnasium.registry[id] = EnvSpec(
                id,
                entry_point="workarena_pp.env.entry:make_env",
                kwargs={"task_id": task.id},
                max_episode_steps=RegisteredLimit(task.max_steps),
                additional_wrappers=(_STEP_BUDGET,),
                # Observations hold timestamps and the elapsed time.
                nondeterministic=True,
            )
