"""Named splits for training studies. Each test split differs from `train` in one more thing than its seeds."""

from dataclasses import dataclass

from workarena_pp.common.seeds import CURRICULUM_SEEDS
from workarena_pp.suites.registry import LEVELS, curriculum, find_task, list_tasks
from workarena_pp.tasks.instance import Task

HELD_OUT_FAMILIES = ("chart-filter", "copy-order", "workload-balancing")
"""Each combines, in a way that no other family does, kinds of step that the others also have."""
HELD_OUT_SKINS = ("modern",)
TRAINING_SEEDS = range(10)


@dataclass(frozen=True)
class Split:
    skins: tuple[str, ...]
    is_test: bool
    has_held_out_families: bool = False

    def has_task(self, task: Task) -> bool:
        return task.suite == "core" and (task.family in HELD_OUT_FAMILIES) == self.has_held_out_families

    def has_seed(self, seed: int) -> bool:
        return (seed in CURRICULUM_SEEDS) == self.is_test

    def pairs(self) -> list[tuple[str, int]]:
        if self.is_test:
            pairs = [pair for level in LEVELS for pair in curriculum(level)]
        else:
            pairs = [(task.id, seed) for seed in TRAINING_SEEDS for task in list_tasks(suite="core")]
        return [(id, seed) for id, seed in pairs if self.has_task(find_task(id))]


SPLITS = {
    "train": Split(("default", "legacy"), is_test=False),
    "test-seeds": Split(("default",), is_test=True),
    "test-families": Split(("default",), is_test=True, has_held_out_families=True),
    "test-skin": Split(HELD_OUT_SKINS, is_test=True),
}


def find_split(name: str) -> Split:
    if name not in SPLITS:
        raise ValueError(f"There is no split {name!r}. Choose from {', '.join(SPLITS)}.")
    return SPLITS[name]


def split(name: str) -> list[tuple[str, int, str]]:
    """The (task id, seed, skin) of each episode in `train`, `test-seeds`, `test-families` or `test-skin`."""
    chosen = find_split(name)
    return [(id, seed, skin) for id, seed in chosen.pairs() for skin in chosen.skins]
