"""Whether a fixed guess does better than chance over many seeds of a family."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from workarena_pp.common.dice import Dice
from workarena_pp.episodes.episode import Episode
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.suites.registry import build_instance
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.instance import Instance, Task

SEEDS = 200
STANDARD_DEVIATIONS = 3.3
"""Luck gives such a lead about once in 2,000 comparisons, and a whole audit makes a few hundred."""
SMALLEST_GAIN = 0.05
BY_POSITION: dict[str, Callable[[Sequence[str]], str]] = {
    "first": lambda candidates: candidates[0],
    "last": lambda candidates: candidates[-1],
    "middle": lambda candidates: candidates[len(candidates) // 2],
    "lowest": min,
    "highest": max,
}


@dataclass(frozen=True)
class Guess:
    family: str
    name: str
    trials: int
    rate: float
    chance: float

    @property
    def beats_chance(self) -> bool:
        spread = math.sqrt(self.chance * (1 - self.chance) / self.trials)
        return self.rate - self.chance > max(SMALLEST_GAIN, STANDARD_DEVIATIONS * spread)


def guess_at(tasks: Sequence[Task], seeds: int = SEEDS) -> list[Guess]:
    """How each fixed guess does on one family, whose variants `tasks` take turns.

    What is commonest is learned on other seeds than it is tried on: on the same ones it would always look lucky.
    """
    learned, tried = (
        [build_instance(tasks[seed % len(tasks)].id, seed) for seed in range(first, first + seeds)]
        for first in (seeds, 0)
    )
    outcomes: dict[str, list[tuple[bool, float]]] = defaultdict(list)
    for trials in (_decisions, _answers, _policies):
        for name, won, chance in trials(learned, tried):
            outcomes[name].append((won, chance))
    return [
        Guess(tasks[0].family, name, len(each), *map(fmean, zip(*each, strict=True)))
        for name, each in outcomes.items()
    ]


Trials = Iterator[tuple[str, bool, float]]
"""A guess's name, whether it was right, and the chance of being right."""


def _decisions(learned: Sequence[Instance], tried: Sequence[Instance]) -> Trials:
    wins = Counter(
        (each.name, value) for instance in learned for each in instance.decisions for value in each.right
    )
    for decision in (each for instance in tried for each in instance.decisions):
        chance = fmean(each in decision.right for each in decision.candidates)
        for name, choose in BY_POSITION.items():
            yield f"{decision.name}: {name}", choose(decision.candidates) in decision.right, chance
        commonest = max((wins[decision.name, value], value) for value in decision.candidates)[1]
        yield f"{decision.name}: commonest", commonest in decision.right, chance


def _answers(learned: Sequence[Instance], tried: Sequence[Instance]) -> Trials:
    def answers(instances: Sequence[Instance]) -> list[str]:
        return [each.question.message for each in instances if each.question]

    seen = Counter(answers(learned))
    # An answer that never varies is held against a coin, or its chance would be 1 and could not be beaten.
    for commonest, _ in seen.most_common(1):
        yield from (("commonest answer", each == commonest, 1 / max(len(seen), 2)) for each in answers(tried))


def _policies(learned: Sequence[Instance], tried: Sequence[Instance]) -> Trials:
    """Trials of the commonest policy, against the chance of winning with one drawn evenly from those seen."""
    if not learned[0].editions:
        return
    dice, by_page = Dice("policies"), defaultdict(list)
    for instance in learned:
        by_page[instance.editions[0].pages[0].name].append(instance.editions[0].values)
    for instance in tried:
        seen = by_page[instance.editions[0].pages[0].name]
        if seen:
            commonest = Counter(map(repr, seen)).most_common(1)[0][0]
            distinct = {repr(each): each for each in seen}
            episode = Episode(instance)
            chance = fmean(passes_by(dice.pick(list(distinct.values())), episode) for _ in range(5))
            yield "commonest policy", passes_by(distinct[commonest], episode), chance


def passes_by(policy: Mapping[str, Any], episode: Episode) -> bool:
    assert episode.instance.follow is not None
    with suppress(Redraw, InvalidRecord):
        return episode.grader.rehearse(episode.instance.follow(policy)).success
    return False
