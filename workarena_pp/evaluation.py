"""The standard evaluation: which episodes are run at each level. A test pins the lists."""

from collections import defaultdict

from workarena_pp.dice import Dice
from workarena_pp.registry import CURRICULUM_SEEDS, LEVELS, PREFIX, core_workflows, list_tasks

L1_SEEDS = 10
SEEDS_PER_SKILL = {"planning": 2, "retrieval": 7, "reasoning": 1, "memory": 8, "infeasible": 4}
DRAWS_PER_BUCKET = {
    "duplicate-problems": 9,
    "workload-balancing": 3,
    "incident-assignment": 6,
    "duplicate-expenses": 12,
    "investment-choice": 28,
}
"""By family. The others give one workflow per bucket and seed."""


def curriculum(level: int) -> list[tuple[str, int]]:
    """The (task id, seed) pairs of the standard evaluation. L2 and L3 have the same workflows and seeds."""
    if level not in LEVELS:
        raise ValueError(f"There is no level {level!r}. Choose from 1, 2, 3.")
    if level == 1:
        return [
            (task.id, seed) for task in list_tasks(1, suite="core") for seed in CURRICULUM_SEEDS[:L1_SEEDS]
        ]
    buckets: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for workflow in core_workflows():
        buckets[workflow.skill, workflow.family, workflow.bucket].append(workflow.name)
    return [
        (f"{PREFIX}L{level}-{name}", seed)
        for (skill, family, bucket), names in sorted(buckets.items())
        for seed in CURRICULUM_SEEDS[: SEEDS_PER_SKILL[skill]]
        for name in sorted(
            Dice(skill, family, bucket, seed).sample(sorted(names), DRAWS_PER_BUCKET.get(family, 1))
        )
    ]
