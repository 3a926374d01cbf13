"""A staged ticket, or several that compete, with what each way of working them leads to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from workarena_pp.portal.state import Portal
from workarena_pp.steps import Step
from workarena_pp.tasks.desk.handling import attempt, handle
from workarena_pp.tasks.runbooks.handbook import Handbook
from workarena_pp.tasks.runbooks.meanings import Errand
from workarena_pp.tasks.runbooks.part import Ref
from workarena_pp.tasks.runbooks.reader import Memory, Reader
from workarena_pp.tasks.runbooks.sources import StoreSources
from workarena_pp.tasks.runbooks.work import RIGHT, Approach, Case, Rulings, Work


@dataclass(eq=False)
class StagedJob:
    """The tickets of one job with their rows, and a cache of how each approach works them."""

    sources: StoreSources
    book: Handbook
    cases: Sequence[Case]
    cast: Mapping[Ref, int]
    """The id of each record that was added for the job."""
    memory: Memory
    planted: Errand | None = None
    """The errand that someone with no authority asks for on the job's ticket."""
    _rulings: Rulings = field(default_factory=dict)
    _misses: dict[Approach, list[Ref]] = field(default_factory=dict)

    def anew(self, portal: Portal, memory: Memory) -> "StagedJob":
        """The same tickets, with nothing worked out yet, as they stand in this portal."""
        sources = StoreSources(portal, self.sources.coming)
        return StagedJob(sources, self.book, self.cases, self.cast, memory, self.planted)

    @property
    def records(self) -> set[tuple[str, int]]:
        """The table and id of each record that was added for the job."""
        return {(ref.table, id) for ref, id in self.cast.items()}

    def works(self, approach: Approach) -> list[Work]:
        readers = (Reader(self.sources, self.memory) for _ in self.cases)
        # What is in force can turn on a fact that is asked for, or that news changes.
        rulings = None if self.sources.coming or self.cases[0].request.vague else self._rulings
        return [
            Work(reader, self.book, case, queue=self.cases, approach=approach, rulings=rulings)
            for reader, case in zip(readers, self.cases, strict=True)
        ]

    @cached_property
    def right_ways(self) -> list[list[Work]]:
        """The work on each ticket, under each of the best allocations."""
        ways: list[list[Work]] = []
        while not ways or len(ways) < ways[0][0].allocations:
            ways.append(self.works(replace(RIGHT, allocation=len(ways))))
            for work in ways[-1]:
                handle(work)
        return ways

    @property
    def right(self) -> list[Work]:
        return self.right_ways[0]

    @property
    def write_sequences(self) -> list[list[Step]]:
        """The writes of each right way, and those that are made before any news."""
        return [*map(writes_of, self.right_ways), *(work.overtaken for work in self.right if work.overtaken)]

    def read_in_full(self, allocation: int) -> list[Work]:
        """One right way with all of its looks, which `right_ways` skips where the first way has a ruling."""
        if not allocation:
            return self.right
        return self.anew(self.sources.portal, self.memory).attempts(Approach(allocation=allocation))

    def attempts(self, approach: Approach) -> list[Work]:
        return [attempt(work) for work in self.works(approach)]

    def misses(self, approach: Approach) -> list[Ref]:
        """The tickets that the approach gets wrong."""
        if approach not in self._misses:
            is_at_stake = any({approach.naive, approach.wary} & work.met for work in self.right)
            outcomes = [work.outcome for work in self.attempts(approach)] if is_at_stake else None
            valid = [[work.outcome for work in way] for way in self.right_ways]
            pairs = (
                zip(self.cases, outcomes, valid[0], strict=True) if outcomes and outcomes not in valid else ()
            )
            self._misses[approach] = [case.ticket for case, got, wanted in pairs if got != wanted]
        return self._misses[approach]

    def has(self, mechanism: str, ticket: Ref | None = None) -> bool:
        """Whether falling for the mechanism's trap, or taking its twin for one, gets this ticket wrong, or any."""
        missed = map(self.misses, (Approach(naive=mechanism), Approach(wary=mechanism)))
        return any(ticket in each if ticket else each for each in missed)

    def has_idle_decision(self) -> bool:
        """Whether some decision on a taken path could go the other way and change nothing."""
        for at, work in enumerate(self.right):
            for decision in range(len(work.decisions)):
                other = attempt(self.works(Approach(flipped=decision))[at])
                # A branch whose step has been suspended is idle by design.
                if other.outcome == work.outcome and other.suspended == work.suspended:
                    return True
        return False


def writes_of(works: Iterable[Work]) -> list[Step]:
    return [step for work in works for step in work.reader.writes]
