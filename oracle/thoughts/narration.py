"""The reasoning behind a desk ticket's steps. It is got by working the ticket again, when first asked for."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

from workarena_pp.oracle.thoughts.moment import Moment
from workarena_pp.oracle.thoughts.narrator import Narrator, subject_of
from workarena_pp.oracle.thoughts.wording import Voice, joined, shows
from workarena_pp.portal.schema import Table
from workarena_pp.steps import Create
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.step import Role, Step
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.instance import Instance

_RESULT = re.compile(r"(?: =| days? (?:after|before) .* is) (\S+)\.$")


class Narration(NamedTuple):
    account: str = ""
    """What has been worked out since the step before."""
    purpose: str | None = None
    """Why the step is taken, in place of its `why`."""
    made: Table | None = None
    """The table of a record that the step before makes, if a later one needs its number."""


class _Way(NamedTuple):
    job: StagedJob
    allocation: int
    writes: Sequence[Step]


class _Story:
    def __init__(self, instance: Instance) -> None:
        assert instance.shift
        staged = {case.ticket.name: job for job in instance.shift.jobs for case in job.cases}
        self._keys, self._opening = (instance.task.id, instance.seed), set(instance.steps)
        self._told: dict[tuple[Step, ...], Mapping[Step, Narration]] = {}
        self._ways: dict[Step, _Way] = {}
        for job in (each for each in instance.steps if isinstance(each, Job)):
            interim = job.interim.branches() if job.interim else ()
            for allocation, branch in (*enumerate(job.branches()), *enumerate(interim)):
                writes = [step for step in branch if step.role is Role.WORK]
                self._ways |= dict.fromkeys(writes, _Way(staged[job.numbers[0]], allocation, writes))

    def at(self, moment: Moment) -> Mapping[Step, Narration]:
        """For the steps of the job in hand. Which reads those include depends on what was read before it."""
        route, ahead = moment.route, chain([moment.step], moment.remaining)
        way = next((self._ways[step] for step in ahead if step in self._ways), None)
        if way is None:
            return {}
        start = route.index(way.writes[0])
        end = route.index(way.writes[-1], start) + 1
        while start and route[start - 1].role is Role.READ and route[start - 1] not in self._opening:
            start -= 1
        if (steps := tuple(route[start:end])) not in self._told:
            self._told[steps] = self._tell(way, steps)
        return self._told[steps]

    def _tell(self, way: _Way, steps: Sequence[Step]) -> dict[Step, Narration]:
        """What is said before a look that need not be made again waits for the next step."""
        told: dict[Step, Narration] = {}
        waiting, sentences, made = [each for each in steps[::-1] if each.intents()], [], None
        earlier: list[str] = []
        needed = {each for step in steps for each in step.refers_to}
        for case in way.job.cases:
            narrator = Narrator(way.job, case, way.allocation, Voice(*self._keys, case.ticket.name))
            for said, taken in narrator.tell():
                sentences += said
                if waiting and subject_of(taken) == subject_of(waiting[-1]):
                    step = waiting.pop()
                    purpose = narrator.purposes.get(subject_of(step)) if step.role is Role.READ else ""
                    if step.role is not Role.READ:
                        sentences[-1:-1] = [
                            each for each in _workings_of(sentences[-1], earlier) if each not in sentences
                        ]
                    earlier += sentences
                    told[step] = Narration(joined(sentences), purpose, made)
                    sentences, made = [], step.schema if isinstance(step, Create) and step in needed else None
        return told


def _workings_of(values: str, earlier: Sequence[str]) -> list[str]:
    """How a write's figures were worked out, if that was some steps ago: whoever takes over has not heard it."""
    results = {found[1]: each for each in earlier if (found := _RESULT.search(each))}
    return [each for figure, each in results.items() if shows(values, figure)]


_STORIES: WeakKeyDictionary[Instance, _Story] = WeakKeyDictionary()


def narrations(moment: Moment) -> list[Narration]:
    """One for each step that has begun. Outside the desk suite they say nothing."""
    instance, told = moment.instance, dict[Step, Narration]()
    if instance.shift and moment.begun:
        if instance not in _STORIES:
            _STORIES[instance] = _Story(instance)
        told |= _STORIES[instance].at(moment)
    return [told.get(step, Narration()) for step in moment.begun]
