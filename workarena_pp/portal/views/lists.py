"""Lists, with their search, condition builder, sorting, paging and deletion."""

from dataclasses import asdict, replace
from typing import Any

from flask import Blueprint, render_template, request
from werkzeug import Response

from workarena_pp.portal import looks, operations
from workarena_pp.portal.addresses import list_path
from workarena_pp.portal.query import OPERATORS, VALUELESS, Query, SortKey
from workarena_pp.portal.schema import InvalidValue, Kind, Table
from workarena_pp.portal.state import Portal
from workarena_pp.portal.views.common import (
    Page,
    current,
    go_to,
    paging,
    query_in_address,
    records_at,
    table_named,
)
from workarena_pp.portal.wording import abbreviated, in_full

pages = Blueprint("lists", __name__)


@pages.get("/list/<table_name>")
def show(table_name: str) -> Page:
    portal, table = current(), table_named(table_name)
    query = query_in_address(table)
    try:
        total, error = operations.show_list(portal, table, query), None
    except InvalidValue as invalid:
        total, error = 0, str(invalid)
    size = portal.skin.rows_per_page
    page, last_page = paging(total, size)
    offset = (page - 1) * size
    columns = portal.skin.order.fields(operations.columns(portal, table))
    if not error:
        shown = looks.at_columns(table, query, (each.name for each in columns))
        portal.shows(*(each.page(offset, size, total) for each in shown))
    html = render_template(
        "list.html",
        table=table,
        query=query,
        error=error,
        columns=[(each, _sorted_by(portal, table, query, each.name)) for each in columns],
        records=[] if error else portal.store.select(table.name, query, size, offset),
        total=total,
        offset=offset,
        page=page,
        last_page=last_page,
        builder=_builder_data(portal, table, query),
    )
    return html, 422 if error else 200


@pages.post("/delete/<table_name>")
def delete(table_name: str) -> Response:
    portal, table = current(), table_named(table_name)
    records = records_at(table, request.form.getlist("id"))
    operations.delete(portal, table, records)
    if table.name in portal.session.searches:
        return go_to(f"{portal.session.searches[table.name]}&deleted={len(records)}")
    return go_to(list_path(table.name, portal.session.lists.get(table.name), deleted=len(records)))


def _sorted_by(portal: Portal, table: Table, query: Query, name: str) -> Query | None:
    """Where a click on the column's heading leads."""
    if portal.mark(table.name, name) == "not sortable":
        return None
    key = SortKey(name)
    return replace(query, sort=(key.reversed() if query.sort == (key,) else key,))


def _builder_data(portal: Portal, table: Table, query: Query) -> dict[str, Any]:
    # Short forms keep the places of the full ones.
    worded = in_full if portal.skin.wording is abbreviated else portal.skin.label
    fields = [
        {
            "name": field.name,
            "label": portal.skin.label(field.label),
            "kind": field.kind.value,
            "operators": OPERATORS[field.kind],
            "choices": ("Yes", "No") if field.kind is Kind.BOOLEAN else field.choices,
            "target": field.target,
            "mark": portal.mark(table.name, field.name),
        }
        for field in sorted(portal.fields(table), key=lambda each: worded(each.label).lower())
    ]
    return {"fields": fields, "valueless": VALUELESS, **asdict(query)}
