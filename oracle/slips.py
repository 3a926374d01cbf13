"""Mistakes made on purpose, so that a trace shows how one is noticed and repaired. None is ever saved."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from workarena_pp.common.dice import Dice
from workarena_pp.oracle.moves import Moves
from workarena_pp.portal import menu
from workarena_pp.portal.schema import Field, Kind

STEPS_PER_SLIP = 8
"""One slip is allowed for this many steps of budget. It costs two at most, so slips take a quarter at most."""


@dataclass
class Slips:
    chance: float = 0.0
    left: int = 0
    dice: Dice | None = None
    graded_lists: Collection[str] = ()
    """Tables whose last filter or sort is graded. Opening another view of one would undo that work."""

    def among(self, others: Sequence[str]) -> str | None:
        """One of the wrong `others`, if this is a time to slip."""
        if not (self.dice and self.left and others and self.dice.chance(self.chance)):
            return None
        self.left -= 1
        return self.dice.pick(others)

    def module(self, right: menu.Module) -> menu.Module | None:
        """A neighbour of the right module in the menu, if this is a time to slip."""
        neighbours = [
            each.path
            for each in menu.BY_PATH.values()
            if (each.application, each.group) == (right.application, right.group)
            and each != right
            and (each.table == right.table or each.table not in self.graded_lists)
        ]
        path = self.among(neighbours)
        return menu.BY_PATH[path] if path else None

    def value(self, field: Field, right: str, shown: str) -> str | None:
        """The choice next to the right one, or a typing error. Dependent choices and references are spared."""
        if field.kind is Kind.CHOICE and not field.depends_on:
            return self.neighbour(field.choices, right, shown)
        if field.kind in (Kind.CHOICE, Kind.BOOLEAN, Kind.REFERENCE):
            return None
        swapped = [
            right[:at] + right[at + 1] + right[at] + right[at + 2 :]
            for at in range(len(right) - 1)
            if right[at : at + 2].isalnum()
        ]
        return self.among([each for each in swapped if each not in (right, shown)])

    def neighbour(self, choices: Sequence[str], right: str, shown: str) -> str | None:
        at = choices.index(right) if right in choices else -2
        return self.among([each for each in choices[max(at - 1, 0) : at + 2] if each not in (right, shown)])


def slip_then_repair(slip: Moves, noticing: str, repair: Moves) -> Moves:
    for move in slip:
        yield replace(move, slip=True)
    for number, move in enumerate(repair):
        yield move if number else replace(move, thought=f"{noticing} {move.thought}")
