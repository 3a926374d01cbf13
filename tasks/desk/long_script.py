"""A week or a month under way. When the queue is empty its tickets are judged for good, and the next ones arrive.

What is right for those is worked out then, from the rows as the agent has really left them.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from workarena_pp.portal import activity
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Change, InvalidRecord, Write
from workarena_pp.steps.grading import Grader, Verdict
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.live import ON_TRIAL
from workarena_pp.steps.step import Check, Outcome, Reply
from workarena_pp.tasks.desk.arrivals import Adjustment, Arrival, consumption
from workarena_pp.tasks.desk.course import Course
from workarena_pp.tasks.desk.independence import check_independence, check_writes
from workarena_pp.tasks.desk.itinerary import lasting
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.desk.script import BATCH, LEFT, Batch, Script
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.reader import Memory
from workarena_pp.tasks.runbooks.work import MISREADINGS

PAST = "past"
TO_COME = Check("Handle the tickets that are still to come", False, "The shift is not over.")


@dataclass(frozen=True)
class Past:
    """The batches that have been judged."""

    rows: Portal
    """The portal as the present batch found it, on which its tickets are worked out."""
    writes: int = 0
    """The number of the episode's writes that `rows` includes."""
    arrivals: int = 0
    tickets: tuple[dict[str, Any], ...] = ()
    failures: tuple[Check, ...] = ()
    side_effects: tuple[str, ...] = ()
    spent: tuple[Job, ...] = ()
    """The records of mistakes that have been charged already, so that mending them neither earns nor costs."""
    forfeited: int = 0
    """The number of tickets that a mistake has kept from arriving. They earn nothing, or damage would pay."""

    @cached_property
    def passed(self) -> int:
        return sum(each["passed"] for each in self.tickets)


class LongScript(Script):
    @property
    def past(self) -> Past:
        past: Past = self._store.happened[PAST]
        return past

    @property
    def is_lost(self) -> bool:
        return self.past.passed < len(self.past.tickets)

    def grade(self, reply: Reply | None) -> Verdict:
        past, now = self.past, self._charged(self.batch.grader.grade(reply))
        to_come = sum(len(job.cases) for each in self._arrivals[past.arrivals :] for job in each.jobs)
        # If none of the last batch arrives, a shift that can still be won has only its last message left.
        size = len(now.tickets) or not self.is_lost

        def overall(share: float) -> float:
            return (past.passed + share * size) / (len(past.tickets) + past.forfeited + size + to_come)

        return replace(
            now,
            checks=(*past.failures, *now.checks, *[TO_COME] * bool(to_come)),
            side_effects=past.side_effects + now.side_effects,
            progress=overall(now.progress),
            partial_credit=overall(now.partial_credit),
        )

    def tickets(self, verdict: Verdict) -> list[dict[str, Any]]:
        return [*self.past.tickets, *self._present_tickets(verdict, len(self.past.tickets))]

    @property
    def _arrivals(self) -> Sequence[Arrival]:
        assert self._instance.shift
        return self._instance.shift.arrivals

    def _begin(self) -> None:
        self._store.happened[PAST] = Past(self._instance.start)
        with self._store.as_others():
            self._bring_next_batch()

    def _react(self, save: Change) -> None:
        super()._react(save)
        is_due = save.record.table.name == "desk_ticket" and self.past.arrivals < len(self._arrivals)
        if (
            is_due
            and ON_TRIAL not in self._store.happened
            and not any(map(self._is_in_queue, self.batch.jobs))
        ):
            self._judge_batch()
            self._adjust(list(consumption(self._store, self.batch.shift.jobs)))
            self._bring_next_batch()

    def _charged(self, verdict: Verdict) -> Verdict:
        """The verdict, with a change that belongs to no ticket charged to the ticket that left the queue next.

        If a ticket of the batch has failed, the change may be part of that miss, and no other is charged.
        """
        if not (verdict.unwanted and verdict.tickets and all(verdict.tickets.values())):
            return verdict
        written, left = self._store.first_writes(), self._store.happened[LEFT]
        first = min(written.get((table, id), 0) for table, id, _ in verdict.unwanted)
        number = next((number for number, writes in left if writes > first), left[-1][0])
        return replace(verdict, tickets={**verdict.tickets, number: False})

    def _judge_batch(self) -> None:
        past, grader = self.past, self.batch.grader
        verdict = self._charged(grader.grade(None))
        shares = grader.sorter.share_out(Outcome.of(self._portal).changes)
        jobs = (each for each in self.batch.instance.steps if isinstance(each, Job))
        failed = [job for job in jobs if not all(verdict.tickets[number] for number in job.numbers)]
        spent = [Job((), job.tickets, {*job.records, *shares[job]}) for job in failed]
        loose = [key for job in (None, *past.spent) for key in shares.get(job, ())]
        tickets = tuple(self._present_tickets(verdict, len(past.tickets)))
        self._store.happened[PAST] = replace(
            past,
            tickets=past.tickets + tickets,
            failures=(
                *past.failures,
                *(
                    each
                    for each in verdict.checks
                    if not each.passed and each.name.startswith(tuple(verdict.tickets))
                ),
            ),
            side_effects=past.side_effects + verdict.side_effects,
            spent=(*past.spent, *spent, *[Job((), {}, loose)] * bool(loose)),
        )

    def _adjust(self, adjustments: Sequence[Adjustment]) -> None:
        for each in adjustments:
            # The agent may have renamed or deleted the site that someone moves to.
            with suppress(InvalidRecord):
                activity.edit_as(self._portal, each.author, each.key, each.values(self._store))

    def _bring_next_batch(self) -> None:
        store, jobs = self._store, list[StagedJob]()
        while not jobs and self.past.arrivals < len(self._arrivals):
            jobs = self._deliver(self._arrivals[self.past.arrivals])
        past, shift, event = self.past, self._instance.shift, ("arrival", self.past.arrivals)
        assert shift
        store.happened = {PAST: past, LEFT: (), event: store.writes}
        steps = Course(past.rows, shift.book, jobs, after=event).steps()
        instance = replace(self._instance, steps=steps, shift=replace(shift, jobs=jobs))
        store.happened[BATCH] = Batch(instance, Grader(self._portal, steps, spent=past.spent))

    def _deliver(self, arrival: Arrival) -> list[StagedJob]:
        """Brings in the batch, less any ticket that earlier mistakes have left without one right outcome."""
        store, past = self._store, self.past
        numbers = {("desk_ticket", job.cast[case.ticket]): job for job in arrival.jobs for case in job.cases}
        tickets: list[Write] = [each for each in arrival.rows if each[:2] in numbers]
        store.replay(each for each in arrival.rows if each[:2] not in numbers)
        self._adjust(arrival.adjustments)
        rows = replace(past.rows, store=past.rows.store.copy())
        rows.store.replay([*store.as_writes(dict.fromkeys(store.written_since(past.writes))), *tickets])
        rows.store.start()
        accepted = _well_posed(arrival.jobs, rows, may_be_damaged=self.is_lost)
        missing = sum(job not in accepted for job in numbers.values())
        store.happened[PAST] = replace(
            past,
            rows=rows,
            writes=store.writes,
            arrivals=past.arrivals + 1,
            forfeited=past.forfeited + missing * self.is_lost,
        )
        for table, id, cells in tickets:
            if numbers[table, id] in accepted:
                store.replay([(table, id, cells)])
            else:
                rows.store.delete(table, id)
        return list(accepted.values())


def _well_posed(
    staged: Sequence[StagedJob], rows: Portal, *, may_be_damaged: bool
) -> dict[StagedJob, StagedJob]:
    """For each job that has one right outcome on these rows, that job as it stands there."""
    archive, accepted = lasting(Memory()), {}
    # No procedure provides for a renamed site or an emptied field, so on such rows it can fail in any way.
    ill_posed = Exception if may_be_damaged else Redraw
    for each in staged:
        with suppress(ill_posed):
            job = each.anew(rows, Memory(**archive))
            if any(work.case.request.vague and not work.stated for work in job.right):
                raise Redraw("The fact that the ticket leaves vague is no longer needed.")
            check_writes(rows, job, {})
            # The wrong approaches, which label a ticket, read other rows than the right one.
            for approach in MISREADINGS.values() if may_be_damaged else ():
                job.misses(approach)
            accepted[each] = job
    while True:
        with suppress(ill_posed):
            check_independence(rows, list(accepted.values()))
            return accepted
        accepted.popitem()
