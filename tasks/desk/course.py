"""The steps that work one queue: the opening reads, then each job, then the last message."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from workarena_pp.portal.state import Portal
from workarena_pp.steps import AnyOf, Finish, Step, Update
from workarena_pp.steps.desk import ReadHandbook, ResolveTicket
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.live import Ask, AskNoMore, ReadNews, TakeBack
from workarena_pp.steps.step import Role
from workarena_pp.steps.values import Constrained, reference
from workarena_pp.tasks.desk.actions import browser_actions
from workarena_pp.tasks.desk.handling import take_queue
from workarena_pp.tasks.desk.itinerary import Itinerary
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.runbooks.handbook import APPROVALS, Handbook, is_article, site_guide
from workarena_pp.tasks.runbooks.reader import Reader
from workarena_pp.tasks.runbooks.sources import StoreSources
from workarena_pp.tasks.runbooks.work import RIGHT, Work


class Course:
    def __init__(
        self,
        portal: Portal,
        book: Handbook,
        jobs: Iterable[StagedJob],
        *,
        reads_articles: bool = True,
        after: Hashable | None = None,
    ) -> None:
        """Orders the jobs' steps. `after` is the event that brought these tickets, if others came before them."""
        self._book, self._reads_articles, self._after = book, reads_articles, after
        self._sources, self._opening = StoreSources(portal), Reader(StoreSources(portal))
        take_queue(self._opening, book, portal.user_name)
        self._jobs = sorted(jobs, key=lambda job: min(case.ticket for case in job.cases))
        self._works = [work for job in self._jobs for work in job.right]
        itinerary = Itinerary(
            self._sources, [self._opening, *(work.reader for work in self._works)], after=after
        )
        self._first = itinerary.steps(self._opening)
        self._taken = {work: itinerary.steps(work.reader) for work in self._works}
        self._alone: dict[tuple[StagedJob, int], dict[Work, list[Step]]] = {}
        """The steps of each job and allocation, kept so that a read is the same step before and after news."""

    def steps(self) -> list[Step]:
        return [*self._wanted(self._first), *map(self._job, self._jobs), Finish()]

    def browser_actions(self) -> int:
        taken = (step for work in self._works for step in _netted(self._taken[work]))
        return browser_actions([*self._first, *taken, Finish()], self._sources.portal.user_name)

    def articles(self) -> list[str]:
        """The numbers of the articles that any right way reads, and of those that must be checked to find nothing."""
        book, jobs = self._book, self._jobs
        readers = [self._opening, *(work.reader for job in jobs for way in job.right_ways for work in way)]
        numbers = [key for each in readers for key in each.log if is_article(key)]
        if "exception" in book.mechanisms:
            numbers += [book.number(site_guide(work.site())) for job in jobs for work in job.works(RIGHT)]
        if book.owners_may_mail:
            numbers.append(book.number(APPROVALS))
        return list(dict.fromkeys(numbers))

    def _job(self, job: StagedJob) -> Job:
        (first, *others), overtaken = job.right_ways, job.right[0].overtaken
        ways = [
            {work: self._final(work, self._taken[work]) for work in first},
            *({work: self._final(work, work.reader.writes) for work in way} for way in others),
        ]
        interim = self._interim(self._taken[first[0]]) if overtaken else []
        labelled = [*(each for way in ways for each in way.items()), (first[0], interim)]
        tickets = {
            step: work.case.ticket.name
            for work, steps in labelled
            for step in steps
            if step.role is not Role.READ
        }
        alternatives = [[step for steps in way.values() for step in steps] for way in ways]
        steps = [AnyOf(alternatives)] if others else alternatives[0]
        worked = partial(self._worked, job, is_interim=False)
        before_news = (
            Job(interim, tickets, job.records, partial(worked, is_interim=True)) if overtaken else None
        )
        return Job(steps, tickets, job.records, worked, before_news)

    def _worked(self, job: StagedJob, way: int, *, is_interim: bool) -> list[Step]:
        """The job's steps under one allocation, if nothing but the opening has been read before it."""
        if (job, way) not in self._alone:
            works = job.read_in_full(way)
            itinerary = Itinerary(
                job.sources, [self._opening, *(work.reader for work in works)], after=self._after
            )
            self._alone[job, way] = {work: itinerary.steps(work.reader) for work in works}
        taken = self._alone[job, way]
        if is_interim:
            return self._interim(taken[job.right[0]])
        return [step for work, steps in taken.items() for step in self._final(work, steps)]

    def _final(self, work: Work, taken: Sequence[Step]) -> list[Step]:
        """The work's steps, without the writes that news has overtaken."""
        steps = [each for each in taken if each not in work.overtaken and not isinstance(each, TakeBack)]
        question = next((each.question for each in steps if isinstance(each, Ask)), "")
        limit = [AskNoMore(work.case.ticket.name, question)] * ("ask" in self._book.mechanisms)
        return [*limit, *_netted(self._wanted(steps))]

    def _interim(self, taken: Sequence[Step]) -> list[Step]:
        news = next(at for at, each in enumerate(taken) if isinstance(each, ReadNews))
        return list(_netted(self._wanted(taken[: news + 1])))

    def _wanted(self, steps: Iterable[Step]) -> list[Step]:
        return [each for each in steps if self._reads_articles or not isinstance(each, ReadHandbook)]


def _netted(steps: Iterable[Step]) -> Iterator[Step]:
    """The steps, with each value that a later one overwrites left for that one to judge."""
    steps = list(steps)
    last = {
        (step.record.table_and_id, name): step
        for step in steps
        if isinstance(step, Update)
        for name in step.values
    }
    for step in steps:
        if isinstance(step, Update) and not isinstance(step, ResolveTicket):
            passing = {
                name: Constrained(reference(value))
                for name, value in step.values.items()
                if last[step.record.table_and_id, name] is not step
            }
            yield replace(step, values={**step.values, **passing}) if passing else step
        else:
            yield step
