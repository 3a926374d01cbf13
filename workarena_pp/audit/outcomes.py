"""Outcomes that must pass and outcomes that must fail, made by varying the reference solution's writes."""

from contextlib import suppress
from itertools import combinations, islice

from workarena_pp import steps
from workarena_pp.audit.subject import Attempts, Subject
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.steps.live import Ask
from workarena_pp.steps.mistakes import say
from workarena_pp.steps.step import Step, solutions

MOST_SOLUTIONS = 24
DECOYS = ("superseded policy", "look-alike policy")


def reference(subject: Subject) -> Attempts:
    yield "", subject.instance.steps
    # If this lost, the mistakes that are swapped into it would lose whatever the validator made of them.
    yield "step by step", subject.swapping(None)


def other_outcomes(subject: Subject) -> Attempts:
    others = islice(solutions(subject.instance.steps), 1, MOST_SOLUTIONS)
    yield from ((f"alternative {number}", each) for number, each in enumerate(others, 1))
    yield from subject.instance.also_right.items()


def other_orders(subject: Subject) -> Attempts:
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
    """Whether the second write must follow the first, as when a reply reopens its ticket."""
    if isinstance(first, Ask) and isinstance(second, steps.Update):
        return first.ticket.table_and_id == second.record.table_and_id
    if isinstance(first, steps.Update) and isinstance(second, steps.Update):
        is_same_record = first.record.table_and_id == second.record.table_and_id
        is_reassigned = "assignment_group" in first.values and "assigned_to" in second.values
        return is_same_record and (is_reassigned or not first.values.keys().isdisjoint(second.values))
    return first in second.refers_to


def forbidden_orders(subject: Subject) -> Attempts:
    for rule in subject.precedences:
        swapped = {rule.first: rule.second, rule.second: rule.first}
        yield rule.headline, [*(swapped.get(step, step) for step in subject.writes), *subject.ending]


def harmless_detours(subject: Subject) -> Attempts:
    detours = {
        "an edit undone": subject.stray_edit,
        "an order canceled": steps.Order("Footrest", {"requested_for": subject.episode.portal.user_name}),
    }
    for name, detour in detours.items():
        yield name, [*filter(None, (detour, detour.undo())), *subject.adding()]
    yield from ((name, subject.adding(each)) for step in subject.work for name, each in step.liberties())


def doing_nothing(subject: Subject) -> Attempts:
    yield "no message", []
    yield "done at once", [say("done")]
    if closing := [step for step in subject.writes if step.wraps_up]:
        yield "only closing the ticket", [*closing, say("done")]


def dropped_writes(subject: Subject) -> Attempts:
    yield from ((step.headline, subject.swapping(step)) for step in subject.writes)


def wrong_values(subject: Subject) -> Attempts:
    for step in (*subject.work, *subject.ending):
        for name, wrong in step.mistakes(subject.store, has_rules=subject.has_rules):
            yield f"{step.headline} {name}", subject.swapping(step, wrong)


def unrelated_writes(subject: Subject) -> Attempts:
    yield "an edit", subject.adding(subject.stray_edit)
    yield "a deletion", subject.adding(steps.Delete(subject.stray_edit.record))
    yield "a new record", subject.adding(steps.Create("vendor", {"name": "Stray Supplies"}))
    for step in subject.writes:
        for name, excess in step.excesses(subject.store):
            yield f"{step.headline} {name}", subject.swapping(step, excess)


def undone_steps(subject: Subject) -> Attempts:
    yield from ((step.headline, subject.adding(undo)) for step in subject.writes if (undo := step.undo()))


def decoys(subject: Subject) -> Attempts:
    for name, decoy in subject.instance.wrong.items():
        if name in DECOYS:
            yield from ((name, way) for way in islice(solutions(decoy), MOST_SOLUTIONS))


def near_misses(subject: Subject) -> Attempts:
    yield from ((name, way) for name, way in subject.instance.wrong.items() if name not in DECOYS)
