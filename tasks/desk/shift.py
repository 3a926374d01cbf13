"""A shift: one seed's handbook, notices and queue, as an instance at L2 or L3."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar

from workarena_pp.portal.background.desk_words import AGENT_ROLE
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.entries import Chatter
from workarena_pp.portal.library import Library
from workarena_pp.steps.live import Ask
from workarena_pp.tasks.desk.articles import write_handbook
from workarena_pp.tasks.desk.course import Course
from workarena_pp.tasks.desk.dial import Setting
from workarena_pp.tasks.desk.goal import write_goal
from workarena_pp.tasks.desk.handling import procedure_for
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.desk.notices import Noticeboard
from workarena_pp.tasks.desk.pools import Pool
from workarena_pp.tasks.desk.queue import Queue
from workarena_pp.tasks.desk.rules import draw_handbook
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.waivers import add_others_waivers
from workarena_pp.tasks.drawing import Redraw, collector_paused
from workarena_pp.tasks.instance import Instance, Task
from workarena_pp.tasks.runbooks.handbook import MECHANISMS, Handbook, Procedure
from workarena_pp.tasks.runbooks.sources import StoreSources
from workarena_pp.tasks.world import World

if TYPE_CHECKING:
    from workarena_pp.tasks.desk.arrivals import Arrival


@dataclass(frozen=True, eq=False)
class Shift:
    book: Handbook
    jobs: Sequence[StagedJob]
    """The jobs of the present queue. A week or a month has them only once it is under way, in `Episode.present`."""
    setting: Setting
    need: int
    """The calls that a careful searcher needs at L3, as counted while the queue was filled."""
    arrivals: Sequence["Arrival"] = ()
    """The batches of a week or a month."""

    @cached_property
    def tickets(self) -> dict[str, dict[str, Any]]:
        """By number, each ticket's shape, theme and mechanisms, and the question that it needs, if any.

        It has a mechanism if falling for that trap, or taking its twin for one, gets the ticket wrong.
        """
        about = {}
        for job in self.jobs:
            for work in job.right:
                ticket, procedure = work.case.ticket, procedure_for(work)
                about[ticket.name] = {
                    "shape": procedure.runbook.shape,
                    "theme": procedure.theme,
                    "mechanisms": [each for each in MECHANISMS if job.has(each, ticket)],
                    "question": next(
                        (each.question for each in work.reader.writes if isinstance(each, Ask)), None
                    ),
                }
        return dict(sorted(about.items()))


@dataclass(frozen=True, eq=False)
class ShiftGenerator:
    name: str
    setting: Setting
    themes: Sequence[Theme]
    levels: ClassVar[tuple[int, ...]] = (2, 3)

    @collector_paused()
    def instance(self, task: Task, world: World) -> Instance:
        setting, portal = self.setting, world.portal
        book, themes = self._open_desk(world)
        queue = Queue(world, book, setting, themes)
        self._add_overrides(world, book, queue.in_use)
        queue.fill()
        course = Course(portal, book, queue.jobs, reads_articles=task.level == 3)
        if course.browser_actions() > setting.actions:
            raise Redraw("It takes too long in a browser.")
        given = course.articles() if task.level == 2 else []
        # Wrong approaches are tried later, on rows that can be rehearsed on.
        rehearsed = replace(portal, store=portal.store.copy())
        for job in queue.jobs:
            job.sources = StoreSources(rehearsed, job.sources.coming)
        return Instance(
            task,
            world.seed,
            start=portal,
            goal=write_goal(task, portal.library, given),
            steps=course.steps(),
            shift=Shift(book, queue.jobs, setting, queue.need),
        )

    def _open_desk(self, world: World) -> tuple[Handbook, list[Theme]]:
        """Draws the handbook, from the themes that the seed may use."""
        world.portal.chatter = Chatter(world.seed, self.setting.chatter)
        world.add("role_grant", user=world.agent, role=AGENT_ROLE, state="Active", last_used=TODAY)
        themes = [each for each in self.themes if Pool(world.seed).has_theme(each.name)]
        book = draw_handbook(world, self.setting, themes)
        world.portal.library = Library(partial(write_handbook, world.seed, book, themes, self.setting))
        return book, themes

    def _add_overrides(self, world: World, book: Handbook, in_use: Sequence[Procedure]) -> Noticeboard | None:
        if "exception" in self.setting.mechanisms:
            add_others_waivers(world, book)
        if not self.setting.notices:
            return None
        board = Noticeboard(world, book, self.setting)
        board.fill(in_use)
        return board
