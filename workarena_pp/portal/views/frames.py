"""What only the legacy skin has: the frames beside the content, and the pages that stand in for overlays."""

from flask import Blueprint, abort, render_template, request

from workarena_pp.portal.schema import Table
from workarena_pp.portal.views.common import current, table_named
from workarena_pp.portal.views.shell import matching

pages = Blueprint("frames", __name__)
MAX_MATCHES = 20


@pages.get("/frame/banner")
def banner() -> str:
    return render_template("banner.html")


@pages.get("/frame/menu")
def modules() -> str:
    applications = current().site.menu
    application = request.args.get("of", next(iter(applications)))
    if application not in applications:
        abort(404, f'There is no application "{application}".')
    return render_template("modules.html", application=application, groups=applications[application])


@pages.get("/ui/impersonate")
def impersonate() -> str:
    if current().site.has_desk:
        abort(404)
    return render_template("impersonate.html")


@pages.get("/lookup/<table_name>")
def lookup(table_name: str) -> str:
    table, typed = table_named(table_name), request.args.get("q", "")
    return matches_window(table, typed, matching(table, typed, MAX_MATCHES + 1))


def matches_window(table: Table, typed: str, names: list[str]) -> str:
    return render_template(
        "lookup.html", table=table, typed=typed, names=names[:MAX_MATCHES], has_more=len(names) > MAX_MATCHES
    )
