"""Which themes and shapes a seed draws from, so that some compositions are never trained on."""

import zlib
from dataclasses import dataclass

from workarena_pp.common.seeds import CURRICULUM_SEEDS, DESK_TEST_SEEDS
from workarena_pp.tasks.desk.themes import THEMES

SPLIT_THEMES = frozenset(theme.name for theme in THEMES)
"""The themes that the splits divide. Nothing of a user's own theme is held out."""
HELD_OUT_THEMES = ("damaged-device", "leaver", "mover", "spend-review")
"""The themes of `test-themes`, which use only parts that others have. Fewer could not fill the longest queues."""
NEW_SHAPE_SEEDS, NEW_THEME_SEEDS = DESK_TEST_SEEDS["test-shapes"], DESK_TEST_SEEDS["test-themes"]
ANY_SEEDS = range(CURRICULUM_SEEDS.start, DESK_TEST_SEEDS["test-seeds"].start)


def is_held_out(shape: str) -> bool:
    """Whether the shape is among the one in five that training never sees."""
    return zlib.crc32(shape.encode()) % 5 == 0


@dataclass(frozen=True)
class Pool:
    seed: int

    def has_theme(self, name: str) -> bool:
        is_open = name not in SPLIT_THEMES or self.seed in ANY_SEEDS
        return is_open or (name in HELD_OUT_THEMES) == (self.seed in NEW_THEME_SEEDS)

    def has_shape(self, theme: str, shape: str) -> bool:
        is_open = theme not in SPLIT_THEMES or self.seed in ANY_SEEDS or self.seed in NEW_THEME_SEEDS
        return is_open or is_held_out(shape) == (self.seed in NEW_SHAPE_SEEDS)
