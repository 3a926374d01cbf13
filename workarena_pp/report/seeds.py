"""Which seeds a set of figures covers. The curriculum's are held out from training, so they are scored apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from workarena_pp.common.seeds import CURRICULUM_SEEDS

SeedKind = Literal["curriculum", "other"]
MOST_RANGES_SHOWN = 6


def seed_kind(seed: int) -> SeedKind:
    return "curriculum" if seed in CURRICULUM_SEEDS else "other"


def seed_ranges(seeds: Iterable[int]) -> list[tuple[int, int]]:
    """Lists the first and last seed of each unbroken stretch."""
    stretches = groupby(enumerate(sorted(set(seeds))), lambda pair: pair[1] - pair[0])
    return [(stretch[0][1], stretch[-1][1]) for stretch in (list(each) for _, each in stretches)]


@dataclass(frozen=True)
class Seeds:
    """Some seeds of one kind."""

    ranges: list[tuple[int, int]]
    of_shifts: bool = False
    """Whether they are seeds of shifts, whose held-out ones serve the test splits as well as the curriculum."""

    @property
    def kind(self) -> SeedKind | None:
        return seed_kind(self.ranges[0][0]) if self.ranges else None

    def __str__(self) -> str:
        count = sum(last - first + 1 for first, last in self.ranges)
        if len(self.ranges) > MOST_RANGES_SHOWN:
            named = f"{count:,} seeds from {self.ranges[0][0]} to {self.ranges[-1][1]}"
        else:
            ranges = (str(first) if first == last else f"{first}-{last}" for first, last in self.ranges)
            named = f"seed{'s' * (count > 1)} {', '.join(ranges)}"
        if self.of_shifts:
            return f"{named} for {'testing' if self.kind == 'curriculum' else 'training'}"
        return f"{named} {'of' if self.kind == 'curriculum' else 'outside'} the curriculum"
