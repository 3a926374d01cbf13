"""Choosing the way to win from the portal's present state."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from workarena_pp.common.errors import Unrecoverable
from workarena_pp.oracle.remainder import Key, Remainder
from workarena_pp.oracle.repairs import Edit, Remove, Repairer
from workarena_pp.portal.schema import Record
from workarena_pp.steps import Delete, Finish, ReadArticle, ReadRecord, Step, Update
from workarena_pp.steps.grading import Grader, Standing
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.records import Creation
from workarena_pp.steps.step import Role, branches

ROUNDS = 4
"""A repair can lead to another, as when a namesake is marked, but never to so many in a row."""


@dataclass(frozen=True)
class Item:
    planned: Step
    """As the task has it, or a repair."""
    left: Step
    """What there is to do for it."""
    written: dict[str, int] = field(default_factory=dict)
    """By table, the number of writes by which the steps before it have changed that table."""


@dataclass(frozen=True)
class Plan:
    route: Sequence[Step]
    """The way being taken, from its start."""
    items: Sequence[Item]
    """The repairs and the writes that are left, among the reads that they rest on, seen or not."""


@dataclass(frozen=True)
class _Way:
    number: int
    standing: Standing
    remainder: Remainder


class Planner:
    def __init__(self, steps: Sequence[Step], grader: Grader, repairer: Repairer) -> None:
        self._grader, self._repairer, self._portal = grader, repairer, repairer.portal
        jobs = [step for step in steps if isinstance(step, Job)]
        self._routes: dict[Job | None, list[tuple[Step, ...]]] = {job: list(job.branches()) for job in jobs}
        self._routes[None] = list(branches([step for step in steps if not isinstance(step, Job)]))
        self._read = frozenset(
            key for routes in self._routes.values() for step in routes[0] for key in _records_read(step)
        )
        self._jobs = jobs

    def plan(self, has_seen: Callable[[Step], bool]) -> Plan:
        """Raises `Unrecoverable` if every way of doing some part of the task is barred."""
        ways = {job: self._best(job, each) for job, each in self._grader.standings(self._routes).items()}
        left = [job for job in self._jobs if ways[job].remainder.work]
        # A ticket that has been begun is finished first.
        left.sort(key=lambda job: not ways[job].standing.outcome.changes)
        routes = {job: self._routes[job][way.number] for job, way in ways.items()}
        for job in left[:1]:
            earlier = (step for each in self._jobs[: self._jobs.index(job)] for step in self._routes[each][0])
            if ways[job].number or not all(has_seen(step) for step in earlier if step.role is Role.READ):
                routes[job] = job.on_its_own(ways[job].number)
        own = list(self._items(routes[None], ways[None]))
        if not left and all(isinstance(step, Finish) for step in ways[None].remainder.work):
            # With every write made, only the reads that come after the last can still tell anything.
            after = set(takewhile(lambda step: step.role is not Role.WORK, reversed(routes[None])))
            own = own[-1:] if self._jobs else [each for each in own if each.planned in after]
        opening = list(takewhile(lambda each: each.planned.role is not Role.MESSAGE, own))
        items = [
            *opening,
            *(each for job in left for each in self._items(routes[job], ways[job])),
            *own[len(opening) :],
        ]
        repairs = [step for way in ways.values() for step in way.remainder.repairs]
        if repairs:
            # Only the ticket and the policy tell what was a mistake.
            at = len(list(takewhile(lambda each: _instructs(each.planned), items)))
            repairs.sort(key=lambda step: step.role is not Role.READ)
            items[at:at] = (Item(step, step) for step in repairs)
        self._bring_forward(items)
        done = [job for job in self._jobs if job not in left]
        first = list(takewhile(lambda step: step.role is not Role.MESSAGE, routes[None]))
        middle = (step for job in (*done, *left) for step in routes[job])
        return Plan([*first, *middle, *routes[None][len(first) :]], items)

    def _items(self, route: Sequence[Step], way: _Way) -> Iterator[Item]:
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

    def _bring_forward(self, items: list[Item]) -> None:
        """A write that the portal refuses waits for a later repair, which frees a value that must be unique."""
        writes = [at for at, each in enumerate(items) if each.left.role is Role.WORK]
        later = [at for at in writes[1:] if isinstance(items[at].left, Edit | Remove)]
        if later and self._repairer.refusal(items[writes[0]].left):
            possible = next((at for at in later if not self._repairer.refusal(items[at].left)), writes[0])
            items.insert(writes[0], items.pop(possible))

    def _best(self, job: Job | None, standings: Sequence[Standing]) -> _Way:
        """The way with the least to take back and the most done, of those that can still be gone."""

        def distance(at: int) -> tuple[int, float]:
            checks = [check.passed for _, check in standings[at].judged]
            return len(standings[at].unwanted), -sum(checks) / max(1, len(checks))

        obstacles = []
        for at in sorted(range(len(standings)), key=distance):
            try:
                remainder = Remainder(standings[at], self._repairer, self._read)
                if not remainder.is_plain:
                    self._rehearse(job, at)
                return _Way(at, standings[at], remainder)
            except Unrecoverable as obstacle:
                obstacles.append(obstacle)
        raise obstacles[0]

    def _rehearse(self, job: Job | None, way: int) -> None:
        """Goes the way on rows that are then taken back, and raises `Unrecoverable` unless that wins."""
        with self._portal.rehearsal():
            for _ in range(ROUNDS):
                standing = self._grader.standings([job])[job][way]
                remainder = Remainder(standing, self._repairer)
                if remainder.is_plain:
                    return
                obstacles = self._attempt(map(remainder.numbered, remainder.repairs or remainder.writes))
                if obstacles and remainder.repairs:
                    # A new record may hold the unique value that an old one must get back.
                    self._attempt(map(remainder.numbered, remainder.corrections))
        failed = [f"{check.name}: {check.detail}" for _, check in standing.judged if not check.passed]
        raise Unrecoverable([*obstacles, *failed, *standing.unwanted.values()][0])

    def _attempt(self, steps: Iterable[Step]) -> list[str]:
        """Does each step that the portal allows, and gives its reasons for refusing the others."""
        obstacles = []
        for step in steps:
            if refusal := self._repairer.refusal(step):
                obstacles.append(f"{step.why} {refusal}".strip())
            else:
                step.perform(self._portal)
        return obstacles


def _instructs(step: Step) -> bool:
    return isinstance(step, ReadArticle) or (
        isinstance(step, ReadRecord) and step.record.table.name == "ticket"
    )


def _records_read(step: Step) -> Iterator[Key]:
    if step.role is Role.READ:
        for each in (getattr(step, "record", None), *getattr(step, "records", ())):
            if isinstance(each, Record):
                yield each.table_and_id
