import json
from contextlib import suppress
from dataclasses import replace

import gymnasium as gym
import pytest

from workarena_pp.common.dice import Dice
from workarena_pp.episodes.episode import Episode, build_episode
from workarena_pp.episodes.snapshots import read_snapshot, write_snapshot
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.steps import Create, Finish, OneOf, Update
from workarena_pp.steps.desk import ResolveTicket
from workarena_pp.steps.grading import Grader
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.mistakes import edit
from workarena_pp.steps.step import AnyOf, Reply, Role, branches
from workarena_pp.suites.registry import build_instance


@pytest.fixture
def onboarding():
    return build_episode("L2-onboard", 0)


def writes(steps):
    return [step for step in next(branches(steps)) if step.role is Role.WORK]


def credit(grader, *steps):
    return grader.rehearse(steps).partial_credit


def test_one_wrong_letter_costs_one_field_and_other_damage_a_whole_check(onboarding):
    grader, (user, order, laptop, finish) = onboarding.grader, onboarding.instance.steps
    misspelt = replace(user, values={**user.values, "email": "x" + user.values["email"]})
    most = 1 - 1 / len(user.values)
    assert most > 0.8
    assert grader.rehearse([misspelt, order, laptop, finish]).progress == 0
    assert credit(grader, misspelt, order, laptop, finish) == pytest.approx((2 + most) / 4)

    vandalism = [edit(each, {"phone": "1"}) for each in onboarding.portal.store.select("vendor", limit=5)]
    credits = [credit(grader, *vandalism[:count], user, order, laptop, finish) for count in range(6)]
    assert credits == [1, 0.75, 0.5, 0.25, 0, 0]


def test_trying_every_candidate_earns_nothing_for_that_step(onboarding):
    grader, (user, order, *_) = onboarding.grader, onboarding.instance.steps
    other = replace(order, item="Footrest", options={})
    assert credit(grader, user, other, order) == credit(grader, user, order, order) == credit(grader, user)


def test_a_field_that_was_right_already_earns_nothing_and_costs_if_spoiled(onboarding):
    (vendor,) = onboarding.portal.store.select("vendor", limit=1)
    wanted = {"phone": OneOf([vendor["phone"], "2"]), "name": "Acme", "contract_end": "2031-01-01"}
    grader = Grader(onboarding.portal, [Update(vendor, wanted)])
    attempts = [{"phone": "2"}, {"name": "Acme"}, {"name": "Acme", "phone": "3"}]
    assert [credit(grader, edit(vendor, each)) for each in attempts] == [0, 1 / 2, 1 / 3]

    wanted = {"short_description": "Lift stuck", "state": "New", "caller": onboarding.portal.user_name}
    grader = Grader(onboarding.portal, [Create("incident", wanted)])
    assert credit(grader, Create("incident", wanted | {"short_description": "Junk"})) == 1 / 2


def test_credit_is_for_the_valid_outcome_that_gives_most(onboarding):
    (vendor,) = onboarding.portal.store.select("vendor", limit=1)
    ways = [[Update(vendor, {"name": name, "phone": phone})] for name, phone in (("A", "1"), ("B", "2"))]
    grader = Grader(onboarding.portal, [AnyOf(ways)])
    assert credit(grader, edit(vendor, {"name": "B", "phone": "3"})) == 1 / 2


def test_each_ticket_adds_credit_although_another_is_spoiled():
    episode = build_episode("L3-desk-3", 0)
    first, *others = (writes([job]) for job in episode.instance.steps if isinstance(job, Job))
    _, spoiled = next(first[0].mistakes(episode.portal.store, has_rules=False))
    verdicts = [
        episode.grader.rehearse([spoiled, *(step for job in others[:count] for step in job), Finish()])
        for count in range(1, len(others) + 1)
    ]
    credits = [each.partial_credit for each in verdicts]
    assert {each.progress for each in verdicts} == {0}
    assert len(set(credits)) > 1
    assert credits == sorted(set(credits))
    assert 0 < credits[-1] < 1


def test_closing_every_ticket_unread_earns_nothing():
    episodes = [build_episode("L3-desk-3", seed) for seed in range(3)]
    closings = [
        [each for each in writes(one.instance.steps) if isinstance(each, ResolveTicket)] for one in episodes
    ]
    assert not all(each.wraps_up for steps in closings for each in steps)
    for episode, steps in zip(episodes, closings, strict=True):
        assert (
            credit(episode.grader, *(edit(each.record, {"state": "Closed"}) for each in steps), Finish()) == 0
        )


@pytest.mark.parametrize("task", ["L1-create-user", "L2-onboard", "L3-offboard", "L3-desk-2"])
@pytest.mark.parametrize("seed", range(3))
def test_the_return_is_the_final_credit_whatever_is_done_undone_and_restored(task, seed):
    instance, dice = build_instance(task, seed), Dice("walk", task, seed)
    episode = Episode(instance, reward="fine")
    right, store = writes(instance.steps), episode.portal.store
    wrong = [
        other
        for step in right
        for _, other in (*step.mistakes(store, has_rules=False), *step.excesses(store))
    ]
    undoing = [undo for step in right if (undo := step.undo())]
    total, seen = episode.judge(None)[0], set()
    assert total == 0
    for _ in range(30):
        # Some moves cannot be made in this state, such as an edit of a deleted record.
        with suppress(InvalidRecord, LookupError, ValueError), episode.portal.store.rehearsal(keep=True):
            dice.pick(dice.pick([right, right, wrong, undoing])).perform(episode.portal)
        total += episode.judge(None)[0]
        verdict = episode.verdict()
        assert total == pytest.approx(verdict["partial_credit"])
        assert 0 <= verdict["partial_credit"] <= 1
        assert (verdict["partial_credit"] == 1) == verdict["success"]
        seen.add(verdict["partial_credit"])
        if episode.ended:
            break
        if dice.pick(range(4)) == 0:
            snapshot = json.loads(json.dumps(write_snapshot(episode, {})))
            episode = Episode(instance, reward="fine")
            read_snapshot(snapshot, instance.task.id)[1].restore(episode)
            assert episode.judge(None)[0] == 0
    reward, info = episode.judge(Reply("done"))
    assert total + reward == pytest.approx(info["partial_credit"])
    assert max(seen) > 0


@pytest.mark.parametrize("reward", ["sparse", "dense", "fine"])
def test_only_the_fine_reward_tells_a_partly_right_record_from_nothing(reward):
    with gym.make("workarena_pp.L2-onboard", interface="tools", reward=reward) as env:
        env.reset(seed=0)
        episode = env.unwrapped.episode
        before = env.step("directory_search()")
        user = episode.instance.steps[0]
        values = {name: user.values[name] for name in ("first_name", "last_name", "user_id")}
        replace(user, values=values).perform(episode.portal)
        after = env.step("directory_search()")
        assert after[-1] == before[-1]
        assert after[1] == (pytest.approx(3 / len(user.values) / 4) if reward == "fine" else 0)
