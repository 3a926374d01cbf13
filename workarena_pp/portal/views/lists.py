"""Lists, with their search, condition builder, sorting, paging and deletion."""

from dataclasses import asdict, replace
from typing import Any

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from workarena_pp.portal.addresses import list_path
from workarena_pp.portal.query import OPERATORS, VALUELESS, MalformedQuery, Query, SortKey
from workarena_pp.portal.schema import InvalidValue, Kind, Table
from workarena_pp.portal.state import Portal
from workarena_pp.portal.views.common import current, go_to, paging, record_at, table_named

pages = Blueprint("lists", __name__)


@pages.get("/list/<table_name>")
def show(table_name: str) -> tuple[str, int]:
    portal, table = current(), table_named(table_name)
    query = Query.decode(table, request.query_string.decode(errors="replace"))
    _refuse_restricted(portal, table, query)
    try:
        total, error = portal.store.count(table.name, query), None
    except InvalidValue as invalid:
        total, error = 0, str(invalid)
    else:
        portal.session.lists[table.name] = query
        portal.session.searches.pop(table.name, None)
    size = portal.skin.rows_per_page
    page, last_page = paging(total, size)
    offset = (page - 1) * size
    columns = [table[name] for name in table.columns if portal.mark(table.name, name) != "absent"]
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
        deleted=request.args.get("deleted", type=int),
        builder=_builder_data(portal, table, query),
    )
    return html, 422 if error else 200


@pages.post("/delete/<table_name>")
def delete(table_name: str) -> Response:
    portal, table = current(), table_named(table_name)
    if not table.deletable:
        abort(403, f"{table.plural} cannot be deleted.")
    records = [record_at(table, id) for id in dict.fromkeys(request.form.getlist("id"))]
    if table.name == "user" and {portal.session.account, portal.session.user} & {each.id for each in records}:
        abort(403, "You cannot delete the account that you are using. Nothing was deleted.")
    for record in records:
        portal.store.delete(table.name, record.id)
    if table.name in portal.session.searches:
        return go_to(f"{portal.session.searches[table.name]}&deleted={len(records)}")
    return go_to(list_path(table.name, portal.session.lists.get(table.name), deleted=len(records)))


def _refuse_restricted(portal: Portal, table: Table, query: Query) -> None:
    for terms, barred in ((query.conditions, "not filterable"), (query.sort, "not sortable")):
        for term in terms:
            mark = portal.mark(table.name, term.field)
            if mark == "absent":
                raise MalformedQuery(f'{table.plural} have no field "{term.field}".')
            if mark == barred:
                raise MalformedQuery(f"{table[term.field].label} is {barred}.")


def _sorted_by(portal: Portal, table: Table, query: Query, name: str) -> Query | None:
    """Where a click on the column's heading leads."""
    if portal.mark(table.name, name) == "not sortable":
        return None
    key = SortKey(name)
    return replace(query, sort=(key.reversed() if query.sort == (key,) else key,))


def _builder_data(portal: Portal, table: Table, query: Query) -> dict[str, Any]:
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
        for field in sorted(portal.fields(table), key=lambda each: each.label.lower())
    ]
    return {"fields": fields, "valueless": VALUELESS, **asdict(query)}
