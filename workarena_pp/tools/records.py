"""Tools that get, search, create, update and delete records, made from the data dictionary."""

from collections.abc import Iterable
from typing import Any

from workarena_pp.portal.office.finder import CRITERIA, WORDS, Criterion, find
from workarena_pp.portal.office.mail import names_by_address
from workarena_pp.portal.schema import Field, Record, Table
from workarena_pp.portal.state import Portal
from workarena_pp.tools.tool import Arguments, InvalidCall, Parameter, Tool

PAGE_SIZE = 10
PAGE = Parameter("page", f"Which page of {PAGE_SIZE} results to return. The first is 1.", type="integer")
NOTES = {"contains": "by part of a name or address", "from": "included", "until": "included"}


def number_of(table: Table) -> Parameter:
    return Parameter(
        "number", f"The {table.singular}'s number, such as {table.prefix}0012345.", required=True
    )


def record_named(portal: Portal, table: Table, number: str) -> Record:
    record = portal.store.get_named(table.name, number.strip())
    if record is None:
        raise InvalidCall(f"There is no {table.singular} with the number {number[:50]!r}.")
    return record


def as_json(record: Record) -> dict[str, Any]:
    names = (each.name for each in record.table.fields if each.tab != "History")
    return {name: record[name] for name in names if record[name] is not None}


def paged(ids: list[Any], arguments: Arguments) -> tuple[list[Any], dict[str, int]]:
    """One page of them, and where it stands."""
    page, pages = arguments.get("page", 1), max(1, -(-len(ids) // PAGE_SIZE))
    if not 1 <= page <= pages:
        raise InvalidCall(f"page must be between 1 and {pages}.")
    return ids[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], {"total": len(ids), "page": page, "pages": pages}


def get(name: str, table: Table) -> Tool:
    def run(portal: Portal, arguments: Arguments) -> object:
        return as_json(record_named(portal, table, arguments["number"]))

    return Tool(name, f"Returns every field of one {table.singular}.", [number_of(table)], run)


def search(name: str, table: Table, order: str) -> Tool:
    def run(portal: Portal, arguments: Arguments) -> object:
        ids, position = paged(find(portal.store, table.name, arguments), arguments)
        return {**position, "results": [as_json(each) for each in portal.store.get_many(table.name, ids)]}

    parameters = [*(_criterion(table, each) for each in CRITERIA[table.name]), PAGE]
    return Tool(
        name, f"Finds the {table.plural.lower()} that meet every criterion given, {order}.", parameters, run
    )


def create(name: str, table: Table) -> Tool:
    def run(portal: Portal, arguments: Arguments) -> object:
        return as_json(
            portal.store.insert(table.name, _values(portal, table, arguments), by=portal.user_name)
        )

    parameters = [
        Parameter.of(each, each.starred, f'"{each.default}" if left out' if each.default else "")
        for each in _editable(table)
    ]
    return Tool(name, f"Creates a {table.singular} and returns it.", parameters, run)


def update(name: str, table: Table, fields: Iterable[Field] = ()) -> Tool:
    def run(portal: Portal, arguments: Arguments) -> object:
        record = record_named(portal, table, arguments.pop("number"))
        if not arguments:
            raise InvalidCall("Give at least one field to change.")
        values = _values(portal, table, arguments)
        return as_json(portal.store.update(table.name, record.id, values, by=portal.user_name))

    description = (
        f"Changes the given fields of a {table.singular}. Leave the others out: an empty string clears one."
    )
    return Tool(name, description, [number_of(table), *map(Parameter.of, fields or _editable(table))], run)


def delete(name: str, table: Table) -> Tool:
    def run(portal: Portal, arguments: Arguments) -> object:
        record = record_named(portal, table, arguments["number"])
        portal.store.delete(table.name, record.id)
        return {"deleted": record.name}

    return Tool(name, f"Deletes a {table.singular} for good.", [number_of(table)], run)


def _criterion(table: Table, criterion: Criterion) -> Parameter:
    note = (
        "all of which must occur somewhere in the record"
        if criterion is WORDS
        else NOTES.get(criterion.test, "")
    )
    return Parameter.of(criterion.field(table.name), note=note)


def _editable(table: Table) -> list[Field]:
    return [each for each in table.fields if each.editable]


def _values(portal: Portal, table: Table, arguments: Arguments) -> Arguments:
    """With a colleague's address turned into the name that references go by."""
    names = names_by_address(portal.store)
    return {
        name: names.get(value.strip().lower(), value) if table[name].target else value
        for name, value in arguments.items()
    }
