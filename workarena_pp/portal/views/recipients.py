"""Suggesting whom to write to at the desk, where recipients come from two tables."""

from flask import jsonify, request
from werkzeug import Response

from workarena_pp.portal.office.mail import completions
from workarena_pp.portal.tables.office import COLLEAGUE
from workarena_pp.portal.views.common import current
from workarena_pp.portal.views.lookups import MAX_MATCHES, MAX_SUGGESTIONS, matches_window
from workarena_pp.portal.views.office import office_pages

pages = office_pages("recipients")


@pages.get("/api/suggest/recipient")
def suggest() -> Response:
    return jsonify(completions(current(), request.args.get("q", ""), MAX_SUGGESTIONS))


@pages.get("/lookup/recipient")
def lookup() -> str:
    typed = request.args.get("q", "")
    return matches_window(COLLEAGUE, typed, completions(current(), typed, MAX_MATCHES + 1))
