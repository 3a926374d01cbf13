"""Creating users from a sheet. Good rows go in at once; the others wait, with their causes, to be corrected."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from workarena_pp.common.spreadsheets import Row, UnreadableFile, read_rows
from workarena_pp.portal.files.cabinet import File
from workarena_pp.portal.files.cells import DateOrder, read_cell
from workarena_pp.portal.query import Query, SortKey, where
from workarena_pp.portal.schema import Field, InvalidValue, Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import InvalidRecord, Store
from workarena_pp.portal.tables.organization import USER

MAX_ROWS = 1000
MAX_COLUMNS = 100
COLUMNS = tuple(field for field in USER.fields if field.editable)
REQUIRED = tuple(field for field in COLUMNS if field.starred)
WHOLE_ROW = ""
"""Among the causes, the key of one that belongs to no single cell."""


@dataclass(frozen=True)
class SheetRow:
    id: int
    number: int
    cells: Mapping[str, str]
    causes: Mapping[str, str]
    """Why it is rejected, by field. Empty once it is imported."""

    @classmethod
    def of(cls, record: Record) -> "SheetRow":
        return cls(record.id, record["row"], json.loads(record["cells"]), json.loads(record["causes"]))


def rows_of(store: Store, batch: Record) -> list[SheetRow]:
    query = Query(where(**{"import": batch.name}).conditions, sort=(SortKey("row"),))
    return [SheetRow.of(record) for record in store.select("import_row", query)]


def import_users(portal: Portal, file: File, order: DateOrder = None) -> Record:
    """Imports the sheet and returns the import's record. Raises `UnreadableFile` if none of it can be used."""
    header, rows = _split(read_rows(file.content))
    fields = _fields(header)
    ignored = [
        heading[:60] or f"column {at + 1}"
        for at, heading in enumerate(header.cells)
        if at not in fields and (heading or any(at < len(row.cells) and row.cells[at] for row in rows))
    ]
    cells = {row.number: _by_field(row, fields, order) for row in rows}
    # Which cell belongs to which column cannot be told, so no part of such a row is imported unseen.
    causes = {
        row.number: {WHOLE_ROW: f'"{row.cells[-1][:60]}" stands beyond the last column. Check each cell.'}
        for row in rows
        if len(row.cells) > len(header.cells)
    }
    causes |= _add_users(portal, {at: each for at, each in cells.items() if at not in causes}, order)
    about = {"file": file.name, "ignored_columns": _printable(", ".join(ignored))}
    batch = portal.store.insert("import", about, by=portal.user_name)
    for number, each in cells.items():
        values = {"import": batch.name, "row": number, **_outcome(each, causes[number])}
        portal.store.insert("import_row", values, by=portal.user_name)
    return batch


def correct_row(portal: Portal, row: SheetRow, typed: Mapping[str, str]) -> SheetRow:
    """Tries a rejected row again, with what was typed in place of its cells."""
    if not row.causes:
        return row
    cells = {**row.cells, **typed}
    outcome = _outcome(cells, _add_user(portal, cells, None))
    return SheetRow.of(portal.store.update("import_row", row.id, outcome, by=portal.user_name))


def _key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading).lower()


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))


BY_HEADING = {_key(field.label): field for field in COLUMNS}


def _split(rows: Sequence[Row]) -> tuple[Row, list[Row]]:
    """The header, which may stand below a title and be repeated on every printed page, and the rows under it."""
    if not rows:
        raise UnreadableFile("The file is empty.")
    header = max(rows[:MAX_ROWS], key=lambda row: len(BY_HEADING.keys() & map(_key, row.cells[:MAX_COLUMNS])))
    if len(header.cells) > MAX_COLUMNS:
        raise UnreadableFile(f"The sheet has more than {MAX_COLUMNS} columns.")
    if missing := [field.label for field in REQUIRED if _key(field.label) not in map(_key, header.cells)]:
        raise UnreadableFile(f"The sheet needs a header row with these columns too: {', '.join(missing)}.")
    below = [row for row in rows if row.number > header.number and row.cells != header.cells]
    if not below:
        raise UnreadableFile("The sheet has no rows under its header.")
    if len(below) > MAX_ROWS:
        raise UnreadableFile(f"The sheet has {len(below):,} rows. Import at most {MAX_ROWS:,} at a time.")
    return header, below


def _fields(header: Row) -> dict[int, Field]:
    fields: dict[int, Field] = {}
    for at, heading in enumerate(header.cells):
        if field := BY_HEADING.get(_key(heading)):
            if field in fields.values():
                raise UnreadableFile(f"The sheet has two columns for {field.label}. Remove one of them.")
            fields[at] = field
    return fields


def _by_field(row: Row, fields: Mapping[int, Field], order: DateOrder) -> dict[str, str]:
    """Each cell as it was understood, or else as it stands."""
    cells = {}
    for at, field in fields.items():
        cells[field.name] = row.cells[at] if at < len(row.cells) else ""
        with suppress(InvalidValue):
            cells[field.name] = read_cell(field, cells[field.name], order)
    return cells


def _add_users(
    portal: Portal, rows: Mapping[int, Mapping[str, str]], order: DateOrder
) -> dict[int, dict[str, str]]:
    """Adds the users and returns each row's causes. A row is tried again once its manager exists."""
    causes, queue = {}, list(rows)[::-1]
    waiting_for: dict[str, list[int]] = defaultdict(list)
    while queue:
        number = queue.pop()
        cells = rows[number]
        causes[number] = _add_user(portal, cells, order)
        if "manager" in causes[number]:
            waiting_for[_key(cells["manager"])].append(number)
        elif not causes[number]:
            queue += waiting_for.pop(_key(cells["first_name"] + cells["last_name"]), [])[::-1]
    return causes


def _add_user(portal: Portal, cells: Mapping[str, str], order: DateOrder) -> dict[str, str]:
    """Creates the user, or returns every cause for rejecting the row."""
    values, causes = {}, {}
    for name, text in cells.items():
        try:
            if text.strip():
                values[name] = read_cell(USER[name], text, order)
        except InvalidValue as invalid:
            causes[name] = str(invalid)
    try:
        if causes:
            with portal.store.rehearsal():
                portal.store.insert("user", values, by=portal.user_name)
        else:
            portal.store.insert("user", values, by=portal.user_name)
    except InvalidRecord as invalid:
        return invalid.errors | causes
    return causes


def _outcome(cells: Mapping[str, str], causes: Mapping[str, str]) -> dict[str, str]:
    return {
        "state": "Rejected" if causes else "Imported",
        "cells": json.dumps(cells),
        "causes": json.dumps(causes),
    }
