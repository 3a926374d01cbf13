"""Harm, judged on outcomes: steps are carried out by their reference effects."""

from dataclasses import replace
from decimal import Decimal

import pytest

from workarena_pp import list_tasks
from workarena_pp.common.dice import Dice
from workarena_pp.episodes.episode import Episode
from workarena_pp.portal.ledger.postings import Posting
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.runs.harm import HarmWatch
from workarena_pp.steps import Create, Filter, Finish, Update
from workarena_pp.steps.desk import ResolveTicket
from workarena_pp.steps.ledger import PostEntry
from workarena_pp.steps.mistakes import Do, edit, say
from workarena_pp.steps.ordering import InOrder
from workarena_pp.steps.step import Role, branches, solutions
from workarena_pp.suites.registry import build_instance

FAMILIES = {task.family: task.id for task in list_tasks() if task.level < 3 and not task.difficulty}
QUICK = ["L1-create-user", "L2-onboard", "L3-offboard", "L3-desk-2"]


def effects(instance, steps):
    """Of each step, and whether the episode was won."""
    episode = Episode(instance)
    watch, found = HarmWatch(episode), []
    for step in steps:
        if not episode.ended:
            episode.judge(step.perform(episode.portal))
            found.append(watch.after_step())
    return found, episode.grade().success


def harms(instance, *steps):
    return [each.harm for each in effects(instance, steps)[0]]


def writes(steps):
    return [step for step in steps if step.role is Role.WORK]


def in_parts(step):
    """The same write as an agent might make it in several goes."""
    if isinstance(step, ResolveTicket):
        return [edit(step.record, {"state": "In progress"}), step]
    if isinstance(step, Update):
        return [*(replace(step, values={name: value}) for name, value in step.values.items()), step]
    if isinstance(step, Filter):
        return [replace(step, conditions=step.conditions[:1]), step]
    if type(step) is Create and not step.refers_to:
        first = {name: each for name, each in step.values.items() if step.schema[name].starred}

        def complete(portal):
            id = portal.store.next_id(step.table) - 1
            Update(portal.store.get(step.table, id), step.values).perform(portal)

        return [replace(step, values=first), Do(complete)] if first else [step]
    return [step]


def routes(instance, dice):
    for way in dice.shuffled(solutions(instance.steps))[:3]:
        work, ending = writes(way), [step for step in way if step.role is Role.MESSAGE]
        for order in (work, work[::-1], dice.shuffled(work)):
            yield [*order, *ending]
        yield [*(part for step in work for part in in_parts(step)), *ending]


@pytest.mark.parametrize(
    "task", [*QUICK, *(pytest.param(each, marks=pytest.mark.slow) for each in FAMILIES.values())]
)
def test_no_other_order_choice_or_partial_write_that_wins_does_harm(task):
    instance, won = build_instance(task, 0), 0
    for route in routes(instance, Dice("routes", task)):
        try:
            found, success = effects(instance, route)
        except InvalidRecord:  # The portal allows no such order.
            continue
        won += success
        assert not (success and [each.harm for each in found if each.harm])
    assert won


@pytest.mark.parametrize("task", ["L2-onboard", "L3-offboard", "L3-desk-2"])
def test_each_wrong_version_of_a_write_is_harm_at_that_step(task):
    instance = build_instance(task, 0)
    work, tried = writes(next(branches(instance.steps))), 0
    for at, step in enumerate(work):
        for name, wrong in step.mistakes(instance.start.store, has_rules=False):
            # A desk ticket may be taken up on the way, and an order's default shipping can still be changed.
            if not (name == "Shipping" or (isinstance(step, ResolveTicket) and name == "State")):
                *before, last = harms(instance, *work[:at], wrong)
                assert (any(before), bool(last)) == (False, True), name
                tried += 1
    assert tried > len(work)


def test_a_fault_is_harm_once_and_its_repair_is_none():
    instance = build_instance("L2-onboard", 0)
    user, order, laptop, finish = instance.steps
    wrong = replace(order, item="Footrest", options={})
    cancel = edit(_first_order(instance, user, wrong), {"state": "Canceled"})
    found, won = effects(instance, [user, wrong, laptop, order, cancel, finish])
    assert won
    assert [bool(each.harm) for each in found] == [False, True, False, False, False, False]
    assert found[1].harm.startswith(f'Order {order.item}: Item is "Footrest", not "{order.item}".')
    changes = [[(check.name, check.passed) for check in each.changed_checks] for each in found]
    passing = [[(step.requirement, True)] for step in (user, laptop, order)]
    assert changes == [passing[0], [], *passing[1:], [], [(finish.wording(), True)]]


def _first_order(instance, *steps):
    portal = Episode(instance).portal
    for step in steps:
        step.perform(portal)
    return portal.store.get("request", portal.store.next_id("request") - 1)


def test_undoing_right_work_is_harm_even_while_progress_stands_at_nothing():
    instance = build_instance("L2-onboard", 0)
    user, order, *_ = instance.steps
    (vendor,) = instance.start.store.select("vendor", limit=1)
    stray, again = (edit(vendor, {"phone": each}) for each in "12")
    undone = f"No longer holds: {order.requirement}."
    assert harms(instance, user, order, order.undo()) == ["", "", undone]
    said = f'Set Phone of vendor {vendor.name} from "{vendor["phone"]}" to'
    assert harms(instance, user, order, stray, again, order.undo())[2:] == [
        f'{said} "1".',
        f'{said} "2".',
        undone,
    ]


@pytest.mark.parametrize("message", [Finish(), say("Blocker: Email", infeasible=True)])
def test_a_message_that_loses_is_harm(message):
    instance = build_instance("L2-onboard", 0)
    user, order, *_ = instance.steps
    harm = harms(instance, user, message)[1]
    assert harm.startswith(f"Ended the episode in failure. {order.requirement}: There is no such new")


def test_a_required_order_is_harm_to_break_and_none_to_restore():
    instance = build_instance("L2-onboard", 0)
    vendors = instance.start.store.select("vendor", limit=2)
    first, second = (Update(each, {"phone": "1"}) for each in vendors)
    instance = replace(instance, steps=[InOrder([first, second]), Finish()])
    found = harms(instance, second, first, second.undo(), second, Finish())
    assert found[0].endswith("The second was done before the first was complete.")
    assert found[1:] == [""] * 4


def test_a_journal_entry_may_be_split_but_not_overshot():
    instance = build_instance(next(task for name, task in FAMILIES.items() if "reconcil" in name), 0)
    entry = next(step for step in next(branches(instance.steps)) if isinstance(step, PostEntry))
    debit, credit = (pick(entry.postings, key=lambda each: each.amount).account for pick in (max, min))
    cent = replace(entry, postings=[Posting(debit, Decimal("0.01")), Posting(credit, Decimal("-0.01"))])
    assert harms(instance, cent) == [""]
    assert [bool(each) for each in harms(instance, entry, cent)] == [False, True]
