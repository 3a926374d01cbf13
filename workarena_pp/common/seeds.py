"""Which seeds are held out, and how others are drawn and written."""

import re
from numbers import Integral

import numpy as np

CURRICULUM_SEEDS = range(1_000_000, 1_001_000)
DESK_TEST_SEEDS = {
    "test-seeds": CURRICULUM_SEEDS[400:600],
    "test-shapes": CURRICULUM_SEEDS[600:800],
    "test-themes": CURRICULUM_SEEDS[800:],
}
"""The seeds of the desk's test splits. The other held-out seeds draw from every theme and shape."""
MAX_SEEDS = 100_000


def choose_seed(given: object, random: np.random.Generator) -> int:
    """The seed given, or for None one that is not held out."""
    if given is None:
        drawn = int(random.integers(2**31 - len(CURRICULUM_SEEDS)))
        return drawn if drawn < CURRICULUM_SEEDS.start else drawn + len(CURRICULUM_SEEDS)
    if not isinstance(given, Integral) or given < 0:
        raise ValueError(f"The seed must be a whole number from 0 up, not {given!r}.")
    return int(given)


def parse_seeds(text: str) -> list[int]:
    """Seeds and inclusive ranges with commas between them, such as "0-9,20"."""
    seeds: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:[-–]\s*([0-9]{1,18})\s*)?", part)
        if not found:
            raise ValueError(
                f'Cannot read the seeds {text!r}: {part.strip()!r} is no seed or range. Write them like "0-9,20".'
            )
        first, last = int(found[1]), int(found[2] or found[1])
        if last < first:
            raise ValueError(f"The seed range {first}-{last} runs backwards.")
        if len(seeds) + last - first >= MAX_SEEDS:
            raise ValueError(
                f"The seeds {text!r} are more than {MAX_SEEDS:,}, the most that one command takes."
            )
        seeds += range(first, last + 1)
    return list(dict.fromkeys(seeds))
