"""What comes into the portal with a batch of tickets, and what the batch before has used up."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workarena_pp.portal.activity import SYSTEM
from workarena_pp.portal.store import Store, Write
from workarena_pp.portal.tables.desk import FULFILLED
from workarena_pp.tasks.desk.handling import procedure_for
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.runbooks.part import Ref
from workarena_pp.tasks.runbooks.parts.allocating import Allocate


@dataclass(frozen=True)
class Adjustment:
    """Someone else's change to a record between two batches."""

    key: tuple[str, int]
    field: str
    value: Any
    author: str = SYSTEM
    is_added: bool = False
    """Whether the value is added to what the field holds by then."""

    def values(self, store: Store) -> dict[str, Any]:
        record = store.get(*self.key)
        held = type(self.value)(str(record[self.field] or 0)) if record and self.is_added else None
        return {self.field: self.value if held is None else max(0, held + self.value)}


@dataclass(frozen=True, eq=False)
class Arrival:
    """One batch of a week or a month."""

    jobs: Sequence[StagedJob]
    rows: Sequence[Write]
    """The tickets, the records that they are about, and any new notice."""
    adjustments: Sequence[Adjustment]


@dataclass(frozen=True)
class Contest:
    """Tickets that compete for a field of a record."""

    fact: str
    pool: Ref
    field: str
    claims: Mapping[str, Any]


def contests_of(job: StagedJob) -> Iterator[Contest]:
    work = job.right[0]
    for part in procedure_for(work).runbook.actions:
        if isinstance(part, Allocate):
            claims = {ticket: claim for ticket, (claim, _) in part.bids(work).items()}
            yield Contest(part.pool.fact, work.value(part.pool), part.name, claims)


def consumption(store: Store, jobs: Sequence[StagedJob]) -> Iterator[Adjustment]:
    """Yields what each fund and stock line loses to the claims of the tickets that were in fact fulfilled."""
    for contest in (each for job in jobs for each in contests_of(job)):
        tickets = (store.get_named("desk_ticket", number) for number in contest.claims)
        claims = [contest.claims[each.name] for each in tickets if each and each["resolution"] == FULFILLED]
        for id in store.named(*contest.pool) if claims else ():
            yield Adjustment((contest.pool.table, id), contest.field, -sum(claims), is_added=True)
