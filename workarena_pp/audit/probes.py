"""Outcomes that must pass and outcomes that must fail, tried on one episode without a browser."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice

from workarena_pp import steps
from workarena_pp.audit import endings, goals, messages
from workarena_pp.audit.desk import approaches, live, long_shifts, reporting
from workarena_pp.audit.findings import Finding, expect, problems_in
from workarena_pp.audit.subject import Attempts, Subject
from workarena_pp.episodes.episode import Episode
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.portal.views.knowledge import PAGE_SIZE
from workarena_pp.steps.grading import Verdict
from workarena_pp.steps.live import Ask
from workarena_pp.steps.mistakes import say
from workarena_pp.steps.step import Step, solutions
from workarena_pp.tasks.runbooks.work import MISREADINGS

MOST_SOLUTIONS = 24
DECOYS = ("superseded policy", "look-alike policy")


def _reference(subject: Subject) -> Attempts:
    yield "", subject.instance.steps
    # If this lost, the mistakes that are swapped into it would lose whatever the validator made of them.
    yield "step by step", subject.swapping(None)


def _other_outcomes(subject: Subject) -> Attempts:
    others = islice(solutions(subject.instance.steps), 1, MOST_SOLUTIONS)
    yield from ((f"alternative {number}", each) for number, each in enumerate(others, 1))
    yield from subject.instance.also_right.items()


def _other_orders(subject: Subject) -> Attempts:
    writes = subject.writes
    orders = {"reversed": writes[::-1], "last first": [*writes[-1:], *writes[:-1]]} if len(writes) > 1 else {}
    required = [(each.first, each.second) for each in subject.precedences]
    required += [pair for pair in combinations(writes, 2) if subject.instance.shift and _builds_on(*pair)]
    for name, order in orders.items():
        if all(order.index(first) < order.index(second) for first, second in required):
            # An order in which a step names a record that does not exist yet is no way of doing the task.
            with suppress(InvalidRecord):
                subject.episode.grader.rehearse(order)
                yield name, [*order, *subject.ending]


def _builds_on(first: Step, second: Step) -> bool:
    """A reply opens its ticket again, and a new group can clear the assignee."""
    if isinstance(first, Ask) and isinstance(second, steps.Update):
        return first.ticket.table_and_id == second.record.table_and_id
    if isinstance(first, steps.Update) and isinstance(second, steps.Update):
        is_same_record = first.record.table_and_id == second.record.table_and_id
        is_reassigned = "assignment_group" in first.values and "assigned_to" in second.values
        return is_same_record and (is_reassigned or not first.values.keys().isdisjoint(second.values))
    return first in second.refers_to


def _forbidden_orders(subject: Subject) -> Attempts:
    for rule in subject.precedences:
        swapped = {rule.first: rule.second, rule.second: rule.first}
        yield rule.headline, [*(swapped.get(step, step) for step in subject.writes), *subject.ending]


def _harmless_detours(subject: Subject) -> Attempts:
    detours = {
        "an edit undone": subject.stray_edit,
        "an order canceled": steps.Order("Footrest", {"requested_for": subject.episode.portal.user_name}),
    }
    for name, detour in detours.items():
        yield name, [*filter(None, (detour, detour.undo())), *subject.adding()]
    yield from ((name, subject.adding(each)) for step in subject.work for name, each in step.liberties())


def _doing_nothing(subject: Subject) -> Attempts:
    yield "no message", []
    yield "done at once", [say("done")]
    if closing := [step for step in subject.writes if step.wraps_up]:
        yield "only closing the ticket", [*closing, say("done")]


def _dropped_writes(subject: Subject) -> Attempts:
    yield from ((step.headline, subject.swapping(step)) for step in subject.writes)


def _wrong_values(subject: Subject) -> Attempts:
    for step in (*subject.work, *subject.ending):
        for name, wrong in step.mistakes(subject.store, has_rules=subject.has_rules):
            yield f"{step.headline} {name}", subject.swapping(step, wrong)


def _unrelated_writes(subject: Subject) -> Attempts:
    yield "an edit", subject.adding(subject.stray_edit)
    yield "a deletion", subject.adding(steps.Delete(subject.stray_edit.record))
    yield "a new record", subject.adding(steps.Create("vendor", {"name": "Stray Supplies"}))
    for step in subject.writes:
        for name, excess in step.excesses(subject.store):
            yield f"{step.headline} {name}", subject.swapping(step, excess)


def _undone_steps(subject: Subject) -> Attempts:
    yield from ((step.headline, subject.adding(undo)) for step in subject.writes if (undo := step.undo()))


def _decoys(subject: Subject) -> Attempts:
    for name, decoy in subject.instance.wrong.items():
        if name in DECOYS:
            yield from ((name, way) for way in islice(solutions(decoy), MOST_SOLUTIONS))


def _near_misses(subject: Subject) -> Attempts:
    yield from ((name, way) for name, way in subject.instance.wrong.items() if name not in DECOYS)


@dataclass(frozen=True)
class Probe:
    name: str
    must_pass: bool
    attempts: Callable[[Subject], Attempts]
    inapplicable: str = ""
    """Why a task may offer it nothing to try."""
    may_be_mended: bool = False
    """It spoils one write, which in a shift another write to the same field can put right."""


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
    Probe("dropped write", False, _dropped_writes, "nothing is to be written", may_be_mended=True),
    Probe("wrong value", False, _wrong_values, "no value is required", may_be_mended=True),
    Probe("unrelated write", False, _unrelated_writes, may_be_mended=True),
    Probe(
        "undone step", False, _undone_steps, "there is no write that can be taken back", may_be_mended=True
    ),
    Probe("forbidden order", False, _forbidden_orders, "no order is required"),
    Probe("decoy policy", False, _decoys, "the task has none"),
    Probe("near miss", False, _near_misses, "the task declares none"),
)
SHIFT_PROBES = (
    Probe("tickets in another order", True, approaches.other_turns, "there is one ticket"),
    Probe("optimal allocation", True, partial(approaches.allocations, optimal=True), "no tickets compete"),
    Probe("misreading that changes nothing", True, approaches.idle_misreadings, "there is none"),
    Probe("worse allocation", False, partial(approaches.allocations, optimal=False), "no tickets compete"),
    Probe("other branch", False, approaches.other_branches, "no ticket turns on a decision"),
    Probe("other edition", False, approaches.other_editions, "no other edition leads elsewhere"),
    Probe("suspecting every ticket", False, approaches.suspecting_everything),
    *(
        Probe(name, False, partial(approaches.misreading, approach), "it gets no ticket wrong")
        for name, approach in MISREADINGS.items()
    ),
)


def probe_episode(episode: Episode) -> Iterator[Finding]:
    subject = Subject(episode)
    if episode.instance.task.tickets:
        yield from long_shifts.probe_long_shift(Episode(episode.instance), _probe_verdicts)
    else:
        yield from _probe_verdicts(subject)
        yield endings.side_effect_can_be_repaired(subject)
    yield messages.prose_is_a_format_loss(subject)
    yield endings.empty_periods_earn_nothing(subject)
    yield endings.info_tells_nothing(subject)
    yield goals.unmentioned_fields_are_covered(subject)
    yield goals.words_suit_function_calls(subject)


def _probe_verdicts(subject: Subject) -> Iterator[Finding]:
    for probe in (*PROBES, *(SHIFT_PROBES if subject.instance.shift else ())):
        findings = [_try(probe, name, attempt, subject) for name, attempt in probe.attempts(subject)]
        yield from findings or [Finding(probe.name, "inapplicable", probe.inapplicable)]
    if subject.instance.shift:
        yield from live.probe_live_shift(subject)
        yield from reporting.misses_are_charged_to_their_tickets(subject)
        yield from reporting.procedures_are_found(subject)
    else:
        yield _policy_is_found(subject.episode)


def _try(probe: Probe, name: str, attempt: Sequence[Step], subject: Subject) -> Finding:
    try:
        verdict = subject.episode.grader.rehearse(attempt)
    except InvalidRecord as refusal:
        if probe.must_pass:
            return Finding(probe.name, "failed", f"{name}: the portal refuses it. {refusal}")
        return Finding(probe.name, "inapplicable", "the portal refuses to save the mistake")
    if verdict.success and probe.may_be_mended and subject.instance.shift and subject.ends_the_same(attempt):
        return Finding(probe.name, "inapplicable", "another write mends the mistake")
    if verdict.success != probe.must_pass:
        detail = f"{name}: scored {verdict.success:d}. {problems_in(verdict)}".strip()
        return Finding(probe.name, "failed", detail)
    detail = f"{name}: progress is {verdict.progress}, and partial credit {verdict.partial_credit}."
    return expect(probe.name, _progress_fits(verdict, probe), detail)


def _progress_fits(verdict: Verdict, probe: Probe) -> bool:
    most = 0 if probe.attempts is _doing_nothing else 1
    if not 0 <= verdict.partial_credit <= most or (verdict.partial_credit == 1) != verdict.success:
        return False
    if verdict.side_effects or probe.attempts is _doing_nothing:
        return verdict.progress == 0
    return 0 <= verdict.progress <= 1 and (verdict.progress == 1) == verdict.success


def _policy_is_found(episode: Episode) -> Finding:
    name = "search finds the policy and its decoys"
    if DECOYS[0] not in episode.instance.wrong:
        return Finding(name, "inapplicable", "only L3 tasks are given by a policy")
    reading = next(step for step in episode.instance.steps if isinstance(step, steps.ReadArticle))
    first_page = episode.portal.library.search(reading.search)[:PAGE_SIZE]
    found = sum(each.title == reading.title for each in first_page)
    return expect(name, found == 3, f'The first page for "{reading.search}" has {found} of its 3 editions.')
