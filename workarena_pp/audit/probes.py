"""The table of probes, and trying them on one episode without a browser."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from workarena_pp import steps
from workarena_pp.audit import endings, goals, messages, outcomes
from workarena_pp.audit.desk import approaches, live, long_shifts, reporting
from workarena_pp.audit.findings import Finding, expect, problems_in
from workarena_pp.audit.subject import Attempts, Subject
from workarena_pp.episodes.episode import Episode
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.portal.views.knowledge import PAGE_SIZE
from workarena_pp.steps.grading import Verdict
from workarena_pp.steps.step import Step
from workarena_pp.tasks.runbooks.work import MISREADINGS


@dataclass(frozen=True)
class Probe:
    name: str
    must_pass: bool
    attempts: Callable[[Subject], Attempts]
    inapplicable: str = ""
    """The reason that is reported where a task gives the probe nothing to try."""
    may_be_mended: bool = False
    """Whether the probe spoils one write, which in a shift a later write to the same field can put right."""


PROBES = (
    Probe("reference outcome", True, outcomes.reference),
    Probe("other valid outcome", True, outcomes.other_outcomes, "only one outcome is right"),
    Probe("other order", True, outcomes.other_orders, "there are no two writes that can change places"),
    Probe("other spelling", True, messages.other_spellings, "no message is needed"),
    Probe("remark beside the answer", True, messages.remarks, "nothing is asked"),
    Probe("harmless detour", True, outcomes.harmless_detours),
    Probe("doing nothing", False, outcomes.doing_nothing),
    Probe("blindly infeasible", False, messages.blindly_infeasible),
    Probe("echoing the goal", False, messages.echoes),
    Probe("listing every candidate", False, messages.every_candidate, "nothing is asked"),
    Probe("qualified answer", False, messages.qualified_values, "no number or date is asked for"),
    Probe("listing every obstacle", False, messages.every_obstacle, "nothing else on the page is unusable"),
    Probe("dropped write", False, outcomes.dropped_writes, "nothing is to be written", may_be_mended=True),
    Probe("wrong value", False, outcomes.wrong_values, "no value is required", may_be_mended=True),
    Probe("unrelated write", False, outcomes.unrelated_writes, may_be_mended=True),
    Probe(
        "undone step",
        False,
        outcomes.undone_steps,
        "there is no write that can be taken back",
        may_be_mended=True,
    ),
    Probe("forbidden order", False, outcomes.forbidden_orders, "no order is required"),
    Probe("decoy policy", False, outcomes.decoys, "the task has none"),
    Probe("near miss", False, outcomes.near_misses, "the task declares none"),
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
        yield _search_finds_the_policy(subject.episode)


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
    most = 0 if probe.attempts is outcomes.doing_nothing else 1
    if not 0 <= verdict.partial_credit <= most or (verdict.partial_credit == 1) != verdict.success:
        return False
    if verdict.side_effects or probe.attempts is outcomes.doing_nothing:
        return verdict.progress == 0
    return 0 <= verdict.progress <= 1 and (verdict.progress == 1) == verdict.success


def _search_finds_the_policy(episode: Episode) -> Finding:
    name = "search finds the policy and its decoys"
    if outcomes.DECOYS[0] not in episode.instance.wrong:
        return Finding(name, "inapplicable", "only L3 tasks are given by a policy")
    reading = next(step for step in episode.instance.steps if isinstance(step, steps.ReadArticle))
    first_page = episode.portal.library.search(reading.search)[:PAGE_SIZE]
    found = sum(each.title == reading.title for each in first_page)
    return expect(name, found == 3, f'The first page for "{reading.search}" has {found} of its 3 editions.')
