"""Which themes and shapes a seed draws from, so that some compositions are never trained on."""

import zlib
from dataclasses import dataclass

from workarena_pp.common.seeds import CURRICULUM_SEEDS

HELD_OUT_THEMES = ("damaged-device", "spend-review")
ANY_SEEDS, SEEN_SEEDS = CURRICULUM_SEEDS[:400], CURRICULUM_SEEDS[400:600]
NEW_SHAPE_SEEDS, NEW_THEME_SEEDS = CURRICULUM_SEEDS[600:800], CURRICULUM_SEEDS[800:]


def is_held_out(shape: str) -> bool:
    """True of one shape in five."""
    return zlib.crc32(shape.encode()) % 5 == 0


@dataclass(frozen=True)
class Pool:
    seed: int

    def has_theme(self, name: str) -> bool:
        return self.seed in ANY_SEEDS or (name in HELD_OUT_THEMES) == (self.seed in NEW_THEME_SEEDS)

    def has_shape(self, shape: str) -> bool:
        is_open = self.seed in ANY_SEEDS or self.seed in NEW_THEME_SEEDS
        return is_open or is_held_out(shape) == (self.seed in NEW_SHAPE_SEEDS)
