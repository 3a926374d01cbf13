"""Probes of a week or a month, which is played batch by batch on the rows."""

from collections.abc import Callable, Iterator, Sequence

from workarena_pp.audit.desk.routes import careful_route
from workarena_pp.audit.findings import Finding, expect, problems_in
from workarena_pp.audit.subject import Subject
from workarena_pp.episodes.episode import Episode
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables.desk import FULFILLED, NOT_ENTITLED, QUESTIONS
from workarena_pp.steps import Step
from workarena_pp.steps.desk import ResolveTicket
from workarena_pp.steps.live import ON_TRIAL, Ask
from workarena_pp.steps.mistakes import edit
from workarena_pp.steps.step import Reply, perform
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.instance import Instance

DONE = Reply("done")
WAYS_TO_SPOIL = 4


def probe_long_shift(
    episode: Episode, probe_batch: Callable[[Subject], Iterator[Finding]]
) -> Iterator[Finding]:
    """Works the whole shift right and then spoiled, and probes one batch, which the seed picks, as a shift."""
    instance = episode.instance
    assert instance.shift
    last = len(instance.shift.arrivals) - 1
    for at, jobs in enumerate(batches(episode)):
        if at == instance.seed % (last + 1):
            with episode.portal.rehearsal():
                episode.portal.store.happened[ON_TRIAL] = True
                findings = list(probe_batch(Subject(episode)))
            yield from findings
        if at == last:
            verdict = episode.grade(DONE)
            holds = not verdict.success and verdict.progress < 1
            yield expect("leaving the last batch", holds, f"Progress is {verdict.progress}.")
        perform([step for job in jobs for step in careful_route(job)], episode.portal)
    verdict, arrived = episode.grade(DONE), len(episode.verdict()["tickets"])
    yield expect("right work wins the whole shift", verdict.success, problems_in(verdict))
    yield expect("every ticket arrives", arrived == instance.task.tickets, f"{arrived} arrived.")
    yield _spoiled_tickets_are_charged_once(instance)


def batches(episode: Episode) -> Iterator[Sequence[StagedJob]]:
    """The jobs in the queue, for as long as working them brings others."""
    present = None
    while present is not episode.present:
        present = episode.present
        assert present.shift
        yield present.shift.jobs


def _spoiled_tickets_are_charged_once(instance: Instance) -> Finding:
    """Spoils one ticket in every other batch, in each way in turn, and expects just those tickets to fail."""
    episode, spoiled = Episode(instance), set[str]()
    # Vendors belong to no ticket. Each is damaged once, since a record is charged only the first time.
    vendors = instance.start.store.select("vendor")
    for at, jobs in enumerate(batches(episode)):
        routes = {job: careful_route(job) for job in jobs}
        alone = [job for job in jobs if len(job.cases) == 1]
        if at % 2 == 0 and alone:
            job = alone[at % len(alone)]
            ways = _spoilings(job, stray=vendors[at // 2 // WAYS_TO_SPOIL])
            routes[job] = ways[(at // 2 + instance.seed) % WAYS_TO_SPOIL]
            spoiled.add(job.cases[0].ticket.name)
        perform([step for route in routes.values() for step in route], episode.portal)
    reward, info = episode.judge(DONE)
    failed = {each["number"] for each in info["tickets"] if not each["passed"]}
    detail = f"Scored {reward}. Spoiled and not charged: {spoiled - failed}. Charged and right: {failed - spoiled}."
    return expect("only a spoiled ticket is charged", failed == spoiled and not reward, detail)


def _spoilings(job: StagedJob, *, stray: Record) -> list[list[Step]]:
    steps = careful_route(job)
    closing = steps[-1]
    assert isinstance(closing, ResolveTicket)
    ticket, other = closing.record, NOT_ENTITLED if closing.values["resolution"] == FULFILLED else FULFILLED
    return [
        [edit(ticket, {"state": "Closed", "resolution": other})],
        [Ask(ticket, QUESTIONS[-1]), *steps],
        [edit(stray, {"phone": "0"}), *steps],
        [*steps[:-1], edit(ticket, {"assigned_to": ticket["requested_by"]})],
    ]
