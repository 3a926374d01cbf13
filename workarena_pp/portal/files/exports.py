"""A list as a CSV file."""

from decimal import Decimal

from workarena_pp.common.spreadsheets import write_rows
from workarena_pp.portal.addresses import slug
from workarena_pp.portal.files.cabinet import File
from workarena_pp.portal.operations import columns
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Field, Kind, Table, Value
from workarena_pp.portal.state import Portal


def export_list(portal: Portal, table: Table, query: Query) -> File:
    """The list's columns, and its rows from every page."""
    fields = columns(portal, table)
    rows = portal.store.cells(table.name, [field.name for field in fields], query)
    content = write_rows(
        [[field.label for field in fields], *(list(map(_cell, fields, row)) for row in rows)]
    )
    return File(f"{slug(table.plural)}.csv", content)


def _cell(field: Field, value: Value) -> str | int | Decimal:
    """Numbers stay numbers, so that a spreadsheet can add them up."""
    if value is not None and field.kind is Kind.MONEY:
        return Decimal(f"{value:.2f}")
    return int(value) if value is not None and field.kind is Kind.INTEGER else field.show(value)
