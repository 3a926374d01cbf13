"""Work that is graded apart from the rest, so that a verdict's cost grows with the sum of its jobs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from workarena_pp.portal.store import Change, Store
from workarena_pp.steps.live import AskNoMore
from workarena_pp.steps.records import Creation
from workarena_pp.steps.step import Passive, Role, Step, branches, spell_out
from workarena_pp.steps.values import Constrained, OneOf, essence, shown

Changes = Mapping[tuple[str, int], Change]


@dataclass(frozen=True, eq=False)
class Job(Passive):
    """The steps of one ticket, or of tickets that compete. No other job writes its records or creates their like."""

    steps: Sequence[Step]
    tickets: Mapping[Step, str]
    """The number of the ticket that each write is for."""
    records: Collection[tuple[str, int]]
    worked: Callable[[int], Sequence[Step]] | None = None
    """Gives a branch by its number with all of its reads, since `steps` leaves out what other jobs have read."""
    interim: "Job | None" = None
    """If news changes what is right, the job as it stands before: its last step reads the news."""

    @property
    def numbers(self) -> list[str]:
        return list(dict.fromkeys(self.tickets.values()))

    def wording(self, style: int = 0) -> str:
        return f"Handle {' and '.join(self.numbers)}."

    def in_full(self) -> str:
        writes = [
            each for each in self.steps if each.role is not Role.READ and not isinstance(each, AskNoMore)
        ]
        return f"{', '.join(self.numbers)}{', once its news has come' * bool(self.interim)}:\n{spell_out(writes)}"

    def branches(self) -> Iterator[tuple[Step, ...]]:
        return branches(self.steps)

    def on_its_own(self, number: int) -> tuple[Step, ...]:
        """The branch with this number, and every read that it rests on."""
        branch = list(self.branches())[number]
        if self.worked is None:
            return branch
        writes = (step for step in branch if step.role is Role.WORK)
        return tuple(next(writes) if step.role is Role.WORK else step for step in self.worked(number))


class ChangeSorter:
    """Says which job each change belongs to."""

    def __init__(self, jobs: Sequence[Job], store: Store, spent: Collection[Job] = ()) -> None:
        """A `spent` job gets a change only if it clearly belongs there and to none of the others."""
        self._spent, jobs = set(spent), [*jobs, *spent]
        self._owners = {record: job for job in reversed(jobs) for record in job.records}
        self._named = {(table, store.name_of(table, id)): job for (table, id), job in self._owners.items()}
        self._creations: dict[tuple[str, str, str], list[tuple[Job, Creation]]] = defaultdict(list)
        """The steps that create a record, by each table, field and value that they ask for."""
        self._marks = {number.casefold(): job for job in jobs for number in job.numbers}
        for job in jobs:
            for step in (each for each in job.tickets if isinstance(each, Creation)):
                for name, wanted in step.expected.items():
                    if not isinstance(wanted, Constrained | OneOf):
                        text = essence(shown(step.schema[name], wanted))
                        self._creations[step.schema.name, name, text].append((job, step))

    def share_out(self, changes: Changes) -> dict[Job | None, dict[tuple[str, int], Change]]:
        shares: dict[Job | None, dict[tuple[str, int], Change]] = defaultdict(dict)
        for key, change in changes.items():
            shares[self.job_of(change)][key] = change
        return shares

    def job_of(self, change: Change) -> Job | None:
        return self._owners.get(change.record.table_and_id) if change.before else self._maker(change)

    def _maker(self, change: Change) -> Job | None:
        """The job with a step that the new record fits, else the one that it mentions, links to or most resembles."""
        record = change.record
        cells = {name: essence(record.show(name)) for name in record}
        alike = (self._creations.get((record.table.name, *cell), []) for cell in cells.items())
        candidates = sorted(filter(None, alike), key=len)
        for job, step in (each for group in candidates for each in group):
            if step.resemblance(change) == 1:
                return job
        mentioned = [job for mark, job in self._marks.items() if any(mark in cell for cell in cells.values())]
        links = ((each.target, record[each.name]) for each in record.table.fields if each.target)
        mentioned += [self._named[link] for link in links if link in self._named]
        closest = (each for group in candidates for each in group if each[0] not in self._spent)
        return (
            next(iter(mentioned), None)
            or max(closest, key=lambda each: each[1].resemblance(change), default=(None,))[0]
        )
