import pytest

from workarena_pp import curriculum, list_tasks, split
from workarena_pp.episodes.episode import build_episode
from workarena_pp.runs.planning import plan
from workarena_pp.steps.step import branches
from workarena_pp.suites.registry import build_instance, find_task
from workarena_pp.suites.splits import HELD_OUT_FAMILIES, SPLITS
from workarena_pp.tasks.desk.pools import HELD_OUT_THEMES, is_held_out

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
        ({"split": "test-shapes"}, "For test-shapes, choose the desk suite"),
        ({"split": "train", "suite": "office"}, "office suite has no splits"),
        ({"split": "train", "tasks": ["L3-desk-*"]}, "Try --suite desk"),
        ({"split": "train", "tasks": ["L3-desk-1", "L3-onboard"]}, "L3-onboard is not in"),
        ({"split": "train", "suite": "desk", "seeds": "1000400"}, "any but 1000000 to 1000999"),
        ({"split": "test-shapes", "suite": "desk", "seeds": "1000800"}, "are 1000600 to 1000799"),
    ],
)
def test_no_option_leads_out_of_a_split(options, cause):
    with pytest.raises(ValueError, match=cause):
        plan(**options)


def test_a_desk_split_is_chosen_by_its_suite_or_by_a_task():
    assert [key[:2] + key[3:] for key in plan(suite="desk", split="train")] == split("train", "desk")
    keys = plan(["L3-desk-4"], split="test-themes", interface="tools")
    assert [key[:2] for key in keys] == [("workarena_pp.L3-desk-4", 1_000_800 + n) for n in range(10)]


def test_the_desk_curriculum_spreads_over_the_difficulties_on_seeds_of_its_own():
    second, third = curriculum(2, "desk"), curriculum(3, "desk")
    assert [(task.replace("L2", "L3"), seed) for task, seed in second] == third
    assert [find_task(task).difficulty for task, _ in third] == [*range(1, 9)] * 3
    assert len({seed for _, seed in third} & set(range(1_000_100, 1_000_200))) == len(third)
    assert [key[:2] for key in plan(suite="desk")] == second + third


@pytest.mark.parametrize(
    "options", [{}, {"seeds": "0"}, {"tasks": ["L3-*"]}, *({"split": each} for each in SPLITS["desk"])]
)
def test_the_week_and_the_month_do_not_run_by_surprise(options):
    assert {find_task(key.task).tickets for key in plan(suite="desk", **options)} == {None}


def test_they_run_when_named_in_full_and_are_in_no_split():
    assert [key.task for key in plan(["L3-desk-month"])] == ["workarena_pp.L3-desk-month"]
    assert not any(find_task(task).tickets for name in SPLITS["desk"] for task, _, _ in split(name, "desk"))
    with pytest.raises(ValueError, match="names it in full"):
        plan(["*-week"], suite="desk")
    with pytest.raises(ValueError, match="not in the split train"):
        plan(["L3-desk-week"], split="train")


@pytest.mark.parametrize(
    "options",
    [{"level": 3}, {"seeds": "0"}, {"tasks": ["L3-*"]}, {"split": "train"}, {"split": "test-seeds"}],
)
def test_no_default_reaches_beyond_the_core_suite(options):
    assert {find_task(key.task).suite for key in plan(**options)} == {"core"}


@pytest.mark.parametrize(
    "difficulty", [1, 3, *(pytest.param(each, marks=pytest.mark.slow) for each in (2, 4, 5, 6, 7, 8))]
)
@pytest.mark.parametrize("name", ["train", "test-seeds", "test-shapes", "test-themes"])
def test_a_desk_split_builds_and_has_only_its_own_shapes_and_themes(name, difficulty):
    task = f"workarena_pp.L3-desk-{difficulty}"
    seeds = [seed for id, seed, skin in split(name, "desk") if (id, skin) == (task, "default")]
    for seed in seeds[:3]:
        # The whole handbook, since an agent can read the procedures that no ticket falls under.
        instance = build_instance(task, seed)
        procedures = instance.shift.book.procedures.values()
        assert {each.number for each in procedures} < instance.start.library.articles.keys()
        assert {each.theme in HELD_OUT_THEMES for each in procedures} == {name == "test-themes"}
        if name != "test-themes":
            assert {is_held_out(each.runbook.shape) for each in procedures} == {name == "test-shapes"}
