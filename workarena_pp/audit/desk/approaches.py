"""Ways of working a shift's tickets, right and wrong, as attempts for the validator."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, zip_longest
from typing import Any, TypeVar, cast

from workarena_pp.audit.subject import Attempts, Subject
from workarena_pp.portal.tables import TABLES
from workarena_pp.portal.tables.desk import FULFILLED
from workarena_pp.steps.desk import ResolveTicket
from workarena_pp.steps.step import Step
from workarena_pp.tasks.desk.handling import attempt, procedure_for
from workarena_pp.tasks.desk.jobs import StagedJob, writes_of
from workarena_pp.tasks.desk.shift import Shift
from workarena_pp.tasks.runbooks.parts.allocating import Allocate
from workarena_pp.tasks.runbooks.reader import Reader
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.work import MISREADINGS, RIGHT, Approach, Work

T = TypeVar("T")
Ways = Iterator[tuple[str, StagedJob, Sequence[Work]]]
"""A name, a job, and the work on each of its tickets."""
DECLINES = [each for each in TABLES["desk_ticket"]["resolution"].choices if each != FULFILLED]


def misreading(approach: Approach, subject: Subject) -> Attempts:
    return _wrong_ones(subject, _where_at_stake(subject, approach))


def idle_misreadings(subject: Subject) -> Attempts:
    """The misreadings that lead to the right outcome all the same."""
    for approach in MISREADINGS.values():
        for name, job, works in _where_at_stake(subject, approach):
            if is_right(job, works):
                yield f"{name} {approach.naive or approach.wary}", _instead(subject, job, works)


def suspecting_everything(subject: Subject) -> Attempts:
    """The agent takes every twin of every mechanism for a trap, or declines every ticket."""
    jobs = shift_of(subject).jobs
    yield from _wrong_ones(subject, ((_name(job), job, _suspicious_works(job)) for job in jobs))
    closings = [step for step in subject.writes if isinstance(step, ResolveTicket)]
    for resolution in DECLINES:
        if any(step.values["resolution"] != resolution for step in closings):
            values = {"resolution": resolution, "state": "Closed"}
            yield resolution, [*(ResolveTicket(step.record, values) for step in closings), *subject.ending]


def other_branches(subject: Subject) -> Attempts:
    def ways() -> Ways:
        for job in shift_of(subject).jobs:
            for at, right in enumerate(job.right):
                for decision in range(len(right.decisions)):
                    works = list(job.right)
                    works[at] = attempt(job.works(Approach(flipped=decision))[at])
                    yield f"{right.case.ticket}, decision {decision + 1}", job, works

    return _wrong_ones(subject, ways())


def other_editions(subject: Subject) -> Attempts:
    def ways() -> Ways:
        shift = shift_of(subject)
        for job in shift.jobs:
            own = procedure_for(job.right[0])
            for other in shift.book.procedures.values():
                if other.theme == own.theme and other is not own:
                    yield f"{_name(job)} by {other.number}", job, by_runbook(job, other.runbook)

    return _wrong_ones(subject, ways())


def allocations(subject: Subject, *, optimal: bool) -> Attempts:
    """Attempts that serve each best set of rivals, or each other set, ranked here and not by `Allocate`."""
    for job in shift_of(subject).jobs:
        for part in procedure_for(job.right[0]).runbook.actions:
            if isinstance(part, Allocate):
                merits = _merits(job, part)
                for served, merit in merits.items():
                    if (merit == max(merits.values())) == optimal:
                        yield f"serving {served}", _instead(subject, job, _serving(job, served))


def other_turns(subject: Subject) -> Attempts:
    tickets = [work.reader.writes for job in shift_of(subject).jobs for work in job.right]
    if len(tickets) > 1:
        yield "last ticket first", [*(step for each in tickets[::-1] for step in each), *subject.ending]
        yield "all at once", [*interleaved(tickets), *subject.ending]


def shift_of(subject: Subject) -> Shift:
    return cast(Shift, subject.instance.shift)


def by_runbook(job: StagedJob, runbook: Runbook) -> list[Work]:
    return [attempt(work, by_heart=runbook) for work in job.works(RIGHT)]


def interleaved(routes: Iterable[Sequence[Step]]) -> list[Step]:
    return [step for row in zip_longest(*routes) for step in row if step]


def is_right(job: StagedJob, works: Sequence[Work]) -> bool:
    return [work.outcome for work in works] in ([work.outcome for work in way] for way in job.right_ways)


def _name(job: StagedJob) -> str:
    return ", ".join(case.ticket.name for case in job.cases)


def _where_at_stake(subject: Subject, approach: Approach) -> Ways:
    for job in shift_of(subject).jobs:
        if any((approach.naive or approach.wary) in work.met for work in job.right):
            yield _name(job), job, job.attempts(approach)


def _wrong_ones(subject: Subject, ways: Ways) -> Attempts:
    return ((name, _instead(subject, job, works)) for name, job, works in ways if not is_right(job, works))


def _instead(subject: Subject, job: StagedJob, works: Sequence[Work]) -> list[Step]:
    """The whole shift, with every other job done right."""
    others = (work for each in shift_of(subject).jobs if each is not job for work in each.right)
    return [*writes_of([*others, *works]), *subject.ending]


class _Suspicious(Work):
    def choose(self, mechanism: str, right: T, *, naive: T, wary: T) -> T:
        return wary


def _suspicious_works(job: StagedJob) -> list[Work]:
    # Only this approach opens the waivers that were not granted.
    return [attempt(work) for work in _works(_Suspicious, job, Approach(wary="exception"))]


def _serving(job: StagedJob, served: tuple[str, ...]) -> list[Work]:
    class Serving(Work):
        def choose(self, mechanism: str, right: T, *, naive: T, wary: T) -> T:
            return cast(T, served) if mechanism == "scarcity" else right

    return [attempt(work) for work in _works(Serving, job, RIGHT)]


def _works(kind: type[Work], job: StagedJob, approach: Approach) -> list[Work]:
    return [
        kind(Reader(job.sources, job.memory), job.book, case, queue=job.cases, approach=approach)
        for case in job.cases
    ]


def _merits(job: StagedJob, part: Allocate) -> dict[tuple[str, ...], Any]:
    """What serving each set of tickets is worth, or -1 where their claims are too large."""
    works = job.works(RIGHT)
    available, merits = works[0].value(part.available), {}
    for size in range(len(works) + 1):
        for served in combinations(works, size):
            merit = sum(work.value(part.merit) if part.merit else 1 for work in served)
            fits = sum(work.value(part.claim) for work in served) <= available
            merits[tuple(work.case.ticket.name for work in served)] = merit if fits else -1
    return merits
