"""The order in which a skin shows fields, columns, tabs and the menu."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from workarena_pp.portal.menu import Module
from workarena_pp.portal.schema import Field, Kind

Menu = dict[str, dict[str, list[Module]]]
"""The modules by application and group."""


class DisplayOrder:
    """The order of the data dictionary and of the menu as they are declared."""

    def fields(self, fields: Sequence[Field]) -> Sequence[Field]:
        return fields

    def tabs(self, tabs: Sequence[str]) -> Sequence[str]:
        return tabs

    def menu(self, menu: Menu) -> Menu:
        return menu


@dataclass(frozen=True)
class ShuffledOrder(DisplayOrder):
    """An order that a designer could have chosen. Two names stand the same way round on every page."""

    number: int

    def fields(self, fields: Sequence[Field]) -> Sequence[Field]:
        """Shuffles the fields, with the first in front, related ones together, and long texts and bookkeeping last."""
        runs: list[list[Field]] = []
        for each in fields[1:]:
            if runs and _goes_with(runs[-1][-1], each):
                runs[-1].append(each)
            else:
                runs.append([each])
        runs.sort(key=lambda run: (*_place(run[0]), self._rank(run[0].name)))
        return [*fields[:1], *(each for run in runs for each in run)]

    def tabs(self, tabs: Sequence[str]) -> Sequence[str]:
        """Shuffles all tabs but the first, which budgets count on being open, and the last, which is History."""
        return [*tabs[:1], *sorted(tabs[1:-1], key=self._rank), *tabs[1:][-1:]]

    def menu(self, menu: Menu) -> Menu:
        return {name: self._groups(menu[name]) for name in sorted(menu, key=self._rank)}

    def _groups(self, groups: dict[str, list[Module]]) -> dict[str, list[Module]]:
        """Shuffles the groups and the ungrouped modules. A group is often a scale, so it keeps its own order."""
        return {
            name: groups[name] if name else sorted(groups[name], key=lambda each: self._rank(each.label))
            for name in sorted(groups, key=lambda name: (bool(name), self._rank(name)))
        }

    def _rank(self, name: str) -> bytes:
        return hashlib.sha256(f"{self.number}/{name}".encode()).digest()


def _place(field: Field) -> tuple[bool, bool]:
    return field.bookkeeping, field.kind is Kind.LONG_TEXT


def _goes_with(before: Field, field: Field) -> bool:
    """Whether two neighbors belong together, as Category and Subcategory or Planned start and Planned end do."""
    shares_a_word = not set(before.label.lower().split()).isdisjoint(field.label.lower().split())
    is_period = {before.kind, field.kind} <= {Kind.DATE, Kind.DATETIME}
    is_related = field.depends_on == before.name or shares_a_word or is_period
    return is_related and (before.tab, _place(before)) == (field.tab, _place(field))
