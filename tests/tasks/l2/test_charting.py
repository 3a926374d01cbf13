"""The five chart-then-act families, solved from the goal's words and the store's rows."""

import re
from collections import Counter

import pytest

from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.query import Condition, Query, where
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Create, Filter, Finish, Order
from workarena_pp.tasks.l2 import chart_filter, chart_incidents, chart_problems, request_devices, restock
from workarena_pp.tasks.l2.charting import Statistic


def each_of(workflows):
    return pytest.mark.parametrize("workflow", workflows, ids=lambda each: each.name)


def statistic_in(goal, counts):
    counts, size = sorted(counts), len(counts)
    return {
        "smallest": counts[0],
        "largest": counts[-1],
        "mean": -(-sum(counts) // size),
        "median": (counts[(size - 1) // 2] + counts[size // 2] + 1) // 2,
        "mode": max(counts, key=lambda count: (counts.count(count), count)),
    }[re.search(r"(?:cutoff|target level) is the (\w+)", goal)[1]]


def qualifying(episode):
    """The agents who qualify, and the others."""
    tagged = Query(
        (Condition("work_notes", "contains", re.search(r"#\w\w-\d{4}", episode.instance.goal)[0]),)
    )
    counts = Counter(each["assigned_to"] for each in episode.portal.store.select("incident", tagged))
    cutoff, sign = (
        statistic_in(episode.instance.goal, counts.values()),
        1 if "at or above" in episode.instance.goal else -1,
    )
    chosen = [name for name, count in counts.items() if sign * (count - cutoff) >= 0]
    return chosen, [name for name in counts if name not in chosen]


def quoted(episode, label):
    return re.search(rf'{label} "([^"]+)"', episode.instance.goal)[1]


def person_in(episode):
    request = episode.instance.goal.split("\n")[0]
    (name,) = (name for (name,) in episode.portal.store.cells("user", ["name"]) if name in request)
    return name


def passes(episode, steps):
    return episode.grader.rehearse([*steps, Finish()]).success


def assert_exactly_the_qualifying(episode, act):
    chosen, others = qualifying(episode)
    assert chosen
    assert others
    assert passes(episode, act(chosen))
    assert not any(passes(episode, act([*chosen, other])) for other in others)
    assert not any(passes(episode, act([each for each in chosen if each != left])) for left in chosen)


@pytest.mark.parametrize(
    ("statistic", "counts", "result"),
    [
        (Statistic.MEAN, [1, 1, 1, 2], 2),
        (Statistic.MEAN, [1, 3, 3, 5], 3),
        (Statistic.MEDIAN, [8, 1, 2, 5], 4),
        (Statistic.MEDIAN, [8, 1, 2, 5, 1], 2),
        (Statistic.MODE, [2, 2, 5, 5, 7], 5),
    ],
)
def test_statistics_round_up_and_tied_modes_go_to_the_largest(statistic, counts, result):
    assert statistic.of(counts) == result


@each_of(chart_incidents.WORKFLOWS)
def test_one_drill_for_each_qualifying_agent(workflow):
    episode = build_episode(f"L2-{workflow.name}", 0)
    labels = {"short_description": "Short description", "category": "Category", "impact": "Impact"}
    values = {name: quoted(episode, label) for name, label in labels.items()}
    values |= {"urgency": quoted(episode, "Urgency"), "caller": person_in(episode)}
    assert_exactly_the_qualifying(
        episode, lambda agents: [Create("incident", values | {"assigned_to": each}) for each in agents]
    )


@each_of(chart_problems.WORKFLOWS)
def test_one_problem_for_each_qualifying_agent(workflow):
    episode = build_episode(f"L2-{workflow.name}", 0)
    labels = {
        "problem_statement": "statement",
        "service": "service",
        "impact": "Impact",
        "urgency": "Urgency",
    }
    values = {name: quoted(episode, label) for name, label in labels.items()}
    assert_exactly_the_qualifying(
        episode, lambda agents: [Create("problem", values | {"assigned_to": each}) for each in agents]
    )


@each_of(request_devices.WORKFLOWS[::4])
def test_one_award_for_each_qualifying_agent(workflow):
    episode = build_episode(f"L2-{workflow.name}", 0)
    (device,) = (each for each in request_devices.DEVICES if f'"{each}"' in episode.instance.goal)
    values = {"shipping": quoted(episode, "Shipping"), "order_reference": quoted(episode, "reference")}
    assert_exactly_the_qualifying(
        episode, lambda agents: [Order(device, values | {"requested_for": each}) for each in agents]
    )


@each_of(chart_filter.WORKFLOWS)
def test_every_agent_changes_the_filtered_rows(workflow):
    episode, table = build_episode(f"L2-{workflow.name}", 0), TABLES[workflow.name.split("-")[2]]
    (column,) = (
        each.name for each in table.fields if f"records whose {each.label} is" in episode.instance.goal
    )
    assert_exactly_the_qualifying(
        episode,
        lambda agents: [Filter(table.name, [Condition(column, "is", each) for each in agents], "any")],
    )


@each_of(restock.WORKFLOWS[::3])
def test_the_scarcest_product_is_brought_up_to_the_target(workflow):
    episode = build_episode(f"L2-{workflow.name}", 0)
    cage = re.search(r"\w+ device cage", episode.instance.goal)[0]
    levels = dict(episode.portal.store.cells("stock", ["item", "quantity"], where(stockroom=cage)))
    (scarce,) = (item for item, level in levels.items() if level == min(levels.values()))
    delivery = {
        "requested_for": person_in(episode),
        "shipping": re.search(r'"(\w+)" in Shipping', episode.instance.goal)[1],
        "charge_to": re.search(rf"{scarce}: ([\w ]+)", episode.instance.goal)[1],
    }
    passing = [n for n in range(1, 21) if passes(episode, [Order(scarce, delivery | {"quantity": n})])]
    assert passing == [statistic_in(episode.instance.goal, levels.values()) - levels[scarce]]


def test_how_many_qualify_varies_with_the_seed():
    assert (
        len(
            {
                len(qualifying(build_episode(f"L2-{chart_problems.WORKFLOWS[1].name}", seed))[0])
                for seed in range(8)
            }
        )
        > 1
    )
