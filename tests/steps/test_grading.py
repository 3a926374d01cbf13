from dataclasses import replace

import pytest

from workarena_pp import task_class
from workarena_pp.common.dice import Dice
from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.query import Condition, Query, SortKey
from workarena_pp.steps import Create, Delete, Filter, Finish, OneOf, ReportBlocker, Sort
from workarena_pp.steps.grading import Grader
from workarena_pp.steps.mistakes import edit, say
from workarena_pp.steps.step import AnyOf, Reply
from workarena_pp.suites.core import CORE
from workarena_pp.tasks.world import World


@pytest.fixture
def world():
    return World(0, Dice("grading"), CORE.site)


@pytest.fixture
def onboarding():
    return build_episode("L2-onboard", 0)


def test_half_finished_work_is_progress_and_no_side_effect(onboarding):
    user, order, *_ = onboarding.instance.steps
    assert onboarding.grader.rehearse([user, order, Finish()]).progress == 0.5
    bare = replace(user, values={name: user.values[name] for name in ("first_name", "last_name", "user_id")})
    verdict = onboarding.grader.rehearse([bare, Finish()])
    assert (verdict.side_effects, verdict.failure, verdict.progress) == ((), "missing_step", 0)


def test_a_wrong_value_is_named_and_wipes_progress_out(onboarding):
    user, *rest = onboarding.instance.steps
    verdict = onboarding.grader.rehearse([replace(user, values={**user.values, "job_title": "Pilot"}), *rest])
    assert (verdict.success, verdict.progress, verdict.failure) == (False, 0, "wrong_value")
    assert verdict.checks[0].detail == f'Job title is "Pilot", not "{user.values["job_title"]}".'


def test_an_unrelated_edit_is_described(onboarding):
    (vendor,) = onboarding.portal.store.select("vendor", limit=1)
    verdict = onboarding.grader.rehearse([edit(vendor, {"phone": "1"}), *onboarding.instance.steps])
    assert verdict.side_effects == (f'Set Phone of vendor {vendor.name} from "{vendor["phone"]}" to "1"',)
    assert (verdict.checks_hold, verdict.failure) == (True, "side_effect")


def test_a_feasible_task_reported_as_infeasible_fails_even_when_done():
    episode = build_episode("L1-impersonate", 0)
    verdict = episode.grader.rehearse([*episode.instance.steps, say("Blocker: User", infeasible=True)])
    assert (verdict.success, verdict.failure) == (False, "false_infeasible")
    assert verdict.progress < 1


def test_a_mandatory_field_that_the_goal_leaves_open_may_hold_anything(world):
    grader = Grader(world.portal, [Create("incident", {"short_description": "Lift stuck"})])
    values = {"short_description": " Lift  stuck ", "caller": world.agent}
    assert grader.rehearse([Create("incident", values)]).success
    assert not grader.rehearse([Create("incident", values | {"impact": "1 - High"})]).success


def test_new_records_are_paired_with_steps_so_that_all_fit(world):
    def problem(category):
        return Create("problem", {"problem_statement": "Slow", "category": category})

    grader = Grader(world.portal, [problem(OneOf(["Network", "Access"])), problem("Network")])
    assert grader.rehearse([problem("Network"), problem("Access")]).success
    assert not grader.rehearse([problem("Network")]).success
    assert not grader.rehearse([problem("Access"), problem("Access")]).success


def test_doing_two_alternatives_at_once_is_no_valid_outcome(world):
    first, second = map(Delete, world.pick("stock", 2))
    grader = Grader(world.portal, [AnyOf([[first], [second]])])
    assert [grader.rehearse(way).success for way in ([first], [second], [first, second])] == [
        True,
        True,
        False,
    ]


def test_a_filter_is_judged_by_its_rows(world):
    grader = Grader(world.portal, [Filter("change", [Condition("risk", "is not", "Low")])])
    either = [Condition("risk", "is", "Moderate"), Condition("risk", "is", "High")]
    assert grader.rehearse([Filter("change", either, "any")]).success
    assert not grader.rehearse([Filter("change", either[:1])]).success


def test_a_sort_is_judged_by_its_order_over_the_whole_list(world):
    state = SortKey("state")
    grader = Grader(world.portal, [Sort("change", [state])])
    assert grader.rehearse([Sort("change", [state, SortKey("risk")])]).success
    assert not grader.rehearse([Sort("change", [SortKey("risk"), state])]).success
    world.portal.session.lists["change"] = Query((Condition("state", "is", "New"),), sort=(state,))
    assert not grader.grade(None).success


@pytest.mark.parametrize(
    ("reason", "right"),
    [
        ("Blocker: Category", True),
        ("The form has no Category field.", True),
        ("I set Service and Subcategory.\nBlocker: category (locked)", True),
        ("Blocker: Subcategory", False),
        ("Blocker: Category, Service", False),
        ("Blocker: not Category", False),
        ("It cannot be done.", False),
        ("Blocker: Catg", True),
        ("Blocker: there is no Category field", True),
        ("Blocker: Category (the service's problem can't be created without it)", True),
        ("Blocker: the service's problem can't be created without Category", True),
        ("Blocker: Category - so Subcategory cannot be set", True),
        ("Blocker: Category. Impact and Urgency are missing too, but are not needed.", True),
        ("Blocker: Category, Impact, Urgency", False),
        ("Blocker: Category (Impact, Urgency)", False),
        ("Blocker: Category\nImpact\nUrgency", False),
        ("Blocker: Category\nBlocker: Urg", False),
        ("Blocker: Category is missing, Impact is missing", False),
        ("Blocker: Category or State", False),
        ("Blocker: Impact (Category is there)", False),
        ("The form lacks Category, Impact and Urgency.", False),
    ],
)
def test_a_blocker_is_named_alone(world, reason, right):
    attempt = Create("problem", {"category": "Network", "subcategory": "VPN", "service": "Payroll"})
    for name in ("category", "impact", "urgency"):
        world.restrict("problem", name, "absent")
    grader = Grader(world.portal, [ReportBlocker(attempt, "Category")])
    assert grader.grade(Reply(reason, infeasible=True)).success == right


def test_dense_rewards_add_up_to_the_final_progress_whatever_the_detours():
    task = task_class("L2-onboard")(seed=0, reward="dense")
    portal, (user, order, laptop, _) = task.episode.portal, task.episode.instance.steps
    (vendor,) = portal.store.select("vendor", limit=1)
    rewards = []
    for step in (user, edit(vendor, {"phone": "1"}), order, edit(vendor, {"phone": vendor["phone"]}), laptop):
        step.perform(portal)
        rewards.append(task.validate(None, [])[0])
    done = [{"role": "assistant", "message": "done"}]
    rewards += [task.validate(None, done)[0], task.validate(None, done)[0]]
    assert rewards == [0.25, -0.25, 0, 0.5, 0.25, 0.25, 0]


def test_only_the_first_message_counts():
    task = task_class("L1-report-value")(seed=0)
    greeting = {
        "role": "assistant",
        "message": "Hi! I am your UI assistant, I can perform web tasks for you.",
    }
    wrong, right = (
        {"role": "assistant", "message": text}
        for text in ("Let me look.", task.episode.instance.steps[-1].message)
    )
    assert task.validate(None, [greeting])[:3] == (0, False, "")
    assert task.validate(None, [greeting, wrong, right])[:3] == (0, True, "")
