"""Finding a reference by its name: suggestions, and the window that some skins have in their place."""

from flask import Blueprint, abort, jsonify, render_template, request
from werkzeug import Response

from workarena_pp.portal.query import Condition, Query
from workarena_pp.portal.schema import Table
from workarena_pp.portal.views.common import current, table_named

pages = Blueprint("lookups", __name__)
MAX_SUGGESTIONS = 8
MAX_MATCHES = 20


@pages.get("/api/suggest/<table_name>")
def suggest(table_name: str) -> Response:
    table, typed = table_named(table_name), request.args.get("q", "")
    return jsonify(_matching(table, typed, MAX_SUGGESTIONS) if typed.strip() else [])


def _matching(table: Table, typed: str, limit: int) -> list[str]:
    """The names that contain the text, with an exact match first. An empty text matches every name."""
    store, typed = current().store, " ".join(typed.split())
    if not typed.isprintable() or len(typed) > 100:
        return []
    queries = [
        Query((Condition(table.key.name, each, typed),) if typed else ()) for each in ("is", "contains")
    ]
    ids = (id for query in queries for id in store.ids(table.name, query, limit))
    return list(dict.fromkeys(store.name_of(table.name, id) for id in ids))[:limit]


@pages.get("/lookup/<table_name>")
def lookup(table_name: str) -> str:
    table, typed = table_named(table_name), request.args.get("q", "")
    return matches_window(table, typed, _matching(table, typed, MAX_MATCHES + 1))


def matches_window(table: Table, typed: str, names: list[str]) -> str:
    if current().skin.references != "lookup_window":
        abort(404)
    return render_template(
        "lookup.html", table=table, typed=typed, names=names[:MAX_MATCHES], has_more=len(names) > MAX_MATCHES
    )
