"""A shift: one seed's handbook, notices and queue, as an instance at L2 or L3."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from workarena_pp.portal.background.desk_words import AGENT_ROLE
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.entries import Chatter
from workarena_pp.portal.library import Library
from workarena_pp.steps import AnyOf, Finish, Step
from workarena_pp.steps.desk import ReadHandbook
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.step import Role, branches
from workarena_pp.tasks.desk.actions import browser_actions
from workarena_pp.tasks.desk.articles import write_handbook
from workarena_pp.tasks.desk.dial import Setting
from workarena_pp.tasks.desk.goal import write_goal
from workarena_pp.tasks.desk.handling import procedure_for, take_queue
from workarena_pp.tasks.desk.jobs import StagedJob, netted
from workarena_pp.tasks.desk.need import Itinerary
from workarena_pp.tasks.desk.notices import Noticeboard
from workarena_pp.tasks.desk.overriding import add_others_waivers
from workarena_pp.tasks.desk.pools import Pool
from workarena_pp.tasks.desk.queue import Queue
from workarena_pp.tasks.desk.rules import draw_handbook
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.drawing import Redraw, collector_paused
from workarena_pp.tasks.instance import Instance, Task
from workarena_pp.tasks.runbooks.handbook import APPROVALS, MECHANISMS, Handbook, site_guide
from workarena_pp.tasks.runbooks.reader import Reader
from workarena_pp.tasks.runbooks.sources import StoreSources
from workarena_pp.tasks.runbooks.work import RIGHT, Approach, Work
from workarena_pp.tasks.world import World


@dataclass(frozen=True, eq=False)
class Shift:
    book: Handbook
    jobs: Sequence[StagedJob]
    setting: Setting
    need: int
    """The calls that a careful searcher needs at L3, as counted while the queue was filled."""

    @cached_property
    def tickets(self) -> dict[str, dict[str, Any]]:
        """Each ticket's shape, theme and mechanisms, by its number.

        It has a mechanism if falling for that trap, or taking its twin for one, gets the ticket wrong.
        """
        about = {}
        for job in self.jobs:
            missed = {
                each: [*job.misses(Approach(naive=each)), *job.misses(Approach(wary=each))]
                for each in MECHANISMS
            }
            for work in job.right:
                ticket, procedure = work.case.ticket, procedure_for(work)
                mechanisms = [each for each in MECHANISMS if ticket in missed[each]]
                about[ticket.name] = {
                    "shape": procedure.runbook.shape,
                    "theme": procedure.theme,
                    "mechanisms": mechanisms,
                }
        return dict(sorted(about.items()))


@dataclass(frozen=True, eq=False)
class ShiftGenerator:
    name: str
    setting: Setting
    themes: Sequence[Theme]

    @collector_paused()
    def instance(self, task: Task, world: World) -> Instance:
        setting, portal = self.setting, world.portal
        portal.chatter = Chatter(world.seed, setting.chatter)
        world.add("role_grant", user=world.agent, role=AGENT_ROLE, state="Active", last_used=TODAY)
        themes = [each for each in self.themes if Pool(world.seed).has_theme(each.name)]
        book = draw_handbook(world, setting, themes)
        queue = Queue(world, book, setting, themes)
        if "exception" in setting.mechanisms:
            add_others_waivers(world, book)
        if setting.notices:
            Noticeboard(world, book, setting).fill(queue.in_use)
        queue.fill()
        sources, opening = StoreSources(portal), Reader(StoreSources(portal))
        take_queue(opening, book, portal.user_name)
        in_turn = sorted(queue.jobs, key=lambda job: min(case.ticket for case in job.cases))
        itinerary = Itinerary(sources, [opening, *(work.reader for job in in_turn for work in job.right)])
        jobs = [_job(job, itinerary, partial(_worked, job, opening, task.level)) for job in in_turn]
        steps = [*itinerary.steps(opening), *jobs, Finish()]
        route = next(branches(steps))
        if browser_actions(route, portal.user_name) > setting.actions:
            raise Redraw("It takes too long in a browser.")
        portal.library = Library(partial(write_handbook, world.seed, book, themes, setting))
        given = _articles_needed(book, sources, opening, in_turn) if task.level == 2 else []
        # Wrong approaches are tried later, on rows that can be rehearsed on.
        rehearsed = StoreSources(replace(portal, store=portal.store.copy()))
        for job in queue.jobs:
            job.sources = rehearsed
        return Instance(
            task,
            world.seed,
            start=portal,
            goal=write_goal(task, portal.library, given),
            steps=list(_without_articles(steps)) if given else steps,
            shift=Shift(book, queue.jobs, setting, queue.need),
        )


def writes_of(works: Iterable[Work]) -> list[Step]:
    return [step for work in works for step in work.reader.writes]


def _worked(job: StagedJob, opening: Reader, level: int, way: int) -> list[Step]:
    """The job's steps under one allocation, if nothing but the opening has been read before it."""
    readers = [work.reader for work in job.right_ways[way]]
    itinerary = Itinerary(job.sources, [opening, *readers])
    steps = [step for reader in readers for step in itinerary.steps(reader)]
    return steps if level == 3 else list(_without_articles(steps))


def _job(job: StagedJob, itinerary: Itinerary, worked: Callable[[int], list[Step]]) -> Job:
    first, *others = job.right_ways
    ways = [
        {work.case.ticket.name: list(netted(itinerary.steps(work.reader))) for work in first},
        *({work.case.ticket.name: list(netted(work.reader.writes)) for work in way} for way in others),
    ]
    tickets = {
        step: number
        for way in ways
        for number, steps in way.items()
        for step in steps
        if step.role is Role.WORK
    }
    alternatives = [[step for steps in way.values() for step in steps] for way in ways]
    records = {(ref.table, id) for ref, id in job.cast.items()}
    return Job([AnyOf(alternatives)] if others else alternatives[0], tickets, records, worked)


def _articles_needed(
    book: Handbook, sources: StoreSources, opening: Reader, jobs: Sequence[StagedJob]
) -> list[str]:
    """Under any of the best allocations, and with those that a reader must check only to find nothing."""
    readers = [opening, *(work.reader for job in jobs for way in job.right_ways for work in way)]
    itinerary = Itinerary(sources, readers)
    numbers = [
        step.number for each in readers for step in itinerary.steps(each) if isinstance(step, ReadHandbook)
    ]
    if "exception" in book.mechanisms:
        numbers += [book.number(site_guide(work.site())) for job in jobs for work in job.works(RIGHT)]
    if book.owners_may_mail:
        numbers.append(book.number(APPROVALS))
    return list(dict.fromkeys(numbers))


def _without_articles(steps: Iterable[Step]) -> Iterable[Step]:
    for step in steps:
        if isinstance(step, Job):
            yield replace(step, steps=list(_without_articles(step.steps)))
        elif isinstance(step, AnyOf):
            yield AnyOf([list(_without_articles(each)) for each in step.alternatives])
        elif not isinstance(step, ReadHandbook):
            yield step
