"""The Flask application: its pages, headers and error pages."""

import logging
from functools import cache
from pathlib import Path

from flask import Flask, Response, abort, g, render_template, request
from jinja2 import ChoiceLoader, FileSystemLoader, PrefixLoader, pass_context
from markupsafe import Markup
from werkzeug.exceptions import HTTPException
from werkzeug.local import LocalProxy

from workarena_pp.portal import addresses
from workarena_pp.portal.assets import asset
from workarena_pp.portal.clock import MONTHS, TODAY, WEEKDAYS
from workarena_pp.portal.operations import Refused
from workarena_pp.portal.query import MalformedQuery
from workarena_pp.portal.skins import DEFAULT, Navigation, Skin
from workarena_pp.portal.state import Portal
from workarena_pp.portal.views import (
    analytics,
    attachments,
    boards,
    calendar,
    catalog,
    crm,
    desk,
    files,
    forms,
    frames,
    imports,
    knowledge,
    ledger,
    lists,
    lookups,
    mail,
    recipients,
    reports,
    shell,
)

PORTAL_KEY = "workarena_pp.portal"
REFUSED_KEY = "workarena_pp.refused"
TEMPLATES = Path(__file__).with_name("templates")
logger = logging.getLogger(__name__)


def app_for(portal: Portal | None) -> Flask:
    return create_app(portal.skin if portal else DEFAULT)


def create_app(skin: Skin = DEFAULT) -> Flask:
    return _app_with(skin.navigation)


@cache
def _app_with(navigation: Navigation) -> Flask:
    """The application for all skins with this navigation, which share their compiled templates."""
    app = Flask(__name__, static_folder=None)
    shared = FileSystemLoader(TEMPLATES)
    app.jinja_loader = ChoiceLoader(
        [FileSystemLoader(TEMPLATES / navigation), shared, PrefixLoader({"shared": shared})]
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(
        list_path=addresses.list_path,
        record_path=addresses.record_path,
        slug=addresses.slug,
        count_in_address=lambda name: request.args.get(name, type=int),
        skin=LocalProxy(_skin),
        wrap=lambda: Markup('<div class="wrapper">') * _skin().wrapper_depth,
        unwrap=lambda: Markup("</div>") * _skin().wrapper_depth,
        today=f"{WEEKDAYS[TODAY.weekday()]}, {MONTHS[TODAY.month - 1]} {TODAY.day}, {TODAY.year}",
    )
    # Jinja would apply a filter that takes no context to a constant once, when it compiles the template.
    app.jinja_env.filters.update(
        caption=pass_context(lambda _, usual: _skin().caption(usual)),
        label=pass_context(lambda _, usual: _skin().label(usual)),
        in_order=lambda fields: _skin().order.fields(list(fields)),
    )
    for views in (shell, recipients, lookups):
        app.register_blueprint(views.pages)
    if navigation == "frames":
        app.register_blueprint(frames.pages)
    for views in (lists, forms, catalog, knowledge, reports, mail, desk):
        app.register_blueprint(views.pages, url_prefix="/ui")
    for views in (calendar, boards, crm, analytics, files, attachments, imports, ledger):
        app.register_blueprint(views.pages, url_prefix="/ui")
    app.add_url_rule("/static/<skin>.<any(css, js):kind>", "asset", asset)
    app.before_request(_admit)
    app.after_request(_add_headers)
    app.context_processor(lambda: {"portal": g.get("portal")})
    app.register_error_handler(Exception, _error_page)
    return app


def _skin() -> Skin:
    portal: Portal | None = g.get("portal")
    return portal.skin if portal else DEFAULT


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
    elif isinstance(error, Refused):
        status, title, message = 403, "Forbidden", str(error)
    elif isinstance(error, MalformedQuery):
        status, title, message = 400, "This filter cannot be read", str(error)
    else:
        logger.error("The portal failed on %s", request.path, exc_info=error)
        if g.get("portal"):
            g.portal.fault = error
        status, title, message = 500, "Something went wrong", "The portal could not show this page."
    return render_template("error.html", status=status, title=title, message=message), status
