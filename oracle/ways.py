"""Choosing, of the valid ways to do a job, the one that is nearest to the portal's present state."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from workarena_pp.common.errors import Unrecoverable
from workarena_pp.oracle.remainder import Key, Remainder
from workarena_pp.oracle.repairs import Repairer
from workarena_pp.portal.schema import Record
from workarena_pp.steps import Step
from workarena_pp.steps.grading import Grader, Standing
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.reading import Read
from workarena_pp.steps.step import Role

MOST_REPAIR_ROUNDS = 4
"""One repair can call for another, as when a namesake is marked, but no chain is longer than this."""
HasSeen = Callable[[Step], bool]


@dataclass(frozen=True)
class Way:
    number: int
    """The way's place among its job's branches."""
    standing: Standing
    remainder: Remainder
    is_interim: bool = False
    """Whether this way was right only until the ticket's news came."""


class WayFinder:
    def __init__(self, grader: Grader, repairer: Repairer, reference: Iterable[Step]) -> None:
        self._grader, self._repairer, self._portal = grader, repairer, repairer.portal
        self._read = frozenset(key for step in reference for key in _records_read(step))

    def best(self, job: Job | None, standings: Sequence[Standing]) -> Way:
        """Of the ways that can still win, the one with the least to take back and the most done."""

        def distance(at: int) -> tuple[int, float]:
            checks = [check.passed for _, check in standings[at].judged]
            return len(standings[at].unwanted), -sum(checks) / max(1, len(checks))

        obstacles = []
        for at in sorted(range(len(standings)), key=distance):
            try:
                remainder = Remainder(standings[at], self._repairer, self._read)
                if not remainder.is_plain:
                    self._rehearse(job, at)
                return Way(at, standings[at], remainder)
            except Unrecoverable as obstacle:
                obstacles.append(obstacle)
        raise obstacles[0]

    def before_news(self, job: Job, final: Way, has_seen: HasSeen) -> Way:
        """The way that was right before the ticket's news while that news is unread, and otherwise `final`."""
        assert job.interim
        news = job.interim.steps[-1]
        if has_seen(news) or not (final.remainder.work or final.remainder.repairs):
            return final
        standing = self._grader.standing(job.interim.steps, final.standing.outcome.changes)
        unwanted = {each: text for each, text in standing.unwanted.items() if each[0] != "desk_ticket"}
        with suppress(Unrecoverable):
            remainder = Remainder(replace(standing, unwanted=unwanted), self._repairer, self._read)
            if not (remainder.repairs and self._has_come(news)):
                return Way(0, standing, remainder, is_interim=True)
        return final

    def _has_come(self, read: Step) -> bool:
        return isinstance(read, Read) and read.after in self._portal.store.happened

    def _rehearse(self, job: Job | None, way: int) -> None:
        """Tries the way's remaining steps in a rehearsal, and raises `Unrecoverable` unless they win."""
        with self._repairer.trial():
            for _ in range(MOST_REPAIR_ROUNDS):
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


def _records_read(step: Step) -> Iterator[Key]:
    if step.role is Role.READ:
        for each in (getattr(step, "record", None), *getattr(step, "records", ())):
            if isinstance(each, Record):
                yield each.table_and_id
