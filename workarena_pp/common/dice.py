"""Seeded draws that come out the same in every process."""

import hashlib
import string
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, timedelta
from itertools import chain
from typing import TypeVar

import numpy as np

T = TypeVar("T")


class Dice:
    """A random stream named by its keys: `Dice("onboard", 7)` always rolls the same."""

    def __init__(self, *keys: str | int) -> None:
        digest = hashlib.sha256("/".join(map(str, keys)).encode()).digest()
        self._state = state = np.random.RandomState(np.frombuffer(digest, dtype="<u4"))
        # One call into numpy costs as much as a hundred draws from a batch.
        batches = iter(lambda: state.random_sample(256)[::-1].tolist(), None)
        self.fraction: Callable[[], float] = chain.from_iterable(batches).__next__

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability

    def between(self, low: int, high: int, step: int = 1) -> int:
        """An integer from `low` to `high`, both included."""
        if high < low:
            raise ValueError(f"Cannot draw between {low} and {high}.")
        return low + step * int(self.fraction() * ((high - low) // step + 1))

    def pick(self, options: Sequence[T]) -> T:
        if not options:
            raise ValueError("Cannot pick from no options.")
        return options[int(self.fraction() * len(options))]

    def picks(self, options: Sequence[T], count: int) -> list[T]:
        """Picks `count` options with repeats, at a tenth of the cost of picking each."""
        return [options[at] for at in self._state.randint(len(options), size=count).tolist()]

    def phrase(self, *wordings: str) -> str:
        return self.pick(wordings)

    def maybe(self, options: Sequence[T], probability: float = 0.7) -> T | None:
        return self.pick(options) if self.chance(probability) else None

    def sample(self, options: Iterable[T], count: int) -> list[T]:
        pool = list(options)
        if count > len(pool):
            raise ValueError(f"Cannot draw {count} of {len(pool)} options.")
        return [pool.pop(int(self.fraction() * len(pool))) for _ in range(count)]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        pool = list(options)
        return self.sample(pool, len(pool))

    def code(self, pattern: str) -> str:
        """`pattern` with a digit for each # and a capital letter for each ?."""
        alphabets = {"#": string.digits, "?": "ABCDEFGHJKLMNPQRSTUVWXYZ"}
        return "".join(self.pick(alphabets[mark]) if mark in alphabets else mark for mark in pattern)

    def day(self, around: date, earliest: int, latest: int) -> date:
        """A date from `earliest` to `latest` days after `around`."""
        return around + timedelta(days=self.between(earliest, latest))

    def moment(self, around: date, earliest: int, latest: int) -> datetime:
        """A time on the quarter hour, in working hours, on a date drawn as by `day`."""
        day = self.day(around, earliest, latest)
        return datetime(day.year, day.month, day.day, self.between(8, 17), self.between(0, 45, 15))
