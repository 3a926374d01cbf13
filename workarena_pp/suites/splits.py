"""Named splits for training studies. Each test split differs from `train` in one more thing than its seeds."""

from dataclasses import dataclass

from workarena_pp.common.seeds import CURRICULUM_SEEDS, DESK_TEST_SEEDS
from workarena_pp.portal import shuffling
from workarena_pp.suites.registry import find_suite, find_task, list_tasks
from workarena_pp.tasks.instance import Task

HELD_OUT_FAMILIES = ("chart-filter", "copy-order", "workload-balancing")
"""Each combines, in a way that no other family does, kinds of step that the others also have."""
TRAINING_SKINS, HELD_OUT_SKINS = ("default", "legacy"), ("modern",)
SEEDS_PER_TASK = 10


def is_held_out_skin(name: str) -> bool:
    return name in HELD_OUT_SKINS or (shuffling.number_of(name) or 0) in shuffling.HELD_OUT_NUMBERS


@dataclass(frozen=True)
class Split:
    suite: str
    skins: tuple[str, ...] = ("default",)
    test_seeds: range | None = None
    """The seeds of a test split. Training has None, and may use any seed but the curriculum's."""
    has_held_out_families: bool = False

    def has_task(self, task: Task) -> bool:
        """Whether the task is in the split. The week and the month are in none."""
        is_held_out = task.family in HELD_OUT_FAMILIES
        return task.suite == self.suite and not task.tickets and is_held_out == self.has_held_out_families

    def has_seed(self, seed: int) -> bool:
        return seed in self.test_seeds if self.test_seeds else seed not in CURRICULUM_SEEDS

    def check_skin(self, skin: str, name: str) -> None:
        """Refuses a skin that is neither the split's own nor a shuffled one that is equally held out or not."""
        shuffling.check_skin(skin)
        holds_out, held = self.skins == HELD_OUT_SKINS, shuffling.HELD_OUT_NUMBERS
        # Test seeds draw held-out skins, which only the split about skins may have.
        named = [*self.skins, *[shuffling.SHUFFLED] * (holds_out == bool(self.test_seeds))]
        if skin not in named and (shuffling.number_of(skin) is None or is_held_out_skin(skin) != holds_out):
            raise ValueError(
                f"The split {name} has the skin {', '.join(named)} or shuffled-N with N "
                f"{'from' if holds_out else 'outside'} {held[0]} to {held[-1]}, not {skin!r}."
            )

    def pairs(self) -> list[tuple[str, int]]:
        if self.test_seeds == CURRICULUM_SEEDS:
            pairs = sorted(find_suite(self.suite).curriculum, key=lambda pair: find_task(pair[0]).level)
        else:
            seeds = self.test_seeds[:SEEDS_PER_TASK] if self.test_seeds else range(SEEDS_PER_TASK)
            pairs = [(task.id, seed) for seed in seeds for task in list_tasks(suite=self.suite)]
        return [(id, seed) for id, seed in pairs if self.has_task(find_task(id))]


SPLITS = {
    "core": {
        "train": Split("core", TRAINING_SKINS),
        "test-seeds": Split("core", test_seeds=CURRICULUM_SEEDS),
        "test-families": Split("core", test_seeds=CURRICULUM_SEEDS, has_held_out_families=True),
        "test-skin": Split("core", HELD_OUT_SKINS, CURRICULUM_SEEDS),
    },
    "desk": {
        "train": Split("desk", TRAINING_SKINS),
        **{name: Split("desk", test_seeds=seeds) for name, seeds in DESK_TEST_SEEDS.items()},
        "test-skin": Split("desk", HELD_OUT_SKINS, DESK_TEST_SEEDS["test-seeds"]),
    },
}


def find_split(name: str, suite: str) -> Split:
    if find_suite(suite).name not in SPLITS:
        raise ValueError(f"The {suite} suite has no splits. Only {' and '.join(SPLITS)} have.")
    if name not in SPLITS[suite]:
        elsewhere = "".join(
            f" For {name}, choose the {each} suite." for each in SPLITS if name in SPLITS[each]
        )
        raise ValueError(
            f"There is no split {name!r} in the {suite} suite. Choose from {', '.join(SPLITS[suite])}.{elsewhere}"
        )
    return SPLITS[suite][name]


def split(name: str, suite: str = "core", *, skin: str | None = None) -> list[tuple[str, int, str]]:
    """The (task id, seed, skin) of each episode in `train`, `test-seeds` or `test-skin`.

    The core suite also has `test-families`, and the desk suite `test-shapes` and `test-themes`.
    `skin="shuffled"` replaces the skins of `train` or `test-skin`, and the two then share no interface.
    """
    chosen = find_split(name, suite)
    if skin is not None:
        chosen.check_skin(skin, name)
    return [(id, seed, each) for id, seed in chosen.pairs() for each in ([skin] if skin else chosen.skins)]
