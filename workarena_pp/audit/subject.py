"""The solution that the probes vary."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from workarena_pp.audit.mistakes import Do
from workarena_pp.episode import Episode
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.scenario import Reply, Step, branches
from workarena_pp.tasks.l1 import steps
from workarena_pp.tasks.l1.steps.reading import Read
from workarena_pp.tasks.l3.tickets import UseTicket

Attempts = Iterator[tuple[str, Sequence[Step]]]
REPLIES = (steps.Finish, steps.Answer, steps.ReportBlocker)


class Subject:
    """An episode's reference solution, split into its work and its final message."""

    def __init__(self, episode: Episode) -> None:
        self.episode, self.store = episode, episode.portal.store
        every = next(branches(episode.steps))
        self.has_rules = any(isinstance(step, steps.Rule) for step in every)
        acting = [step for step in every if not isinstance(step, Read | steps.Rule)]
        self.work = [step for step in acting if not isinstance(step, REPLIES)]
        self.writes = [step for step in self.work if type(step) is not UseTicket]
        self.ending = [step for step in acting if isinstance(step, REPLIES)]

    def swapping(self, old: Step, *new: Step) -> list[Step]:
        """Later steps that the portal then refuses are left undone, as they would be for an agent."""
        others = {step: [Do(partial(_if_possible, step))] for step in self.work}
        return [
            each
            for step in (*self.work, *self.ending)
            for each in (new if step is old else others.get(step, [step]))
        ]

    def adding(self, *extra: Step) -> list[Step]:
        return [*self.work, *extra, *self.ending]

    def saying(self, message: Step) -> list[Step]:
        return [*self.work, message]


def _if_possible(step: Step, portal: Portal) -> Reply | None:
    with suppress(InvalidRecord):
        return step.perform(portal)
    return None
