"""The shell around the content frame: menu, home page and impersonation."""

from urllib.parse import quote

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from workarena_pp.portal import menu, operations
from workarena_pp.portal.query import Query, SortKey, where
from workarena_pp.portal.views import desk, office
from workarena_pp.portal.views.common import current, go_to

pages = Blueprint("shell", __name__)
HOME_TILES = {
    "New incidents": "Incidents > By state > New",
    "Problems under analysis": "Problems > By state > Under analysis",
    "Changes in review": "Changes > By state > In review",
    "Open requests": "Requests > By state > Open",
}


@pages.get("/")
@pages.get("/nav/")
@pages.get("/nav/<path:path>")
def frame(path: str = "home") -> Response | str:
    query = request.query_string.decode(errors="replace")
    page = f"{quote(path)}?{query}".removesuffix("?")
    return render_template("shell.html", content=f"/ui/{page}") if current().skin.framed else go_to(page)


@pages.get("/ui/home")
def home() -> str:
    portal = current()
    if portal.site.has_desk:
        return desk.home()
    if portal.site.has_office:
        return office.home()
    tiles = [(label, menu.BY_PATH[path]) for label, path in HOME_TILES.items()]
    newest_critical = Query(
        where(priority="1 - Critical").conditions, sort=(SortKey("created", "descending"),)
    )
    mine = where(assigned_to=portal.user_name)
    return render_template(
        "home.html",
        tiles=[(label, each, portal.store.count(each.table, each.query)) for label, each in tiles],
        tickets=portal.store.select("ticket", mine, limit=5),
        incidents=portal.store.select("incident", newest_critical, limit=5),
    )


@pages.get("/ui/module/<slug>")
def module(slug: str) -> Response:
    portal = current()
    if menu.BY_SLUG.get(slug) not in portal.site.modules:
        abort(404, f'There is no module "{slug}".')
    operations.open_module(portal, menu.BY_SLUG[slug])
    return go_to(menu.BY_SLUG[slug].destination(portal.user_name))


@pages.post("/api/impersonate")
def impersonate() -> Response:
    try:
        operations.impersonate(current(), None if "end" in request.form else request.form.get("user", ""))
    except operations.Refused as refusal:
        return Response(str(refusal), 422, mimetype="text/plain")
    return Response(status=204)
