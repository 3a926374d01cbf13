"""The reasoning behind a desk ticket's steps, found by working the ticket again when it is first needed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

from workarena_pp.oracle.repairs import Edit, Remove, Repair
from workarena_pp.oracle.thoughts.moment import Moment
from workarena_pp.oracle.thoughts.narrator import Beat, Narrator, subject_of
from workarena_pp.oracle.thoughts.wording import Voice, joined, shows
from workarena_pp.steps.desk import ResolveTicket, SendMail
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.live import ReadNews
from workarena_pp.steps.records import Creation
from workarena_pp.steps.step import Role, Step
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.instance import Instance

_RESULT = re.compile(r"(?: =| days? (?:after|before) .* is) (\S+)\.$")
Story = Sequence[Beat]


class Narration(NamedTuple):
    account: str = ""
    """What has been worked out since the last action."""
    gives_reason: bool = False
    """Whether the account ends with the reason for the step, which then replaces the step's `why`."""
    story: Story = ()
    told: int = 0
    """How many of the story's beats have then been told."""


class _Branch(NamedTuple):
    job: StagedJob
    allocation: int
    is_interim: bool


class _Stories:
    """The stories of one queue's jobs, each worked out when it is first needed."""

    def __init__(self, instance: Instance) -> None:
        assert instance.shift
        self._keys, self._opening = (instance.task.id, instance.seed), set(instance.steps)
        self._jobs = {case.ticket.name: job for job in instance.shift.jobs for case in job.cases}
        self._stories: dict[tuple[StagedJob, int], Story] = {}
        self._ways: dict[Step, _Branch] = {}
        for job in (each for each in instance.steps if isinstance(each, Job)):
            for whole in filter(None, (job, job.interim)):
                for allocation, branch in enumerate(whole.branches()):
                    way = _Branch(self._jobs[job.numbers[0]], allocation, is_interim=whole is not job)
                    self._ways |= {step: way for step in branch if step.role is not Role.READ}

    def up_to(self, step: Step, route: Sequence[Step]) -> tuple[Story, dict[Step, int]]:
        """The story of the step's job, and the place in it of each of the job's steps as far as that one."""
        if step in self._opening or step not in route:
            return (), {}
        start = end = route.index(step)
        job = next(filter(None, map(self._job_of, route[end:])))
        while (
            start and route[start - 1] not in self._opening and self._job_of(route[start - 1]) in (None, job)
        ):
            start -= 1
        way = next(self._ways[each] for each in route[start:] if each.role is Role.WORK)
        story, places = self._story(job, way.allocation), {}
        # The route lacks the looks that were made for other jobs.
        beats = (each for each in enumerate(story) if way.is_interim or not each[1].is_overtaken)
        for taken in (each for each in route[start : end + 1] if each.intents()):
            subject = subject_of(taken)
            if found := next((at for at, beat in beats if beat.step and subject_of(beat.step) == subject), 0):
                places[taken] = found
        return story, places

    def _job_of(self, step: Step) -> StagedJob | None:
        """The job that a write or a read of news belongs to. Other reads are new in each plan, and have none."""
        if isinstance(step, ReadNews):
            return self._jobs[step.record.name]
        return self._ways[step].job if step in self._ways else None

    def _story(self, job: StagedJob, allocation: int) -> Story:
        if (job, allocation) not in self._stories:
            self._stories[job, allocation] = [
                beat
                for case in job.cases
                for beat in Narrator(job, case, allocation, Voice(*self._keys, case.ticket.name)).tell()
            ]
        return self._stories[job, allocation]


_STORIES: WeakKeyDictionary[Instance, _Stories] = WeakKeyDictionary()


def narrate(moment: Moment) -> Narration:
    """The story of the ticket in hand, from where it was left off to the present step."""
    instance, step = moment.instance, moment.step
    if not (instance.shift and step in moment.begun):
        return Narration()
    if instance not in _STORIES:
        _STORIES[instance] = _Stories(instance)
    # What news has overtaken is taken back just before the closing, once all that leads to it has been said.
    ahead = (each for each in chain([step], moment.remaining) if not isinstance(each, Repair))
    goal = next(ahead, step)
    story, places = _STORIES[instance].up_to(goal, moment.route)
    if goal not in places or not (goal is step or isinstance(goal, ResolveTicket)):
        return Narration()
    start, at = _start(moment, story, places, places[goal]), places[goal]
    sentences = [_new_record(story, start, moment), *_passed(story, start, at, places, moment)]
    if goal is not step:
        return Narration(joined(sentences), story=story, told=at)
    beat = story[at]
    if step.role is Role.WORK:
        earlier = [each for beat in story[:start] for each in beat.sentences]
        sentences += [each for each in _workings_of(beat.sentences[-1], earlier) if each not in sentences]
    sentences += beat.sentences
    if any(each.is_overtaken for each in story[:at]) and isinstance(moment.begun[-1], Edit | Remove):
        sentences.append("What I made before the news has to be put right.")
    return Narration(joined(sentences), gives_reason=bool(beat.sentences), story=story, told=at + 1)


def _start(moment: Moment, story: Story, places: Mapping[Step, int], end: int) -> int:
    """The beat to go on from: the bookmark, or in a takeover the one after the last step or fresh news."""
    if moment.bookmark.story is story and moment.bookmark.told <= end:
        return moment.bookmark.told
    first = min((places[each] for each in moment.begun if each in places), default=end)
    before = max((at for at in places.values() if at < first), default=-1)
    news = (places[each] for each in moment.read if isinstance(each, ReadNews) and each in places)
    return min([before, *news]) + 1


def _passed(story: Story, start: int, end: int, places: Mapping[Step, int], moment: Moment) -> Iterator[str]:
    """The sentences of the beats from `start` to `end`, leaving out the reasons for looks that are skipped."""
    done = {at for step, at in places.items() if step.role is Role.WORK and step not in moment.remaining}
    for at, beat in enumerate(story[start:end], start):
        if beat.step is None:
            yield from beat.sentences
        elif not beat.step.intents():
            yield beat.step.why
        elif at in done:
            yield from beat.sentences
            is_mail = isinstance(beat.step, SendMail)
            yield (
                "That mail has gone, and is not sent again."
                if is_mail
                else "That is done already, and stays."
            )


def _new_record(story: Story, start: int, moment: Moment) -> str:
    """The number of a record that has just been made, if a later step may need it and the page gives it."""
    assert moment.instance.shift
    step, store = story[start - 1].step if start else None, moment.store
    if not isinstance(step, Creation) or isinstance(step, SendMail):
        return ""
    # Where news can come, any record may have to be taken back. Noting only those that will be would foretell it.
    may_be_reworked = "correction" in moment.instance.shift.book.mechanisms
    if not (may_be_reworked or any(beat.step and step in beat.step.refers_to for beat in story[start:])):
        return ""
    number = store.name_of(step.schema.name, max(store.ids(step.schema.name)))
    return f"The new {step.schema.singular} is {number}." if shows(moment.page, number) else ""


def _workings_of(values: str, earlier: Sequence[str]) -> list[str]:
    """The earlier sentences that worked out a write's figures, repeated for an agent that has taken over."""
    results = {found[1]: each for each in earlier if (found := _RESULT.search(each))}
    return [each for figure, each in results.items() if shows(values, figure)]
