"""Every task by its id."""

import difflib
import importlib
import pkgutil
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.metadata import entry_points
from types import ModuleType
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, WrapperSpec

from workarena_pp.episode import Episode
from workarena_pp.knowledge_base.editions import Edition, write_articles
from workarena_pp.portal.library import Article, Library
from workarena_pp.tasks import l2
from workarena_pp.tasks.l1.all import ATOMIC_TASKS
from workarena_pp.tasks.l2 import office
from workarena_pp.tasks.l2.workflow import Workflow
from workarena_pp.tasks.l3.policy import Policy

PREFIX = "workarena_pp."
ENTRY_POINT_GROUP = "workarena_pp.workflows"
BUILT_IN_SUITES = ("core", "office")
INTERFACES = ("browser", "tools")
LEVELS = (1, 2, 3)
CURRICULUM_SEEDS = range(1_000_000, 1_001_000)
_VERDICT_AT_STEP_LIMIT = WrapperSpec("VerdictAtStepLimit", "workarena_pp.interfaces:VerdictAtStepLimit", {})
NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")


@dataclass(frozen=True)
class Task:
    id: str
    level: int
    suite: str
    skill: str
    family: str
    max_steps: int


@dataclass(frozen=True)
class _Entry:
    task: Task
    build: Callable[[int], Episode]


_ENTRIES: dict[str, _Entry] = {}


def list_tasks(level: int | None = None, skill: str | None = None, suite: str | None = None) -> list[Task]:
    """The tasks that match every argument given."""
    tasks = [entry.task for entry in _ENTRIES.values()]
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
    if PREFIX + name not in _ENTRIES:
        nearest = difflib.get_close_matches(
            name, [each.removeprefix(PREFIX) for each in _ENTRIES], 3, cutoff=0
        )
        raise ValueError(
            f"There is no task {id!r}. The nearest are {', '.join(PREFIX + each for each in nearest)}."
        )
    return _ENTRIES[PREFIX + name].task


def offers(task: Task, interface: str) -> bool:
    """Function calls reach the five office applications, but no files and no service desk."""
    return interface == "browser" or (task.suite == "office" and task.skill != "files")


def check_interface(task: Task, interface: str) -> None:
    if interface not in INTERFACES:
        raise ValueError(f"interface must be {' or '.join(map(repr, INTERFACES))}, not {interface!r}.")
    if not offers(task, interface):
        raise ValueError(
            f"{task.id} needs a browser. The tools interface is for the office suite, except its tasks with files."
        )


def build_episode(id: str, seed: int) -> Episode:
    episode = _ENTRIES[find_task(id).id].build(seed)
    episode.portal.library = Library(partial(_articles, seed, list(episode.editions), episode.portal.suite))
    return episode


@cache
def core_workflows() -> list[Workflow[Any]]:
    return _workflows_in(l2)


@cache
def office_workflows() -> list[Workflow[Any]]:
    return [replace(workflow, suite="office") for workflow in _workflows_in(office)]


def _workflows_in(package: ModuleType) -> list[Workflow[Any]]:
    names = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    modules = (importlib.import_module(f"{package.__name__}.{name}") for name in names)
    return [workflow for module in modules for workflow in getattr(module, "WORKFLOWS", ())]


def _articles(seed: int, own: list[Edition], suite: str) -> list[Article]:
    # Only built-in policies stand by, so that installing a plugin changes no other task's pages.
    workflows = office_workflows() if suite == "office" else core_workflows()
    policies = {each.policy.pages[0]: each.policy for each in workflows if each.policy.pages}
    others = [policy for policy in policies.values() if not own or policy.load()[0] is not own[0].pages[0]]
    standing = (_office_bystanders(each) if suite == "office" else each.bystanders(seed) for each in others)
    return write_articles(seed, [*own, *(edition for editions in standing for edition in editions)])


@cache
def _office_bystanders(policy: Policy[Any]) -> list[Edition]:
    """The same for every seed: no task depends on them, and writing them anew would be most of a tool episode."""
    return policy.bystanders(0)


def register(suite: str, workflows: Iterable[Workflow[Any]]) -> None:
    """Adds each workflow at L2 and L3, as part of a suite of your own naming."""
    if suite in BUILT_IN_SUITES or not NAME.fullmatch(suite):
        raise ValueError(
            f"The suite name {suite!r} must be kebab-case and none of {', '.join(BUILT_IN_SUITES)}."
        )
    _add(list(_workflow_entries(suite, workflows)))


def load_tasks() -> None:
    """Registers the built-in tasks, then imports each plugin, which calls `register`."""
    atomic = [
        _Entry(Task(f"{PREFIX}L1-{each.name}", 1, "core", each.kind, each.kind, each.max_steps), each.episode)
        for each in ATOMIC_TASKS
    ]
    _add([*atomic, *_workflow_entries("core", core_workflows())])
    _add(list(_workflow_entries("office", office_workflows())))
    for plugin in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda each: each.name):
        try:
            # Only imported: when the user imported the plugin first, it is still half loaded here.
            importlib.import_module(plugin.module)
        except Exception as error:
            warnings.warn(f"The workflows of {plugin.module} are left out: {error!r}", stacklevel=2)


def _workflow_entries(suite: str, workflows: Iterable[Workflow[Any]]) -> Iterator[_Entry]:
    for workflow in workflows:
        if not NAME.fullmatch(workflow.name) or re.search(r"-v\d+$", workflow.name):
            raise ValueError(
                f"The workflow name {workflow.name!r} must be kebab-case and not end in -v<digits>."
            )
        for level in workflow.levels:
            id = f"{PREFIX}L{level}-{workflow.name}"
            task = Task(id, level, suite, workflow.skill, workflow.family, workflow.budget(level))
            yield _Entry(task, partial(workflow.episode, level))


def _add(entries: Sequence[_Entry]) -> None:
    ids = Counter([*_ENTRIES, *(entry.task.id for entry in entries)])
    if repeated := [id for id, count in ids.items() if count > 1]:
        raise ValueError(f"Two tasks have the id {repeated[0]}.")
    for entry in sorted(entries, key=lambda each: each.task.level):
        _ENTRIES[entry.task.id] = entry
        for id in (entry.task.id, f"browsergym/{entry.task.id}"):
            # `gymnasium.register` would scan the whole registry for versions of each of some 1,600 ids.
            gymnasium.registry[id] = EnvSpec(
                id,
                entry_point="workarena_pp.interfaces:make_env",
                kwargs={"task_id": entry.task.id},
                max_episode_steps=entry.task.max_steps,
                additional_wrappers=(_VERDICT_AT_STEP_LIMIT,),
                # Observations hold timestamps and the elapsed time.
                nondeterministic=True,
            )
