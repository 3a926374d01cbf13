"""The order in which a skin shows fields, columns, tabs and the menu."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from workarena_pp.portal.menu import Module
from workarena_pp.portal.schema import Field, Kind

Menu = dict[str, dict[str, list[Module]]]
"""The modules by application and group."""


class Order:
    """Everything as the data dictionary and the menu list it."""

    def fields(self, fields: Sequence[Field]) -> Sequence[Field]:
        return fields

    def tabs(self, tabs: Sequence[str]) -> Sequence[str]:
        return tabs

    def menu(self, menu: Menu) -> Menu:
        return menu


@dataclass(frozen=True)
class ShuffledOrder(Order):
    """An order that a designer could have chosen. Two names stand the same way round on every page."""

    number: int

    def fields(self, fields: Sequence[Field]) -> Sequence[Field]:
        """The first stays first, long texts and bookkeeping go last, and what belongs together stays so."""
        runs: list[list[Field]] = []
        for each in fields[1:]:
            if runs and _goes_with(runs[-1][-1], each):
                runs[-1].append(each)
            else:
                runs.append([each])
        runs.sort(key=lambda run: (*_place(run[0]), self._rank(run[0].name)))
        return [*fields[:1], *(each for run in runs for each in run)]

    def tabs(self, tabs: Sequence[str]) -> Sequence[str]:
        """Budgets count on the first being open, and the last has the bookkeeping."""
        return [*tabs[:1], *sorted(tabs[1:-1], key=self._rank), *tabs[1:][-1:]]

    def menu(self, menu: Menu) -> Menu:
        return {name: self._groups(menu[name]) for name in sorted(menu, key=self._rank)}

    def _groups(self, groups: dict[str, list[Module]]) -> dict[str, list[Module]]:
        """Modules without a group come first. Those in one are often a scale, so they keep their order."""
        return {
            name: groups[name] if name else sorted(groups[name], key=lambda each: self._rank(each.label))
            for name in sorted(groups, key=lambda name: (bool(name), self._rank(name)))
        }

    def _rank(self, name: str) -> bytes:
        return hashlib.sha256(f"{self.number}/{name}".encode()).digest()


def _place(field: Field) -> tuple[bool, bool]:
    return field.bookkeeping, field.kind is Kind.LONG_TEXT


def _goes_with(before: Field, field: Field) -> bool:
    """As Subcategory does with Category, Last name with First name, and Planned end with Planned start."""
    shares_a_word = not set(before.label.lower().split()).isdisjoint(field.label.lower().split())
    is_period = {before.kind, field.kind} <= {Kind.DATE, Kind.DATETIME}
    is_related = field.depends_on == before.name or shares_a_word or is_period
    return is_related and (before.tab, _place(before)) == (field.tab, _place(field))
