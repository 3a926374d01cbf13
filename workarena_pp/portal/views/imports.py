"""Importing users: choosing a sheet, its result, and correcting a rejected row."""

from dataclasses import replace

from flask import abort, render_template, request
from werkzeug import Response

from workarena_pp.common.spreadsheets import UnreadableFile
from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.files import importer
from workarena_pp.portal.files.cells import DATE_ORDERS
from workarena_pp.portal.files.importer import SheetRow
from workarena_pp.portal.schema import Kind
from workarena_pp.portal.tables.files import IMPORT, IMPORT_ROW
from workarena_pp.portal.tables.organization import USER
from workarena_pp.portal.views.common import (
    Page,
    current,
    go_to,
    paging,
    record_at,
)
from workarena_pp.portal.views.files import uploaded
from workarena_pp.portal.views.forms import posted
from workarena_pp.portal.views.office import office_pages

pages = office_pages("imports", needs_files=True)
PAGE_SIZE = 50


@pages.route("/import", methods=["GET", "POST"])
def start() -> Page | Response:
    portal, problem = current(), ""
    order = next((each for each in DATE_ORDERS if each == request.form.get("order")), None)
    if request.method == "POST":
        try:
            if file := uploaded("sheet"):
                return go_to(record_path(importer.import_users(portal, file, order)))
            problem = "Choose a file."
        except UnreadableFile as unreadable:
            problem = str(unreadable)
    html = render_template(
        "import_start.html",
        problem=problem,
        order=order,
        orders=DATE_ORDERS,
        importer=importer,
        batches=[(each, importer.rows_of(portal.store, each)) for each in portal.store.select(IMPORT.name)],
    )
    return html, 422 if problem else 200


@pages.get("/record/import/<id>")
def result(id: str) -> str:
    batch = record_at(IMPORT, id)
    rows = sorted(importer.rows_of(current().store, batch), key=lambda row: not row.causes)
    page, last_page = paging(len(rows), PAGE_SIZE)
    shown = rows[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    return render_template(
        "import_result.html",
        batch=batch,
        fields=[USER[name] for name in rows[0].cells],
        rejected=[row for row in shown if row.causes],
        imported=[row for row in shown if not row.causes],
        total=len(rows),
        waiting=sum(bool(row.causes) for row in rows),
        page=page,
        last_page=last_page,
    )


@pages.route("/record/import_row/<id>", methods=["GET", "POST"])
def correct(id: str) -> Page | Response:
    portal, record = current(), record_at(IMPORT_ROW, id)
    batch = portal.store.get_named(IMPORT.name, record["import"]) or abort(404)
    row = SheetRow.of(record)
    # A checkbox could show neither an empty cell nor a wrong one.
    fields = [
        replace(USER[name], kind=Kind.TEXT) if USER[name].kind is Kind.BOOLEAN else USER[name]
        for name in row.cells
    ]
    is_retry = request.method == "POST"
    if is_retry:
        row = importer.correct_row(portal, row, posted(fields))
    if not row.causes:
        return go_to(record_path(batch))
    html = render_template("import_row.html", batch=batch, row=row, fields=fields, is_retry=is_retry)
    return html, 422 if is_retry else 200
