"""Office tools that get, search, create, update and delete records, made from the data dictionary."""

from collections.abc import Iterable
from typing import Any

from workarena_pp.portal import looks, operations
from workarena_pp.portal.office.finder import CRITERIA, WORDS, Criterion, find
from workarena_pp.portal.office.mail import names_by_address
from workarena_pp.portal.schema import Field, Record, Table
from workarena_pp.portal.state import Portal
from workarena_pp.tools.paging import page_parameter, paged
from workarena_pp.tools.tool import Arguments, InvalidCall, Parameter, Tool, for_field, required

PAGE_SIZE = 10
NOTES = {"contains": "by part of a name or address", "from": "included", "until": "included"}


def number_of(table: Table) -> dict[str, Parameter]:
    return {"number": required(f"The {table.singular}'s number, such as {table.prefix}0012345.")}


def record_named(portal: Portal, table: Table, number: str) -> Record:
    record = portal.store.get_named(table.name, number.strip())
    if record is None:
        raise InvalidCall(f"There is no {table.singular} with the number {number[:50]!r}.")
    return record


def as_json(record: Record) -> dict[str, Any]:
    names = (each.name for each in record.table.fields if each.tab != "History")
    return {name: record[name] for name in names if record[name] is not None}


def get(name: str, table: Table) -> Tool:
    def run(portal: Portal, arguments: Arguments) -> object:
        record = record_named(portal, table, arguments["number"])
        portal.shows(looks.at_record(record))
        return as_json(record)

    return Tool(name, f"Returns every field of one {table.singular}.", number_of(table), run)


def search(name: str, table: Table, order: str) -> Tool:
    def run(portal: Portal, arguments: Arguments) -> object:
        ids = find(portal.store, table.name, arguments)
        rows, position = paged(len(ids), PAGE_SIZE, arguments)
        portal.shows(looks.at_search(table.name, arguments).page(rows.start, PAGE_SIZE, len(ids)))
        return {
            **position,
            "results": [as_json(each) for each in portal.store.get_many(table.name, ids[rows])],
        }

    parameters = {each.name: _criterion(table, each) for each in CRITERIA[table.name]}
    parameters["page"] = page_parameter(PAGE_SIZE)
    return Tool(
        name, f"Finds the {table.plural.lower()} that meet every criterion given, {order}.", parameters, run
    )


def create(name: str, table: Table) -> Tool:
    def run(portal: Portal, arguments: Arguments) -> object:
        return as_json(operations.create(portal, table, _values(portal, table, arguments)))

    parameters = {
        each.name: for_field(
            each, is_required=each.starred, note=f'"{each.default}" if left out' if each.default else ""
        )
        for each in _editable(table)
    }
    return Tool(name, f"Creates a {table.singular} and returns it.", parameters, run)


def update(name: str, table: Table, fields: Iterable[Field] = ()) -> Tool:
    def run(portal: Portal, arguments: Arguments) -> object:
        record = record_named(portal, table, arguments.pop("number"))
        operations.check_any_given(arguments)
        return as_json(operations.update(portal, record, _values(portal, table, arguments)))

    description = (
        f"Changes the given fields of a {table.singular}. Leave the others out: an empty string clears one."
    )
    parameters = {each.name: for_field(each) for each in fields or _editable(table)}
    return Tool(name, description, number_of(table) | parameters, run)


def delete(name: str, table: Table) -> Tool:
    def run(portal: Portal, arguments: Arguments) -> object:
        record = record_named(portal, table, arguments["number"])
        operations.delete(portal, table, [record])
        return {"deleted": record.name}

    return Tool(name, f"Deletes a {table.singular} for good.", number_of(table), run)


def _criterion(table: Table, criterion: Criterion) -> Parameter:
    note = (
        "all of which must occur somewhere in the record"
        if criterion is WORDS
        else NOTES.get(criterion.test, "")
    )
    return for_field(criterion.field(table.name), note=note)


def _editable(table: Table) -> list[Field]:
    return [each for each in table.fields if each.editable]


def _values(portal: Portal, table: Table, arguments: Arguments) -> Arguments:
    """The arguments, with each colleague's address turned into the name that references go by."""
    names = names_by_address(portal.store)
    return {
        name: names.get(value.strip().lower(), value) if table[name].target else value
        for name, value in arguments.items()
    }
