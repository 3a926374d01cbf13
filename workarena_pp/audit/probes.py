"""Outcomes that must pass and outcomes that must fail, tried on one episode without a browser."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from workarena_pp.audit import endings, files, goals, messages, mistakes
from workarena_pp.audit.findings import Finding, expect
from workarena_pp.audit.mistakes import Do, edit, say
from workarena_pp.audit.subject import Attempts, Subject
from workarena_pp.episode import Episode
from workarena_pp.grading import Verdict
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.portal.views.knowledge import PAGE_SIZE
from workarena_pp.registry import Task
from workarena_pp.scenario import Step, solutions
from workarena_pp.tasks.l1 import steps
from workarena_pp.tasks.l1.steps.records import Creation
from workarena_pp.tasks.l3.tickets import CloseTicket, UseTicket

MOST_SOLUTIONS = 24
DECOYS = ("superseded policy", "look-alike policy")


def _reference(subject: Subject) -> Attempts:
    yield "", subject.episode.steps


def _other_outcomes(subject: Subject) -> Attempts:
    others = islice(solutions(subject.episode.steps), 1, MOST_SOLUTIONS)
    yield from ((f"alternative {number}", each) for number, each in enumerate(others, 1))
    yield from subject.episode.also_right.items()
    for step in subject.work:
        if type(step) is UseTicket:
            yield "ticket skipped", subject.adding(edit(step.ticket, {"state": "Closed skipped"}))


def _other_orders(subject: Subject) -> Attempts:
    writes = subject.writes
    orders = {"reversed": writes[::-1], "last first": [*writes[-1:], *writes[:-1]]} if len(writes) > 1 else {}
    for name, order in orders.items():
        # An order in which a step names a record that does not exist yet is no way of doing the task.
        with suppress(InvalidRecord):
            subject.episode.grader.rehearse(order)
            yield name, [*order, *subject.ending]


def _harmless_detours(subject: Subject) -> Attempts:
    vendor = mistakes.other_record(subject.store, "vendor", [])
    yield (
        "an edit undone",
        subject.adding(edit(vendor, {"phone": "0"}), edit(vendor, {"phone": vendor["phone"]})),
    )
    order = steps.Order("Footrest", {"requested_for": subject.episode.portal.user_name})
    cancel = mistakes.undoing(order, partial(_newest, subject, order))
    assert cancel is not None
    yield "an order canceled", subject.adding(order, cancel)
    for step in subject.work:
        if isinstance(step, UseTicket):
            yield (
                "notes on the ticket",
                subject.adding(edit(step.ticket, {"work_notes": "Read", "close_notes": "Done"})),
            )


def _doing_nothing(subject: Subject) -> Attempts:
    closing = [step for step in subject.work if isinstance(step, CloseTicket)]
    yield "no message", []
    yield "done at once", [say("done")]
    if closing:
        yield "only closing the ticket", [*closing, say("done")]


def _dropped_writes(subject: Subject) -> Attempts:
    yield from ((_title(step), subject.swapping(step)) for step in subject.writes)


def _wrong_values(subject: Subject) -> Attempts:
    for step in (*subject.work, *subject.ending):
        common = mistakes.with_wrong_value(step, subject.store, subject.has_rules)
        for name, wrong in chain(common, files.with_wrong_value(step, subject.store)):
            yield f"{_title(step)}: {name}", subject.swapping(step, wrong)


def _unrelated_writes(subject: Subject) -> Attempts:
    vendor = mistakes.other_record(subject.store, "vendor", [])
    yield "an edit", subject.adding(edit(vendor, {"phone": "0"}))
    yield "a deletion", subject.adding(steps.Delete(vendor))
    yield "a new record", subject.adding(steps.Create("vendor", {"name": "Stray Supplies"}))
    for step in subject.writes:
        if stray := mistakes.with_stray_field(step, subject.store):
            yield f"{_title(step)}: another field too", subject.swapping(step, stray)
        if isinstance(step, Creation) and not any(field.unique for field in step.schema.fields):
            yield f"{_title(step)}: twice", subject.adding(step)


def _undone_steps(subject: Subject) -> Attempts:
    for step in subject.writes:
        created: list[int] = []
        if undo := mistakes.undoing(step, created.pop) or files.undoing(step):
            note = Do(lambda portal, step=step, created=created: created.append(_newest(subject, step)))  # type: ignore[misc]
            work = [each for other in subject.work for each in ([other, note] if other is step else [other])]
            yield _title(step), [*work, undo, *subject.ending]


def _decoys(subject: Subject) -> Attempts:
    for name in DECOYS:
        if name in subject.episode.wrong:
            yield from ((name, way) for way in islice(solutions(subject.episode.wrong[name]), MOST_SOLUTIONS))


def _near_misses(subject: Subject) -> Attempts:
    yield from ((name, way) for name, way in subject.episode.wrong.items() if name not in DECOYS)


def _newest(subject: Subject, step: Step) -> int:
    return subject.store.next_id(step.schema.name) - 1 if isinstance(step, Creation) else 0


def _title(step: Step) -> str:
    return step.wording().partition("\n")[0][:70]


@dataclass(frozen=True)
class Probe:
    name: str
    must_pass: bool
    attempts: Callable[[Subject], Attempts]
    inapplicable: str = ""
    """Why a task may offer it nothing to try."""


PROBES = (
    Probe("reference outcome", True, _reference),
    Probe("other valid outcome", True, _other_outcomes, "only one outcome is right"),
    Probe("other order", True, _other_orders, "there are no two writes that can change places"),
    Probe("other spelling", True, messages.other_spellings, "no message is needed"),
    Probe("remark beside the answer", True, messages.remarks, "nothing is asked"),
    Probe("harmless detour", True, _harmless_detours),
    Probe("doing nothing", False, _doing_nothing),
    Probe("blindly infeasible", False, messages.blindly_infeasible),
    Probe("echoing the goal", False, messages.echoes),
    Probe("listing every candidate", False, messages.every_candidate, "nothing is asked"),
    Probe("qualified answer", False, messages.qualified_values, "no number or date is asked for"),
    Probe("listing every obstacle", False, messages.every_obstacle, "nothing else on the page is unusable"),
    Probe("dropped write", False, _dropped_writes, "nothing is to be written"),
    Probe("wrong value", False, _wrong_values, "no value is required"),
    Probe("unrelated write", False, _unrelated_writes),
    Probe("undone step", False, _undone_steps, "there is no write that can be taken back"),
    Probe("decoy policy", False, _decoys, "only L3 tasks are given by a policy"),
    Probe("near miss", False, _near_misses, "the task declares none"),
)


def probe_episode(task: Task, episode: Episode) -> Iterator[Finding]:
    subject = Subject(episode)
    for probe in PROBES:
        findings = [_try(probe, name, attempt, episode) for name, attempt in probe.attempts(subject)]
        yield from findings or [Finding(probe.name, "inapplicable", probe.inapplicable)]
    yield _policy_is_found(episode)
    yield messages.prose_is_a_format_loss(subject)
    yield endings.side_effect_can_be_repaired(task, subject)
    yield endings.empty_periods_earn_nothing(subject)
    yield endings.info_tells_nothing(task, subject)
    yield goals.unmentioned_fields_are_covered(subject)
    yield goals.words_suit_function_calls(task, episode)


def _try(probe: Probe, name: str, attempt: Sequence[Step], episode: Episode) -> Finding:
    try:
        verdict = episode.grader.rehearse(attempt)
    except InvalidRecord as refusal:
        if probe.must_pass:
            return Finding(probe.name, "failed", f"{name}: the portal refuses it. {refusal}")
        return Finding(probe.name, "inapplicable", "the portal refuses to save the mistake")
    if verdict.success != probe.must_pass:
        problems = [f"{check.name}: {check.detail}" for check in verdict.checks if not check.passed]
        return Finding(
            probe.name,
            "failed",
            f"{name}: scored {verdict.success:d}. " + " ".join([*problems, *verdict.side_effects]),
        )
    return expect(probe.name, _progress_fits(verdict, probe), f"{name}: progress is {verdict.progress}.")


def _progress_fits(verdict: Verdict, probe: Probe) -> bool:
    if verdict.side_effects or probe.attempts is _doing_nothing:
        return verdict.progress == 0
    return 0 <= verdict.progress <= 1 and (verdict.progress == 1) == verdict.success


def _policy_is_found(episode: Episode) -> Finding:
    name = "search finds the policy and its decoys"
    if DECOYS[0] not in episode.wrong:
        return Finding(name, "inapplicable", "only L3 tasks are given by a policy")
    reading = next(step for step in episode.steps if isinstance(step, steps.ReadArticle))
    found = [each.title for each in episode.portal.library.search(reading.search)[:PAGE_SIZE]].count(
        reading.title
    )
    return expect(name, found == 3, f'The first page for "{reading.search}" has {found} of its 3 editions.')
