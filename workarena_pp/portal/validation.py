"""What a record must satisfy to be saved."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from workarena_pp.portal.schema import Field, InvalidValue, Table, Value
from workarena_pp.portal.tables import TABLES

if TYPE_CHECKING:
    from workarena_pp.portal.store import Store


def stored(store: "Store", field: Field, given: object, current: Value) -> Value:
    """What the field holds once `given` is entered, with a reference as an id."""
    value = field.parse(given)
    if not field.target or value is None:
        return value
    # An untouched reference keeps its target, even one that was deleted or now has a namesake.
    if current is not None and value == store.name_of(field.target, current):
        return current
    found = store.named(field.target, str(value))
    if len(found) != 1:
        how_many = "more than one" if found else "no"
        raise InvalidValue(f'{field.label}: {how_many} {TABLES[field.target].singular} is named "{value}".')
    return found[0]


def broken_rules(
    store: "Store", table: Table, id: int, row: Mapping[str, Value]
) -> Iterator[tuple[str, str]]:
    """The name of each field at fault, with its message."""
    for field in table.fields:
        value = row[field.name]
        if value is None:
            if field.mandatory:
                yield field.name, f"{field.label} is mandatory."
        elif field.pattern and not re.fullmatch(field.pattern, str(value)):
            yield field.name, f'"{value}" is not a valid {field.label}.'
        elif field.depends_on and value not in field.choices_by_parent.get(str(row[field.depends_on]), ()):
            yield (
                field.name,
                f'{field.label} "{value}" does not go with that {table[field.depends_on].label}.',
            )
        elif field.action and field.target == table.name and value == id:
            yield field.name, f"{field.label} cannot be this {table.singular} itself."
        elif field.unique and store.is_taken(table, field, id, value):
            yield field.name, f'Another {table.singular} already has the {field.label} "{value}".'
    for first, second in table.ordered:
        if row[first] and row[second] and str(row[second]) < str(row[first]):
            yield second, f"{table[second].label} cannot be before {table[first].label}."
