"""The pages that only a skin with frames has: its banner, its menu, and impersonation without a dialog."""

from flask import Blueprint, abort, render_template, request

from workarena_pp.portal.views.common import current

pages = Blueprint("frames", __name__)


@pages.get("/frame/banner")
def banner() -> str:
    return render_template("banner.html")


@pages.get("/frame/menu")
def modules() -> str:
    applications = current().menu
    application = request.args.get("of", next(iter(applications)))
    if application not in applications:
        abort(404, f'There is no application "{application}".')
    return render_template("modules.html", application=application, groups=applications[application])


@pages.get("/ui/impersonate")
def impersonate() -> str:
    if current().site.has_desk:
        abort(404)
    return render_template("impersonate.html")
