"""Every task by its id."""

import difflib
import importlib
import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.metadata import entry_points
from types import ModuleType
from typing import Any

from workarena_pp.episode import Episode
from workarena_pp.knowledge_base.editions import Edition, write_articles
from workarena_pp.portal.library import Article, Library
from workarena_pp.tasks import l2
from workarena_pp.tasks.l1.all import ATOMIC_TASKS
from workarena_pp.tasks.l2 import office
from workarena_pp.tasks.l2.workflow import Workflow

PREFIX = "workarena_pp."
ENTRY_POINT_GROUP = "workarena_pp.workflows"
LEVELS = (1, 2, 3)
CURRICULUM_SEEDS = range(1_000_000, 1_001_000)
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


def list_tasks(level: int | None = None, skill: str | None = None, suite: str | None = None) -> list[Task]:
    """The tasks that match every argument given."""
    tasks = [entry.task for entry in _entries().values()]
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
    if PREFIX + name not in _entries():
        nearest = difflib.get_close_matches(
            name, [each.removeprefix(PREFIX) for each in _entries()], 3, cutoff=0
        )
        raise ValueError(
            f"There is no task {id!r}. The nearest are {', '.join(PREFIX + each for each in nearest)}."
        )
    return _entries()[PREFIX + name].task


def build_episode(id: str, seed: int) -> Episode:
    episode = _entries()[find_task(id).id].build(seed)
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
    return write_articles(
        seed, [*own, *(edition for policy in others for edition in policy.bystanders(seed))]
    )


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


@cache
def _entries() -> dict[str, _Entry]:
    found = [
        _Entry(Task(f"{PREFIX}L1-{each.name}", 1, "core", each.kind, each.kind, each.max_steps), each.episode)
        for each in ATOMIC_TASKS
    ]
    found += _workflow_entries("core", core_workflows())
    found += _workflow_entries("office", office_workflows())
    for plugin in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda each: each.name):
        found += _workflow_entries(plugin.name, plugin.load())
    entries: dict[str, _Entry] = {}
    for entry in sorted(found, key=lambda each: each.task.level):
        if entries.setdefault(entry.task.id, entry) is not entry:
            raise ValueError(f"Two tasks have the id {entry.task.id}.")
    return entries
