"""The Flask application: its pages, assets, headers and error pages."""

import logging
from functools import cache
from pathlib import Path

from flask import Flask, Response, abort, g, render_template, request
from werkzeug.exceptions import HTTPException

from workarena_pp.portal import addresses
from workarena_pp.portal.query import MalformedQuery
from workarena_pp.portal.views import (
    analytics,
    attachments,
    boards,
    calendar,
    catalog,
    crm,
    files,
    forms,
    imports,
    knowledge,
    ledger,
    lists,
    mail,
    reports,
    shell,
)

PORTAL_KEY = "workarena_pp.portal"
REFUSED_KEY = "workarena_pp.refused"
STATIC = Path(__file__).with_name("static")
logger = logging.getLogger(__name__)


def create_app() -> Flask:
    app = Flask(__name__, static_folder=None)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(
        list_path=addresses.list_path, record_path=addresses.record_path, slug=addresses.slug
    )
    app.register_blueprint(shell.pages)
    for views in (lists, forms, catalog, knowledge, reports, mail):
        app.register_blueprint(views.pages, url_prefix="/ui")
    for views in (calendar, boards, crm, analytics, files, attachments, imports, ledger):
        app.register_blueprint(views.pages, url_prefix="/ui")
    app.add_url_rule("/static/portal.<any(css, js):kind>", "asset", _asset)
    app.before_request(_admit)
    app.after_request(_add_headers)
    app.context_processor(lambda: {"portal": g.get("portal")})
    app.register_error_handler(Exception, _error_page)
    return app


@cache
def _bundle(kind: str) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(STATIC.glob(f"*.{kind}")))


def _asset(kind: str) -> Response:
    """One request for all files of a kind: each episode's browser cache starts empty."""
    mimetype = "text/css" if kind == "css" else "text/javascript"
    return Response(_bundle(kind), mimetype=mimetype, headers={"Cache-Control": "max-age=86400, immutable"})


def _admit() -> Response | None:
    if request.environ.get(REFUSED_KEY):
        return Response(render_template("refused.html"), 403)
    g.portal = request.environ.get(PORTAL_KEY)
    if g.portal is None and request.endpoint != "asset":
        abort(403, "This browser is not signed in, or its session has ended.")
    return None


def _add_headers(response: Response) -> Response:
    # A page from the history is fetched again, so what it shows is what the server recorded.
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def _error_page(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        status, title, message = error.code or 400, error.name, error.description
    elif isinstance(error, MalformedQuery):
        status, title, message = 400, "This filter cannot be read", str(error)
    else:
        logger.error("The portal failed on %s", request.path, exc_info=error)
        if g.get("portal"):
            g.portal.fault = error
        status, title, message = 500, "Something went wrong", "The portal could not show this page."
    return render_template("error.html", status=status, title=title, message=message), status
