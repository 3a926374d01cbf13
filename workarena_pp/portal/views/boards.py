"""Project boards: tasks as cards in a column for each stage."""

from flask import abort, render_template, request
from werkzeug import Response

from workarena_pp.portal import operations
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import where
from workarena_pp.portal.tables.office import PROJECT_TASK, STAGES
from workarena_pp.portal.views.common import current, go_to, record_at
from workarena_pp.portal.views.office import office_pages, search

pages = office_pages("boards")
CARDS_PER_PAGE = 40


@pages.get("/boards")
def show() -> str:
    # The office suite keeps its order, on which recorded actions rest.
    finished = where(stage="Done") if current().site.has_desk else None
    results = search("project_task", CARDS_PER_PAGE, last=finished)
    return render_template("boards.html", results=results, stages=STAGES, this_day=str(TODAY))


@pages.post("/boards")
def move() -> Response:
    id, _, stage = request.form.get("move", "").partition(":")
    portal, task = current(), record_at(PROJECT_TASK, id)
    if stage not in STAGES:
        abort(400, f'There is no stage "{stage}".')
    operations.update(portal, task, {"stage": stage})
    return go_to(f"boards?{request.query_string.decode(errors='replace')}")
