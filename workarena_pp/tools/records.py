"""How the tools for any table name a record and its fields, and how they return one."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import pydantic

from workarena_pp.portal import activity
from workarena_pp.portal.schema import Field, Record, Table
from workarena_pp.portal.site import Site
from workarena_pp.portal.state import Portal
from workarena_pp.tools.tool import (
    Arguments,
    InvalidCall,
    Parameter,
    as_listed,
    one_of,
    required,
)


def _as_typed(value: object) -> object:
    """Numbers, booleans and null are taken for the text that a person would type."""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return "" if value is None else str(value) if isinstance(value, int | float) else value


Typed = Annotated[str, pydantic.BeforeValidator(_as_typed)]

RECORD = {"record": required("Its number, name or id.", Typed)}
VALUES = {
    "values": required(
        "By the fields' names or labels. Give a reference by its target's name, a checkbox as Yes or No, "
        "a date as YYYY-MM-DD and a time as YYYY-MM-DD HH:MM.",
        dict[str, Typed],
    )
}


def table_parameter(site: Site) -> dict[str, Parameter]:
    return {"table": required("Which table.", one_of(list(site.tables)))}


def table_given(portal: Portal, given: Arguments) -> Table:
    return portal.site.tables[given["table"]]


def record_given(portal: Portal, table: Table, name: str) -> Record:
    name = " ".join(name.split())
    ids = portal.store.named(table.name, name) or ([int(name)] if name.isdecimal() and len(name) < 12 else [])
    found = portal.store.get_many(table.name, ids)
    if len(found) > 1:
        raise InvalidCall(f"More than one {table.singular} has that name. Give one of the ids {ids[:20]}.")
    if not found:
        raise InvalidCall(f"There is no {table.singular} {name[:100]!r}.")
    return found[0]


def subject_given(portal: Portal, given: Arguments) -> Record:
    """The record that the arguments `table` and `record` name."""
    return record_given(portal, table_given(portal, given), given["record"])


def field_given(fields: Sequence[Field], name: str) -> Field:
    for field in fields:
        if name.strip().casefold() in (field.name.casefold(), field.label.casefold()):
            return field
    raise InvalidCall(
        f"There is no field {name[:50]!r}. There are: {', '.join(each.name for each in fields)}."
    )


def values_given(fields: Sequence[Field], given: Mapping[str, str]) -> dict[str, str]:
    entries = [(field_given(fields, name), text) for name, text in given.items()]
    return {field.name: as_listed(text, field.choices) for field, text in entries}


def cells_of(record: Record, fields: Sequence[Field]) -> dict[str, Any]:
    return {"id": str(record.id)} | {field.name: record.show(field.name) for field in fields}


def whole_record(portal: Portal, record: Record) -> dict[str, Any]:
    files = list(activity.attachments(portal, record)) if portal.site.has_desk else []
    return cells_of(record, portal.fields(record.table)) | ({"attachments": files} if files else {})
