"""What every view needs: the episode, and things named in an address."""

from collections.abc import Iterable
from typing import cast

from flask import abort, g, request
from werkzeug import Response
from werkzeug.utils import redirect

from workarena_pp.portal import looks
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record, Table
from workarena_pp.portal.state import Portal

Page = tuple[str, int]
"""A page's HTML and its status."""


def current() -> Portal:
    return cast(Portal, g.portal)


def table_named(name: str) -> Table:
    if name not in current().site.tables:
        abort(404, f'There is no table "{name}".')
    return current().site.tables[name]


def query_in_address(table: Table) -> Query:
    return Query.decode(table, request.query_string.decode(errors="replace"))


def whole_number(text: str, what: str) -> int:
    # The length keeps it within SQLite's integers.
    if not (text.isascii() and text.isdigit() and len(text) < 12):
        abort(400, f'"{text}" is not a {what}.')
    return int(text)


def paging(total: int, size: int) -> tuple[int, int]:
    """The page asked for, kept within range, and the last page."""
    last = max(1, -(-total // size))
    return min(max(1, whole_number(request.args.get("page", "1"), "page number")), last), last


def record_at(table: Table, id: str) -> Record:
    record = current().store.get(table.name, whole_number(id, "record id"))
    if record is None:
        abort(404, f"That {table.singular} does not exist. It may have been deleted.")
    return record


def records_at(table: Table, ids: Iterable[str]) -> list[Record]:
    return [record_at(table, id) for id in dict.fromkeys(ids)]


def record_shown(table: Table, id: str) -> Record:
    """The record whose own page this is, which is noted as shown."""
    record = record_at(table, id)
    current().shows(looks.at_record(record))
    return record


def go_to(path: str) -> Response:
    return redirect(f"/ui/{path}", 303)
