"""The window in which some skins look a reference up."""

from flask import Blueprint, abort, render_template, request

from workarena_pp.portal.schema import Table
from workarena_pp.portal.views.common import current, table_named
from workarena_pp.portal.views.shell import matching

pages = Blueprint("lookups", __name__)
MAX_MATCHES = 20


@pages.get("/lookup/<table_name>")
def lookup(table_name: str) -> str:
    table, typed = table_named(table_name), request.args.get("q", "")
    return matches_window(table, typed, matching(table, typed, MAX_MATCHES + 1))


def matches_window(table: Table, typed: str, names: list[str]) -> str:
    if current().skin.references != "lookup_window":
        abort(404)
    return render_template(
        "lookup.html", table=table, typed=typed, names=names[:MAX_MATCHES], has_more=len(names) > MAX_MATCHES
    )
