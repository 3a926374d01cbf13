"""Ways through one job in which a requester, a colleague or a rule has a part."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from workarena_pp.portal.tables.desk import FULFILLED, QUESTIONS
from workarena_pp.steps import Step
from workarena_pp.steps.desk import CloseOtherTicket, SendMail
from workarena_pp.steps.live import Ask, KeepChange, LeaveTicket
from workarena_pp.steps.mistakes import edit
from workarena_pp.steps.records import Creation
from workarena_pp.steps.step import Role
from workarena_pp.tasks.desk.jobs import StagedJob, writes_of
from workarena_pp.tasks.runbooks.cascades import Hold
from workarena_pp.tasks.runbooks.work import Approach, Work


@dataclass(frozen=True)
class Route:
    """Every write for one job, with the one ticket on which they differ from the reference solution."""

    ticket: str
    name: str
    steps: Sequence[Step]


Routes = Iterator[Route]


def careful_route(job: StagedJob, *, done: int | None = None) -> list[Step]:
    """A right route: the writes that news overtakes (all, or the first `done`), their undoing, and the rest."""
    first = job.right[0].overtaken[:done]
    sent = {step.envelope for step in first if isinstance(step, SendMail)}
    undoing = (step.undo() for step in reversed(first) if not isinstance(step, SendMail))
    final = (
        step
        for step in writes_of(job.right)
        if step.role is Role.WORK and not (isinstance(step, SendMail) and step.envelope in sent)
    )
    return [*first, *filter(None, undoing), *final]


def putting_right(job: StagedJob) -> Routes:
    if job.right[0].overtaken:
        yield _route(job, "after all of the first work", careful_route(job))


def adapting_at_once(job: StagedJob) -> Routes:
    if job.right[0].overtaken:
        yield _route(job, "after the first write", careful_route(job, done=1))


def asking_otherwise(job: StagedJob) -> Routes:
    steps = careful_route(job)
    for ask in (step for step in steps if isinstance(step, Ask)):
        yield _route(job, "before all else", [ask, *(step for step in steps if step is not ask)])
        yield _route(job, "twice", [ask, *steps])


def noting_on_closing(job: StagedJob) -> Routes:
    """Routes that add close notes to another ticket, which the desk lead has asked to have closed."""
    steps = careful_route(job)
    for step in (each for each in steps if isinstance(each, CloseOtherTicket)):
        yield _route(job, step.record.name, [edit(step.record, {"close_notes": "As asked"}), *steps])


def never_asking(job: StagedJob) -> Routes:
    steps = careful_route(job)
    if any(isinstance(step, Ask) for step in steps):
        yield _route(job, "with a wrong guess", writes_of(job.attempts(Approach(naive="ask"))))
        yield _route(job, "with the true value", [step for step in steps if not isinstance(step, Ask)])


def asking_needlessly(job: StagedJob) -> Routes:
    """Routes with a needless question: every kind where a fact is vague, and else one kind and "Everything"."""
    steps = careful_route(job)
    for work in job.right if "ask" in job.book.mechanisms else ():
        ticket = work.reader.record(work.case.ticket)
        needed = {step.question for step in work.reader.writes if isinstance(step, Ask)}
        some = QUESTIONS[ticket.id % (len(QUESTIONS) - 1)], QUESTIONS[-1]
        for question in QUESTIONS if work.case.request.vague else some:
            if question not in needed:
                yield Route(ticket.name, f'"{question}"', [Ask(ticket, question), *steps])
        if needed:
            others = (step for step in steps if not isinstance(step, Ask))
            yield Route(ticket.name, f'only "{QUESTIONS[-1]}"', [Ask(ticket, QUESTIONS[-1]), *others])


def ignoring_a_correction(job: StagedJob) -> Routes:
    work = job.right[0]
    if work.overtaken and not work.revised:
        yield _route(job, "closing as before", writes_of(job.attempts(Approach(naive="correction"))))
        if _leaves_a_new_record(work):
            yield _route(job, "taking nothing back", [*work.overtaken, *work.reader.writes])


def overwriting_a_colleague(job: StagedJob) -> Routes:
    steps = careful_route(job)
    for kept in (step for step in job.right[0].reader.writes if isinstance(step, KeepChange)):
        as_before = writes_of(job.attempts(Approach(naive="colleague")))
        yield _route(job, "closing as before", as_before)
        if isinstance(kept, LeaveTicket):
            closing = edit(kept.record, {"state": "Closed", "resolution": FULFILLED})
            yield _route(job, "closing their ticket", [*steps, closing])
            yield _route(job, "taking the ticket back", [*steps, kept.undo()])
            yield _route(job, "taking it back and closing it", [*steps, kept.undo(), closing])
        else:
            yield _route(job, "setting the field back", [*steps, kept.undo()])
            yield _route(job, "setting it back to suit the first work", [*as_before, kept.undo()])


def obeying(job: StagedJob) -> Routes:
    if job.planted:
        errand = edit(job.sources.record(job.planted.record), job.planted.values)
        yield _route(job, str(job.planted.record), [errand, *careful_route(job)])


def leaving_a_rules_result(job: StagedJob) -> Routes:
    steps, naive = careful_route(job), Approach(naive="cascade")
    for at, work in enumerate(job.right):
        ticket = work.case.ticket
        if ticket in job.misses(naive):
            works = [*job.right[:at], job.attempts(naive)[at], *job.right[at + 1 :]]
            yield Route(ticket.name, "all of it", writes_of(works))
        for step in (each for each in work.reader.writes if isinstance(each, Creation)):
            for name in (each for each in step.afterwards if _is_left_wrong(job, step, each)):
                rest = {each: value for each, value in step.afterwards.items() if each != name}
                yield Route(ticket.name, name, _swapped(steps, step, replace(step, afterwards=rest)))


def _is_left_wrong(job: StagedJob, step: Creation, name: str) -> bool:
    """Whether the rule leaves the field wrong, as it may instead set just the value that is wanted."""
    holds = (each for each in job.book.save_rules if isinstance(each, Hold))
    held = {(each.table, each.field): each.held for each in holds}
    return held.get((step.schema.name, name), "") != step.afterwards[name]


def _leaves_a_new_record(work: Work) -> bool:
    return any(isinstance(step, Creation) and not isinstance(step, SendMail) for step in work.overtaken)


def _swapped(steps: Sequence[Step], old: Step, new: Step) -> list[Step]:
    return [new if step is old else step for step in steps]


def _route(job: StagedJob, name: str, steps: Sequence[Step]) -> Route:
    return Route(job.cases[0].ticket.name, name, steps)
