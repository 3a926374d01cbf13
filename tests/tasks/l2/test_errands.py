"""Navigate-and-do and its infeasible twins."""

import re
from collections import Counter

import pytest

from workarena_pp import curriculum
from workarena_pp.common.dice import Dice
from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.query import Query
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import ReportBlocker
from workarena_pp.steps.step import Reply
from workarena_pp.suites.core import CORE
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.l2 import infeasible, navigate_and_do
from workarena_pp.tasks.l2.errands import ERRANDS
from workarena_pp.tasks.world import World

WORKFLOWS = {each.name: each for each in (*navigate_and_do.WORKFLOWS, *infeasible.WORKFLOWS)}
each_errand = pytest.mark.parametrize("errand", ERRANDS, ids=lambda each: each.name)


def built(name, draw):
    workflow, world = WORKFLOWS[name], World(0, Dice("twins", draw), CORE.site)
    rules = workflow.policy.draw(world.dice)
    scenario = workflow.build(world, rules)
    return scenario, scenario.plan(rules), world.portal.restrictions


def twins(errand):
    names = f"navigate-{errand.name}", *(f"infeasible-{errand.name}-{end}" for end in ("absent", "marked"))
    assert len({WORKFLOWS[name].max_steps for name in names}) == 1
    for draw in range(50):
        try:
            return [built(name, draw) for name in names]
        except Redraw:
            continue
    raise AssertionError("No draw was well-posed.")


def test_the_curriculum_has_every_kind_of_infeasible_request_equally_often():
    kinds = {errand.name: errand.kind for errand in ERRANDS}
    assert Counter(kinds.values()) == {"form": 5, "order": 9, "filter": 6, "sort": 6}
    drawn = [
        id.partition("-infeasible-")[2].rpartition("-") for id, _ in curriculum(2) if "-infeasible-" in id
    ]
    assert Counter((kinds[name], end) for name, _, end in drawn) == {
        (kind, end): 4 for kind in kinds.values() for end in ("absent", "marked")
    }


@each_errand
def test_twins_differ_only_in_whether_a_needed_field_is_restricted(errand):
    cases = twins(errand)
    assert len({(each.subject, each.request, tuple(each.procedure)) for each, _, _ in cases}) == 1
    labels, sizes = {field.name: field.label for field in errand.pool}, set()
    for (scenario, steps, restrictions), blockers in zip(cases, (0, 1, 1), strict=True):
        restricted = [labels[name] for scope, name in restrictions if scope == errand.scope]
        needed = [each for each in restricted if re.search(rf"- {each}\b", "\n".join(scenario.procedure))]
        assert len(needed) == blockers
        assert [step.blocker for step in steps if isinstance(step, ReportBlocker)] == needed
        # The ticket alone points at none of them.
        assert not any(re.search(rf"\b{each}(:| is| \()", scenario.request) for each in restricted)
        sizes.add(len(restricted))
    assert sizes in ({2}, {3})


@each_errand
def test_no_blocker_is_needed_for_anything_else_or_can_be_worked_around(errand):
    if errand.kind == "form":
        table = TABLES[errand.scope]
        parents = {field.depends_on for field in table.fields}
        assert not any(each.starred or each.name in (table.chooser, *parents) for each in errand.pool)
    elif errand.kind != "order":
        assert not any(each.name in TABLES[errand.scope].columns for each in errand.pool)
    if errand.kind in ("form", "order"):
        fields = {field.name: field for field in errand.pool}
        for seed in range(10):
            for term in errand.policy.draw(Dice(seed)).terms[errand.scope]:
                assert fields[term.name].parse(term.value) != fields[term.name].initial


@pytest.mark.parametrize("seed", range(5))
def test_a_withdrawn_delivery_field_cannot_be_added_to_the_order_afterwards(seed):
    portal = build_episode("L2-infeasible-order-pulse-watch-marked", seed).portal
    withdrawn = [name for scope, name in portal.restrictions if scope == "Pulse Watch"]
    assert withdrawn
    assert not any(portal.can_edit(TABLES["request"], TABLES["request"][name]) for name in withdrawn)


@pytest.mark.parametrize("seed", range(5))
def test_only_the_restricted_field_that_the_goal_needs_may_be_reported(seed):
    episode = build_episode("L2-infeasible-filter-asset-list-absent", seed)
    table, portal = TABLES["asset"], episode.portal
    absent = [each.label for each in table.fields if each not in portal.fields(table)]
    passing = [
        each.label
        for each in table.fields
        if episode.grader.grade(Reply(f"Blocker: {each.label}", infeasible=True)).success
    ]
    assert passing == [each for each in absent if f"- {each} is" in episode.instance.goal]
    assert len(passing) == 1


@pytest.mark.parametrize("seed", range(5))
def test_the_goal_alone_gives_the_sort(seed):
    episode = build_episode("L2-navigate-sort-catalog-item-list", seed)
    table = TABLES["catalog_item"]
    names = {each.label: each.name for each in table.fields}
    keys = re.findall(rf"({'|'.join(names)}) \((\w+scending)\)", episode.instance.goal)

    def passes(keys):
        address = "&".join(f"sort={names[label]}&dir={direction}" for label, direction in keys)
        episode.portal.session.lists[table.name] = Query.decode(table, address)
        return episode.grader.grade(Reply("done")).success

    assert passes(keys)
    assert not any(passes(keys[:at] + keys[at + 1 :]) for at in range(len(keys)))
