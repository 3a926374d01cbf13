from collections import Counter

import gymnasium as gym
import pytest

from workarena_pp import curriculum, list_tasks, task_class
from workarena_pp.common.seeds import CURRICULUM_SEEDS, parse_seeds
from workarena_pp.episodes.episode import build_episode
from workarena_pp.suites.core import CORE
from workarena_pp.suites.registry import find_task
from workarena_pp.suites.selection import select_tasks


def test_the_core_suite_has_the_originals_counts():
    kinds = {"menu": 2, "form": 5, "filter": 6, "sort": 6, "catalog": 9, "knowledge": 1, "chart": 4}
    skills = {"planning": 66, "retrieval": 39, "reasoning": 156, "memory": 28, "infeasible": 52}
    for level, expected in ((1, kinds), (2, skills), (3, skills)):
        assert Counter(task.skill for task in list_tasks(level, suite="core")) == expected


def test_the_curriculum_has_the_originals_mix():
    assert len(set(curriculum(1))) == 330
    mix = Counter(find_task(id).skill for id, _ in set(curriculum(2)))
    assert mix == {"planning": 44, "retrieval": 56, "reasoning": 55, "memory": 48, "infeasible": 32}
    assert [(id.replace("L2-", "L3-"), seed) for id, seed in curriculum(2)] == curriculum(3)
    assert all(seed in CURRICULUM_SEEDS for level in (1, 2) for _, seed in curriculum(level))


def test_every_task_is_registered_under_both_names_with_its_budget():
    for task in list_tasks():
        assert task.max_steps >= (15 if task.level == 1 else 50)
        assert {gym.spec(id).max_episode_steps for id in (task.id, f"browsergym/{task.id}")} == {
            task.max_steps
        }


def test_a_third_of_the_families_need_a_linked_article():
    pages = {workflow.family: len(workflow.policy.pages) for workflow in CORE.workflows}
    assert 3 * sum(count > 1 for count in pages.values()) >= len(pages)


@pytest.mark.parametrize(
    "workflow", {each.family: each for each in CORE.workflows}.values(), ids=lambda each: each.family
)
def test_a_ticket_tells_the_same_case_as_the_goal_without_its_procedure(workflow):
    subjects = set()
    for seed in range(16):
        goal, episode = (
            build_episode(f"L2-{workflow.name}", seed).instance.goal,
            build_episode(f"L3-{workflow.name}", seed),
        )
        ticket = episode.instance.steps[0].record
        assert goal.startswith(ticket["description"] + "\n\n1. ")
        assert (
            episode.instance.editions[0].pages[0].title
            not in f"{episode.instance.goal} {ticket['subject']} {ticket['description']}"
        )
        subjects.add(ticket["subject"])
    assert len(subjects) >= 3


def test_an_unknown_id_suggests_the_nearest():
    with pytest.raises(ValueError, match=r"nearest are workarena_pp\.L3-onboard"):
        task_class("workarena_pp.L3-onbord")
    with pytest.raises(gym.error.NameNotFound, match=r"Did you mean.*L3-onboard"):
        gym.make("workarena_pp.L3-onbord")
    with pytest.raises(ValueError, match=r"no skill 'plan'.*planning"):
        list_tasks(skill="plan")


def test_tasks_are_chosen_by_id_glob_and_level():
    assert [task.id for task in select_tasks(["L?-o*board", "workarena_pp.L3-onboard"], level=3)] == [
        "workarena_pp.L3-offboard",
        "workarena_pp.L3-onboard",
    ]
    with pytest.raises(ValueError, match="No task at level 1"):
        select_tasks(["L3-onboard"], level=1)


def test_seeds_are_lists_of_ranges():
    assert parse_seeds("0-2, 7,1") == [0, 1, 2, 7]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no seed"), ("-1", "no seed"), ("5-1", "backwards"), ("0-9999999999", "more than")],
)
def test_bad_seeds_are_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_seeds(text)
