import re
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import permutations

import pytest

from workarena_pp import curriculum
from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.query import Query
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.steps import Delete, Finish, Update
from workarena_pp.tasks.l2.change_scheduling import WORKFLOWS

BY_NAME = {each.name.removeprefix("change-scheduling-"): each for each in WORKFLOWS}


class Case:
    """An episode as its goal and its rows describe it."""

    def __init__(self, workflow, seed=0):
        self.episode = build_episode(f"L2-{workflow.name}", seed)
        goal = self.episode.instance.goal
        self.changes = self.episode.portal.store.select("change", Query(search=re.search(r"#\S{7}", goal)[0]))
        self.opens, self.closes = map(datetime.fromisoformat, re.findall(r"\d{4}-\d\d-\d\d \d\d:\d\d", goal))
        self.minutes = {risk: 60 * int(hours) for risk, hours in re.findall(r"(\w+): (\d+) hours", goal)}
        self.gap = 60 * int(re.search(r"At most (\d+) hour", goal)[1])
        self.runbook = re.search(r"RBK-\d{4}", goal)[0]
        self.order = sorted(
            self.changes, key=lambda each: each["impact"], reverse="lowest impact first" in goal
        )

    def passes(self, order, *, delay=0, gap=0, extra=0):
        """`extra` minutes go to the first change."""
        start, steps = self.opens + timedelta(minutes=delay), []
        for change in order:
            end = start + timedelta(minutes=self.minutes[change["risk"]] + (0 if steps else extra))
            steps.append(
                Update(change, {"planned_start": start, "planned_end": end, "backout_plan": self.runbook})
            )
            start = end + timedelta(minutes=gap)
        return self.episode.grader.rehearse([*steps, Finish()]).success


def test_the_curriculum_has_basic_and_advanced_schedules_equally_often():
    assert Counter("-basic-" in id for id, _ in curriculum(2) if "change-scheduling" in id) == {
        True: 4,
        False: 4,
    }


@pytest.mark.parametrize("name", list(BY_NAME)[::3])
def test_every_bound_holds_to_the_minute(name):
    case = Case(BY_NAME[name])
    order = case.order
    assert len({each["impact"] for each in order}) == len(order)
    assert len({each["risk"] for each in order}) == (2 if "varied" in name else 1)
    assert case.gap == (60 if "tight" in name else 24 * 60)
    for other in permutations(order):
        same = [each.id for each in other] == [each.id for each in order]
        assert case.passes(other) == (same or "impact" not in name)

    spare = (case.closes - case.opens) / timedelta(minutes=1) - sum(
        case.minutes[each["risk"]] for each in order
    )
    assert spare == 24 * 60 * (2 if "narrow" in name else 14)
    leeway = case.minutes[order[0]["risk"]] // 20
    for bound, (low, high) in {"delay": (0, spare), "gap": (0, case.gap), "extra": (-leeway, leeway)}.items():
        verdicts = [case.passes(order, **{bound: value}) for value in (low - 1, low, high, high + 1)]
        assert verdicts == [False, True, True, False], bound


@pytest.mark.parametrize("name", ["basic-uniform-two-narrow-clashing", "impact-varied-three-wide-blank"])
@pytest.mark.parametrize("seed", range(4))
def test_no_field_can_be_left_as_it_was(name, seed):
    episode = build_episode(f"L2-change-scheduling-{name}", seed)
    for update in (step for step in episode.instance.steps if isinstance(step, Update)):
        for field in update.values:
            partial = replace(
                update, values={key: value for key, value in update.values.items() if key != field}
            )
            try:
                verdict = episode.grader.rehearse(
                    [partial if step is update else step for step in episode.instance.steps]
                )
            except InvalidRecord:
                continue
            assert not verdict.success


def test_deleting_a_change_or_editing_its_risk_fails():
    case = Case(BY_NAME["basic-varied-two-wide-blank"])
    *work, finish = case.episode.instance.steps
    for shortcut in (Delete(case.changes[0]), Update(case.changes[0], {"risk": "Low"})):
        assert case.episode.grader.rehearse([*work, shortcut, finish]).side_effects
