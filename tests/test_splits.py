import pytest

from workarena_pp import curriculum, list_tasks, split
from workarena_pp.episodes.episode import build_episode
from workarena_pp.runs.planning import plan
from workarena_pp.steps.step import branches
from workarena_pp.suites.registry import find_task
from workarena_pp.suites.splits import HELD_OUT_FAMILIES

HELD_OUT_TASK = next(task.id for task in list_tasks() if task.family in HELD_OUT_FAMILIES)


def parts(name):
    tasks, seeds, skins = zip(*split(name), strict=True)
    return {"families": {find_task(each).family for each in tasks}, "seeds": set(seeds), "skins": set(skins)}


@pytest.mark.parametrize(
    ("name", "unseen"),
    [("test-seeds", {"seeds"}), ("test-families", {"seeds", "families"}), ("test-skin", {"seeds", "skins"})],
)
def test_a_test_split_holds_out_what_it_names_and_nothing_else(name, unseen):
    train = parts("train")
    for what, values in parts(name).items():
        assert values.isdisjoint(train[what]) if what in unseen else values <= train[what]


def test_the_default_skins_tests_are_the_curriculum():
    pairs = [each[:2] for each in split("test-seeds") + split("test-families")]
    assert sorted(pairs) == sorted(pair for level in (1, 2, 3) for pair in curriculum(level))


def test_held_out_families_are_new_combinations_of_seen_steps():
    recipes = {True: set(), False: set()}
    for task in list_tasks(suite="core"):
        if task.level < 3:
            steps = next(branches(build_episode(task.id, 0).instance.steps))
            recipes[task.family in HELD_OUT_FAMILIES].add(frozenset(map(type, steps)))
    assert len(recipes[True]) >= len(HELD_OUT_FAMILIES)
    assert not recipes[True] & recipes[False]
    assert frozenset().union(*recipes[True]) <= frozenset().union(*recipes[False])


def test_options_narrow_a_split_or_give_it_other_seeds():
    assert [(key.task, key.seed, key.skin) for key in plan(split="test-skin")] == split("test-skin")
    keys = plan(["L2-onb*", "L2-workload-*"], seeds="50", split="train")
    assert keys == [("workarena_pp.L2-onboard", 50, 0, skin) for skin in ("default", "legacy")]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"split": "dev"}, "no split 'dev'"),
        ({"split": "train", "seeds": "999999-1000000"}, "seed 1000000 is not in"),
        ({"split": "test-seeds", "seeds": "3"}, "seed 3 is not in"),
        ({"split": "train", "skins": ["modern"]}, "not 'modern'"),
        ({"split": "train", "tasks": [HELD_OUT_TASK]}, f"{HELD_OUT_TASK} is not in"),
        ({"split": "test-families", "level": 1}, "no episode"),
    ],
)
def test_no_option_leads_out_of_a_split(options, cause):
    with pytest.raises(ValueError, match=cause):
        plan(**options)
