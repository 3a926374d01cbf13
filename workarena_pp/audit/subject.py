"""The solution that the probes vary."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from workarena_pp import steps
from workarena_pp.episodes.episode import Episode
from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.mistakes import Do, other_record, say
from workarena_pp.steps.ordering import Precedes
from workarena_pp.steps.step import Reply, Role, Step, branches, perform

Attempts = Iterator[tuple[str, Sequence[Step]]]


class Subject:
    """An episode's reference solution, split into its work and its final message."""

    def __init__(self, episode: Episode) -> None:
        self.episode, self.instance, self.store = episode, episode.present, episode.portal.store
        every = next(branches(self.instance.steps))
        self.has_rules = any(isinstance(step, steps.Rule) for step in every)
        self.work = [step for step in every if step.role in (Role.WORK, Role.RULE)]
        self.writes = [step for step in every if step.role is Role.WORK]
        self.ending = [step for step in every if step.role is Role.MESSAGE]
        self.answer = next((step for step in every if isinstance(step, steps.Answer)), None)
        self.blocked = next((step for step in every if isinstance(step, steps.ReportBlocker)), None)
        self.precedences = [step for step in every if isinstance(step, Precedes)]
        self.stray_edit = steps.Update(other_record(self.store, "vendor", []), {"phone": "0"})

    def swapping(self, old: Step | None, *new: Step) -> list[Step]:
        """The solution with `new` in place of `old`, leaving out any step that the portal then refuses."""
        others = {step: as_far_as_possible([step]) for step in self.work}
        return [
            each
            for step in (*self.work, *self.ending)
            for each in (new if step is old else others.get(step, [step]))
        ]

    def ends_the_same(self, attempt: Sequence[Step]) -> bool:
        """Whether the attempt ends with the same rows and message as the reference solution."""
        return self._end_of(attempt) == self._end_of(self.adding())

    def _end_of(self, attempt: Sequence[Step]) -> object:
        portal = self.episode.portal
        with portal.rehearsal():
            done = self.store.writes
            reply = perform(attempt, portal)
            rows = {
                key: self.store.get(*key)
                for key in self.store.written_since(done)
                if not TABLES[key[0]].scratch
            }
        return reply, {
            key: _entered(row) for key, row in rows.items() if _entered(row) != _entered(self.store.get(*key))
        }

    def adding(self, *extra: Step) -> list[Step]:
        return [*self.work, *extra, *self.ending]

    def saying(self, text: str, *, infeasible: bool = False) -> tuple[str, list[Step]]:
        """The attempt, named by its text, that does the work right and then sends this message."""
        return text, [*self.work, say(text, infeasible=infeasible)]


def _entered(row: Record | None) -> list[object] | None:
    return None if row is None else [row[each.name] for each in row.table.fields if not each.automatic]


def as_far_as_possible(work: Sequence[Step]) -> list[Step]:
    return [Do(partial(_if_possible, step)) for step in work]


def _if_possible(step: Step, portal: Portal) -> Reply | None:
    with suppress(InvalidRecord):
        return step.perform(portal)
    return None
