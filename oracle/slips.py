"""Mistakes made on purpose, so that a trace shows how one is noticed and repaired. None is ever saved."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field

from workarena_pp.common.dice import Dice
from workarena_pp.portal import menu
from workarena_pp.portal.schema import Field, Kind
from workarena_pp.steps import Filter, Sort
from workarena_pp.steps.step import branches
from workarena_pp.tasks.instance import Instance

STEPS_PER_SLIP = 8
"""The steps of budget for each slip allowed. A slip costs up to two steps, so slips take a quarter at most."""


@dataclass
class Slips:
    chance: float = 0.0
    left: int = 0
    dice: Dice | None = None
    graded_lists: Collection[str] = ()
    """Tables whose last filter or sort is graded. Opening another view of one would undo that work."""
    passed: set[Hashable] = field(default_factory=set)
    """The places at which the dice have been thrown during the present step."""

    @classmethod
    def of(cls, instance: Instance, chance: float) -> "Slips":
        if not chance:
            return cls()
        graded = [step.table for step in next(branches(instance.steps)) if isinstance(step, Filter | Sort)]
        dice = Dice("slips", instance.task.id, instance.seed)
        return cls(chance, instance.task.max_steps // STEPS_PER_SLIP, dice, graded)

    def among(self, wrong: Sequence[str], place: Hashable) -> str | None:
        """A wrong value to slip to, or None. The dice are thrown once for each place, so a repair never slips."""
        if not (self.dice and self.left) or place in self.passed:
            return None
        self.passed.add(place)
        if not self.dice.chance(self.chance):
            return None
        self.left -= 1
        return self.dice.pick(wrong)

    def modules_beside(self, right: menu.Module) -> list[str]:
        """The paths of the other modules in this one's menu group, which a slip may open instead."""
        return [
            each.path
            for each in (menu.BY_PATH.values() if self.left else ())
            if (each.application, each.group) == (right.application, right.group)
            and each != right
            and (each.table == right.table or each.table not in self.graded_lists)
        ]


def wrong_values(field: Field, right: str) -> list[str]:
    """The choices next to the right one, or typing errors. Dependent choices and references are spared."""
    if field.kind is Kind.CHOICE and not field.depends_on:
        return neighbours(field.choices, right)
    if field.kind in (Kind.CHOICE, Kind.BOOLEAN, Kind.REFERENCE):
        return []
    return [
        right[:at] + right[at + 1] + right[at] + right[at + 2 :]
        for at in range(len(right) - 1)
        if right[at : at + 2].isalnum() and right[at] != right[at + 1]
    ]


def neighbours(choices: Sequence[str], right: str) -> list[str]:
    if right not in choices:
        return []
    at = choices.index(right)
    return [each for each in choices[max(at - 1, 0) : at + 2] if each != right]
