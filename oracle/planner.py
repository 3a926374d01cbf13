"""Putting in order what is left to do, from the portal's present state."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from workarena_pp.common.dice import Dice
from workarena_pp.oracle.repairs import Edit, ReadHistory, Remove, Repair, Repairer, quoted
from workarena_pp.oracle.ways import HasSeen, Way, WayFinder
from workarena_pp.steps import Delete, Finish, ReadArticle, ReadRecord, Step, Update
from workarena_pp.steps.desk import ResolveTicket
from workarena_pp.steps.grading import Grader
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.live import LeaveTicket, news_on, questions_asked
from workarena_pp.steps.reading import Read
from workarena_pp.steps.records import Creation
from workarena_pp.steps.step import Role, branches
from workarena_pp.steps.values import shown

Route = tuple[Step, ...]
Ways = Mapping[Job | None, Way]
"""The way chosen for each job, and under None for the steps that belong to no job."""


@dataclass(frozen=True)
class Item:
    planned: Step
    """The step as the task gives it, or a repair."""
    left: Step
    """The part of that step that is still to do."""
    written: dict[str, int] = field(default_factory=dict)
    """For each table that earlier steps change, the write count after which a look at it is up to date."""


@dataclass(frozen=True)
class Plan:
    route: Sequence[Step]
    """Every step of the way being taken, done or not."""
    items: Sequence[Item]
    """The repairs and the writes that are left, among the reads that they rest on, seen or not."""


class Planner:
    def __init__(
        self, steps: Sequence[Step], grader: Grader, repairer: Repairer, *, order: Dice | None = None
    ) -> None:
        """`order` shuffles the tickets, which are otherwise taken by number."""
        self.grader, self._repairer, self._portal = grader, repairer, repairer.portal
        self._jobs = [step for step in steps if isinstance(step, Job)]
        self._turns = order.shuffled(self._jobs) if order else self._jobs
        self._routes: dict[Job | None, list[Route]] = {job: list(job.branches()) for job in self._jobs}
        self._routes[None] = list(branches([step for step in steps if not isinstance(step, Job)]))
        self._ways = WayFinder(grader, repairer, (step for each in self._routes.values() for step in each[0]))
        self.news = [job.interim.steps[-1] for job in self._jobs if job.interim]
        """The steps that read a ticket's news, each of which calls for a new plan."""

    def plan(self, has_seen: HasSeen) -> Plan:
        """Raises `Unrecoverable` if every way of doing some part of the task is barred."""
        ways = {job: self._ways.best(job, each) for job, each in self.grader.standings(self._routes).items()}
        ways |= {job: self._ways.before_news(job, ways[job], has_seen) for job in self._jobs if job.interim}
        left = self._jobs_left(ways, has_seen)
        routes = self._routes_taken(ways, left, has_seen)
        own = list(self._items(routes[None], ways[None]))
        if not left and all(isinstance(step, Finish) for step in ways[None].remainder.work):
            # With every write made, only the reads that come after the last can still tell anything.
            after = set(takewhile(lambda step: step.role is not Role.WORK, reversed(routes[None])))
            own = own[-1:] if self._jobs else [each for each in own if each.planned in after]
        opening = list(takewhile(lambda each: each.planned.role is not Role.MESSAGE, own))
        overtaken = {job: _overtaken(job, ways[job]) for job in left}
        items = [
            *opening,
            *(
                each
                for job in left
                for each in _before_closing(self._items(routes[job], ways[job]), overtaken[job])
            ),
            *own[len(opening) :],
        ]
        postponed = {step for steps in overtaken.values() for step in steps}
        repairs = [step for way in ways.values() for step in way.remainder.repairs if step not in postponed]
        if repairs:
            # Repairs come after reading the ticket and the policy, which alone tell what was a mistake.
            at = len(list(takewhile(lambda each: _reads_instructions(each.planned), items)))
            repairs.sort(key=lambda step: step.role is not Role.READ)
            items[at:at] = (Item(step, step) for step in repairs)
        self._unblock_first_write(items)
        self._close_last(items)
        done = [job for job in self._jobs if job not in left]
        first = list(takewhile(lambda step: step.role is not Role.MESSAGE, routes[None]))
        middle = (step for job in (*done, *left) for step in routes[job])
        return Plan([*first, *middle, *routes[None][len(first) :]], items)

    def _jobs_left(self, ways: Ways, has_seen: HasSeen) -> list[Job]:
        """The unfinished jobs: first those that were closed too soon, then those begun, then the others."""
        left = [job for job in self._turns if self._is_left(job, ways[job], has_seen)]
        left.sort(key=lambda job: not (ways[job].standing.outcome.changes or self._has_asked(job)))
        return sorted(left, key=lambda job: not all(map(self._is_closed, job.numbers)))

    def _routes_taken(self, ways: Ways, left: Sequence[Job], has_seen: HasSeen) -> dict[Job | None, Route]:
        """Each job's steps. A job that is taken out of turn gets the reads that it shares with earlier ones."""
        routes = {job: self._routes[job][way.number] for job, way in ways.items()}
        routes |= {job: tuple(job.interim.steps) for job in left if job.interim and ways[job].is_interim}
        for job in left:
            earlier = (step for each in self._jobs[: self._jobs.index(job)] for step in self._routes[each][0])
            if ways[job].number or not all(has_seen(step) for step in earlier if step.role is Role.READ):
                meant = job.interim if job.interim and ways[job].is_interim else job
                routes[job] = meant.on_its_own(ways[job].number)
            # This job's next write or news brings a new plan, so later jobs' routes can wait for that.
            if ways[job].remainder.work or ways[job].is_interim:
                break
        return routes

    def _is_left(self, job: Job, way: Way, has_seen: HasSeen) -> bool:
        """Whether the job is unfinished. One that a colleague has taken is finished once that has been seen."""
        route = self._routes[job][way.number]
        is_taken = any(isinstance(step, LeaveTicket) for step in route)
        news = (step for step in route if isinstance(step, Read) and step.after == news_on(job.numbers[0]))
        return bool(way.is_interim or way.remainder.work or (is_taken and not all(map(has_seen, news))))

    def _has_asked(self, job: Job) -> bool:
        return any(questions_asked(self._portal.store, number) for number in job.numbers)

    def _is_closed(self, number: str) -> bool:
        ticket = self._portal.store.get_named("desk_ticket", number)
        return bool(ticket and ticket["state"] == "Closed")

    def _close_last(self, items: list[Item]) -> None:
        """Moves the last closing, which ends the batch, behind any work on a rival that was closed too soon."""
        closings = [
            at
            for at, each in enumerate(items)
            if isinstance(each.left, ResolveTicket) and not self._is_closed(each.left.record.name)
        ]
        if closings:
            last = items.pop(closings[-1])
            job = next(each for each in self._jobs if last.planned in each.tickets)
            own = (at + 1 for at, each in enumerate(items) if each.planned in job.tickets)
            items.insert(max([closings[-1], *own]), last)

    def _items(self, route: Sequence[Step], way: Way) -> Iterator[Item]:
        work, written = way.remainder.work, dict[str, int]()
        for step in route:
            if step.role is Role.READ:
                yield Item(step, step, written)
            yield from (Item(step, way.remainder.numbered(each)) for each in work.get(step, ()))
            if isinstance(step, Creation | Update | Delete):
                table = step.schema if isinstance(step, Creation) else step.record.table
                if step in work:
                    written = written | {table.name: sys.maxsize}
                else:
                    record = (
                        way.standing.outcome.created[step].record
                        if isinstance(step, Creation)
                        else step.record
                    )
                    since = self._repairer.first_write(record) + 1
                    written = written | {table.name: max(since, written.get(table.name, 0))}

    def _unblock_first_write(self, items: list[Item]) -> None:
        """If the portal refuses the first write, puts before it a later repair that may free a unique value."""
        writes = [at for at, each in enumerate(items) if each.left.role is Role.WORK]
        later = [at for at in writes[1:] if isinstance(items[at].left, Edit | Remove)]
        if later and self._repairer.refusal(items[writes[0]].left):
            possible = next((at for at in later if not self._repairer.refusal(items[at].left)), writes[0])
            items.insert(writes[0], items.pop(possible))


def _overtaken(job: Job, way: Way) -> list[Repair]:
    """The repairs that take back what was right until the ticket's news came."""
    if job.interim is None or way.is_interim:
        return []
    edited = {step.record.table_and_id for step in job.interim.steps if isinstance(step, Update)}
    made = {key for key, change in way.standing.outcome.changes.items() if change.before is None}
    return [
        step
        for step in way.remainder.repairs
        if isinstance(step, Repair) and step.record.table_and_id in edited | made
    ]


def _before_closing(items: Iterable[Item], repairs: Sequence[Repair]) -> list[Item]:
    """Puts the repairs just before the ticket's closing, after every read that shows them to be needed."""
    found = list(items)
    at = next((at for at, each in enumerate(found) if isinstance(each.planned, ResolveTicket)), len(found))
    taken = (replace(each, why=_why_taken_back(each)) for each in repairs)
    found[at:at] = (Item(step, step) for step in taken)
    return found


def _why_taken_back(repair: Repair) -> str:
    if isinstance(repair, ReadHistory):
        return f"My change to {repair.record} must be taken back, and its activity says what it held before."
    entries = repair.entries() if isinstance(repair, Edit) else ()
    values = ", ".join(f"{each.label} is to be {quoted(shown(each, value))}" for each, value in entries)
    return (
        f"After the news, the ticket no longer calls for what I did on {repair.record}, so I take that back"
        f"{values and ': '}{values}."
    )


def _reads_instructions(step: Step) -> bool:
    return isinstance(step, ReadArticle) or (
        isinstance(step, ReadRecord) and step.record.table.name == "ticket"
    )
