"""The rule by which the difficulty rises during training."""

from collections.abc import Iterable
from statistics import fmean


def difficulty_after(
    win_rates: Iterable[float], *, easiest: int, hardest: int, enough: float, window: int
) -> int:
    """Starts at `easiest`, and rises by one whenever the last `window` win rates at a difficulty average `enough`."""
    difficulty, recent = easiest, []
    for rate in win_rates:
        recent.append(rate)
        if difficulty < hardest and len(recent) >= window and fmean(recent[-window:]) >= enough:
            difficulty, recent = difficulty + 1, []
    return difficulty
