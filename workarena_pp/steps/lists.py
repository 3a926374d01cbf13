"""Steps that leave a list filtered or sorted. They are judged by its rows, not by the query's spelling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from workarena_pp.portal.query import EVERYTHING, Condition, Query, SortKey
from workarena_pp.portal.schema import Value
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.intents import Intent, ShowList
from workarena_pp.steps.mistakes import Do
from workarena_pp.steps.step import Check, Outcome, Step, phrase

_OPPOSITES = {
    "is": "is not",
    "contains": "does not contain",
    "is empty": "is not empty",
    "is before": "is after",
    "is more than": "is less than",
}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_OPPOSITES |= {"starts with": "does not contain", "is on": "is after"}


@dataclass(frozen=True, eq=False)
class Filter(Step):
    table: str
    conditions: Sequence[Condition]
    match: Literal["all", "any"] = "all"

    @property
    def query(self) -> Query:
        return Query(tuple(self.conditions), self.match)

    def details(self) -> str:
        return "".join(f"\n- {condition.describe(TABLES[self.table])}" for condition in self.conditions)

    def wording(self, style: int = 0) -> str:
        name, how_many = TABLES[self.table].plural, "all" if self.match == "all" else "at least one"
        return (
            phrase(
                style,
                f"Filter the {name} list to the records that meet {how_many} of these conditions:",
                f"Make the {name} list show exactly the records for which {how_many} of the following is true:",
                f"Apply a filter to the {name} list. A record must satisfy {how_many} of:",
            )
            + self.details()
        )

    def perform(self, portal: Portal) -> None:
        portal.session.lists[self.table] = replace(self.query, sort=_applied(portal, self.table).sort)

    def checks(self, outcome: Outcome) -> list[Check]:
        name, store = f"Filter the {TABLES[self.table].plural} list", outcome.portal.store
        applied = replace(_applied(outcome.portal, self.table), sort=())
        if not (applied.conditions or applied.search):
            return [Check(name, False, "The list is not filtered.")]
        shown, wanted = (set(store.ids(self.table, query)) for query in (applied, self.query))
        detail = f"It shows {len(shown - wanted)} rows too many and lacks {len(wanted - shown)}."
        return [Check(name, shown == wanted, detail, "wrong_value")]

    def intents(self) -> list[Intent]:
        return [ShowList(TABLES[self.table], self.query)]

    def mistakes(self, store: Store, *, has_rules: bool) -> Iterator[tuple[str, "Filter"]]:
        for at, condition in enumerate(self.conditions):
            for name, instead in (("negated", [_negated(condition)]), ("dropped", [])):
                conditions = [*self.conditions[:at], *instead, *self.conditions[at + 1 :]]
                yield f"condition {at + 1} {name}", replace(self, conditions=conditions)
        if len(self.conditions) > 1:
            yield "connective", replace(self, match="any" if self.match == "all" else "all")

    def undo(self) -> Step:
        return _clearing(self.table)

    def every_condition_matters(self, store: Store) -> bool:
        """Whether the result is neither empty nor everything, and changes without any one condition."""
        count = store.count(self.table, self.query)
        fewer = ([*self.conditions[:at], *self.conditions[at + 1 :]] for at in range(len(self.conditions)))
        return 0 < count < store.count(self.table) and all(
            store.count(self.table, Query(tuple(rest), self.match)) != count for rest in fewer
        )


@dataclass(frozen=True, eq=False)
class Sort(Step):
    table: str
    keys: Sequence[SortKey]

    @property
    def query(self) -> Query:
        return Query(sort=tuple(self.keys))

    def details(self) -> str:
        return ", then by ".join(key.describe(TABLES[self.table]) for key in self.keys)

    def wording(self, style: int = 0) -> str:
        name = TABLES[self.table].plural
        return phrase(
            style,
            f"Sort the whole {name} list by {self.details()}.",
            f"Put the unfiltered {name} list in order by {self.details()}.",
            f"Show all of the {name} list, ordered by {self.details()}.",
        )

    def perform(self, portal: Portal) -> None:
        portal.session.lists[self.table] = self.query

    def checks(self, outcome: Outcome) -> list[Check]:
        name, applied = f"Sort the {TABLES[self.table].plural} list", _applied(outcome.portal, self.table)
        if not applied.sort:
            return [Check(name, False, "The list is not sorted.")]
        shown, wanted = (self._key_values(outcome.portal.store, query) for query in (applied, self.query))
        return [Check(name, shown == wanted, "Rows are missing or in another order.", "wrong_value")]

    def intents(self) -> list[Intent]:
        return [ShowList(TABLES[self.table], self.query)]

    def mistakes(self, store: Store, *, has_rules: bool) -> Iterator[tuple[str, "Sort"]]:
        for at, key in enumerate(self.keys):
            for name, instead in (("reversed", [key.reversed()]), ("dropped", [])):
                keys = [*self.keys[:at], *instead, *self.keys[at + 1 :]]
                yield f"key {at + 1} {name}", replace(self, keys=keys)

    def undo(self) -> Step:
        return _clearing(self.table)

    def every_key_matters(self, store: Store) -> bool:
        """Whether dropping a key, reversing one or swapping two neighbors gives a wrong order."""
        keys, near = self.keys, [each.keys for _, each in self.mistakes(store, has_rules=False)]
        near += [[*keys[:at], keys[at + 1], keys[at], *keys[at + 2 :]] for at in range(len(keys) - 1)]
        wanted = self._key_values(store, self.query)
        return all(self._key_values(store, Query(sort=tuple(each))) != wanted for each in near)

    def _key_values(self, store: Store, query: Query) -> list[list[Value]]:
        """Rows that tie on the requested keys may come in any order, so only those keys are compared."""
        rows = store.cells(self.table, [key.field for key in self.keys], query)
        return [[cell.lower() if isinstance(cell, str) else cell for cell in row] for row in rows]


def _applied(portal: Portal, table: str) -> Query:
    return portal.session.lists.get(table, Query())


def _clearing(table: str) -> Step:
    return Do(lambda portal: portal.session.lists.update({table: EVERYTHING}))


def _negated(condition: Condition) -> Condition:
    if condition.operator == "is" and condition.value in ("Yes", "No"):
        return replace(condition, value="No" if condition.value == "Yes" else "Yes")
    return replace(condition, operator=_OPPOSITES[condition.operator])
