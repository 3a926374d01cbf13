"""What a list shows: conditions, a search and sort keys, and their form in an address."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal
from urllib.parse import parse_qs, urlencode

from workarena_pp.portal.schema import LONGEST_NAME, Field, InvalidValue, Kind, Table, Value

VALUELESS = ("is empty", "is not empty")
_TEXT = ("is", "is not", "contains", "does not contain", "starts with", *VALUELESS)
_TIME = ("is on", "is before", "is after", *VALUELESS)
_NUMBER = ("is", "is not", "is more than", "is less than", *VALUELESS)
OPERATORS: dict[Kind, tuple[str, ...]] = {
    Kind.TEXT: _TEXT,
    Kind.LONG_TEXT: _TEXT,
    Kind.REFERENCE: _TEXT,
    Kind.CHOICE: ("is", "is not", *VALUELESS),
    Kind.BOOLEAN: ("is",),
    Kind.DATE: _TIME,
    Kind.DATETIME: _TIME,
    Kind.INTEGER: _NUMBER,
    Kind.MONEY: _NUMBER,
}
MAX_TERMS = 20


class MalformedQuery(ValueError):
    """An address that the list's own controls cannot have produced."""


@dataclass(frozen=True)
class Condition:
    field: str
    operator: str = "is"
    value: str = ""
    """The value as it was typed."""

    def operand(self, table: Table) -> Value:
        field = table[self.field]
        if self.operator in VALUELESS:
            return None
        if not self.value.strip():
            raise InvalidValue(f'The condition on {field.label} needs a value, or the operator "is empty".')
        return _as_operand(field).parse(self.value)

    def describe(self, table: Table) -> str:
        value = "" if self.operator in VALUELESS else f' "{self.value}"'
        return f"{table[self.field].label} {self.operator}{value}"


@cache
def _as_operand(field: Field) -> Field:
    """The field as a condition reads its value: a time as a day, and a number without bounds."""
    kind = Kind.DATE if field.kind is Kind.DATETIME else field.kind
    longest = LONGEST_NAME if field.target == "user" else field.max_length
    return replace(field, kind=kind, bounds=(-(10**12), 10**12), max_length=longest)


@dataclass(frozen=True)
class SortKey:
    field: str
    direction: Literal["ascending", "descending"] = "ascending"

    def describe(self, table: Table) -> str:
        return f"{table[self.field].label} ({self.direction})"

    def reversed(self) -> "SortKey":
        return SortKey(self.field, "ascending" if self.direction == "descending" else "descending")


@dataclass(frozen=True)
class Query:
    conditions: tuple[Condition, ...] = ()
    match: Literal["all", "any"] = "all"
    sort: tuple[SortKey, ...] = ()
    search: str = ""

    def pairs(self) -> list[tuple[str, str]]:
        pairs = [("match", "any")] if self.match == "any" else []
        for condition in self.conditions:
            pairs += [("field", condition.field), ("op", condition.operator), ("value", condition.value)]
        for key in self.sort:
            pairs += [("sort", key.field), ("dir", key.direction)]
        return [*pairs, ("q", self.search)] if self.search else pairs

    def describe(self, table: Table) -> list[str]:
        joiner = " or " if self.match == "any" else " and "
        terms = [
            joiner.join(condition.describe(table) for condition in self.conditions),
            self.search and f'Search for "{self.search}"',
            *(f"Sorted by {key.describe(table)}" for key in self.sort),
        ]
        return [term for term in terms if term]

    def encode(self) -> str:
        return urlencode(self.pairs())

    @classmethod
    def decode(cls, table: Table, encoded: str) -> "Query":
        given = parse_qs(encoded, keep_blank_values=True)
        conditions = tuple(Condition(*row) for row in _rows(table, given, ("field", "op", "value")))
        for condition in conditions:
            field = table[condition.field]
            if condition.operator not in OPERATORS[field.kind]:
                offered = ", ".join(OPERATORS[field.kind])
                raise MalformedQuery(
                    f'"{condition.operator}" is not an operator for {field.label}, which has: {offered}.'
                )
        sort = []
        for name, direction in _rows(table, given, ("sort", "dir")):
            if direction not in ("ascending", "descending"):
                raise MalformedQuery(f'"{direction}" is not a sort direction.')
            sort.append(SortKey(name, "ascending" if direction == "ascending" else "descending"))
        match = given.get("match", ["all"])[0]
        if match not in ("all", "any"):
            raise MalformedQuery(f'Conditions match "all" or "any", not "{match}".')
        search = " ".join(given.get("q", [""])[0].split())
        return cls(conditions, "any" if match == "any" else "all", tuple(sort), search)


EVERYTHING = Query()


def where(**values: object) -> Query:
    """The query in which each named field has the given value; None stands for empty."""
    return Query(
        tuple(
            Condition(name, "is empty") if value is None else Condition(name, "is", str(value))
            for name, value in values.items()
        )
    )


def _rows(table: Table, given: dict[str, list[str]], parts: Sequence[str]) -> list[tuple[str, ...]]:
    columns = [given.get(part, []) for part in parts]
    if len({len(column) for column in columns}) > 1:
        raise MalformedQuery(f"The address must give {', '.join(parts)} equally often.")
    # A row of the builder in which no field was chosen says nothing.
    rows = [row for row in zip(*columns, strict=True) if row[0]]
    if len(rows) > MAX_TERMS:
        raise MalformedQuery(f"A list takes {MAX_TERMS} conditions and {MAX_TERMS} sort keys at most.")
    for row in rows:
        if row[0] not in table.by_name:
            raise MalformedQuery(f'{table.plural} have no field "{row[0]}".')
    return rows
