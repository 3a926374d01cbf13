"""When the difficulty rises."""

from collections.abc import Iterable
from statistics import fmean


def difficulty_after(
    win_rates: Iterable[float], easiest: int, hardest: int, enough: float, window: int
) -> int:
    """One higher each time the last `window` win rates, all at the present difficulty, average `enough`."""
    difficulty, here = easiest, []
    for rate in win_rates:
        here.append(rate)
        if difficulty < hardest and len(here) >= window and fmean(here[-window:]) >= enough:
            difficulty, here = difficulty + 1, []
    return difficulty
