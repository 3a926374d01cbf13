"""What a suite is: a portal, the tasks set in it, and its standard evaluation."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from workarena_pp.common.dice import Dice
from workarena_pp.knowledge_base.editions import Edition, write_articles
from workarena_pp.portal.library import Article, Library
from workarena_pp.portal.site import Site
from workarena_pp.tasks.desk.shift import ShiftGenerator
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.instance import Instance, Task
from workarena_pp.tasks.l1.atomic import AtomicTask
from workarena_pp.tasks.l2.workflow import Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

PREFIX = "workarena_pp."
CURRICULA = Path(__file__).with_name("curricula")
NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
MAX_DRAWS = 200
Generator = AtomicTask | Workflow[Any] | ShiftGenerator


@dataclass(frozen=True, eq=False, kw_only=True)
class Suite:
    name: str
    site: Site
    atomic_tasks: Sequence[AtomicTask] = ()
    workflows: Sequence[Workflow[Any]] = ()
    shifts: Sequence[ShiftGenerator] = ()
    policies: Sequence[Policy[Any]] = ()
    """The policies in every instance's knowledge base. A change to the list renumbers the articles."""
    policies_vary: bool = True
    """Whether the policies that a task does not turn on are drawn from its seed too."""
    browser_only_skills: Collection[str] = ()
    curriculum_file: Path | None = None

    def tasks(self) -> Iterator[tuple[Task, Generator]]:
        task = partial(Task, suite=self.name)
        for atomic in self.atomic_tasks:
            id = f"{PREFIX}L1-{atomic.name}"
            yield task(id, 1, skill=atomic.kind, family=atomic.kind, max_steps=atomic.max_steps), atomic
        for level in (2, 3):
            for each in (workflow for workflow in self.workflows if level in workflow.levels):
                id = f"{PREFIX}L{level}-{each.name}"
                yield (
                    task(id, level, skill=each.skill, family=each.family, max_steps=each.budget(level)),
                    each,
                )
            for shift in (each for each in self.shifts if level in each.levels):
                id, setting = f"{PREFIX}L{level}-{shift.name}", shift.setting
                shift_task = task(
                    id,
                    level,
                    skill="desk",
                    family=self.name,
                    max_steps=setting.max_steps,
                    difficulty=setting.difficulty,
                    max_calls=setting.max_calls,
                    tickets=setting.tickets[0] if setting.batch else None,
                )
                yield shift_task, shift

    def interfaces(self, task: Task) -> tuple[str, ...]:
        needs_browser = task.level == 1 or task.skill in self.browser_only_skills
        return ("browser",) if needs_browser else ("browser", "tools")

    @cached_property
    def curriculum(self) -> list[tuple[str, int]]:
        lines = self.curriculum_file.read_text(encoding="utf-8").splitlines() if self.curriculum_file else []
        return [(PREFIX + row["task"], int(row["seed"])) for row in csv.DictReader(lines)]

    def draw(self, task: Task, generator: Generator, seed: int) -> Instance:
        """Draws the task's instance, trying again until one is well-posed."""
        reason = None
        for attempt in range(MAX_DRAWS):
            dice = Dice(generator.name, seed, attempt)
            try:
                instance = generator.instance(task, World(seed, dice, self.site))
            except Redraw as redraw:
                reason = redraw
            else:
                if instance.shift is None:
                    instance.start.library = Library(partial(self._articles, seed, instance.editions))
                return instance
        raise RuntimeError(
            f"{generator.name} drew no well-posed instance for seed {seed} in {MAX_DRAWS} tries. Last: {reason}"
        )

    def _articles(self, seed: int, own: Sequence[Edition]) -> list[Article]:
        drawn = self._editions(seed) if self.policies_vary else self._fixed_editions
        others = [each for each in drawn if not own or each.pages[0] is not own[0].pages[0]]
        return write_articles(seed, [*own, *others])

    def _editions(self, seed: int) -> list[Edition]:
        return [edition for policy in self.policies for edition in policy.unused_editions(seed)]

    @cached_property
    def _fixed_editions(self) -> list[Edition]:
        return self._editions(0)


def policies_of(workflows: Sequence[Workflow[Any]]) -> list[Policy[Any]]:
    return list({each.policy.pages[0]: each.policy for each in workflows if each.policy.pages}.values())
