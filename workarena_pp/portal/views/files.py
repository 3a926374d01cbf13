"""The Files page, previews, exporting a list, and taking an upload."""

from flask import abort, render_template, request
from werkzeug import Response

from workarena_pp.common.spreadsheets import UnreadableFile, decode, read_rows
from workarena_pp.portal import looks
from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.files.cabinet import ROWS_TO_A_PAGE, TOO_LARGE, File, file_of, plain_name, save_file
from workarena_pp.portal.files.exports import export_list
from workarena_pp.portal.schema import InvalidValue, Record
from workarena_pp.portal.tables.files import FILE, MAX_FILE_BYTES, SIZE_LIMIT
from workarena_pp.portal.views.common import (
    current,
    go_to,
    paging,
    query_in_address,
    record_at,
    table_named,
)
from workarena_pp.portal.views.office import office_pages

pages = office_pages("files", needs_files=True)
pages.add_app_template_global(lambda: (MAX_FILE_BYTES, SIZE_LIMIT), "upload_limit")
LINES_TO_A_PAGE = 200
MOST_COLUMNS = 40


@pages.get("/list/file")
def index() -> str:
    records = current().store.select(FILE.name)
    return render_template("files.html", files=[(record, file_of(record)) for record in records])


@pages.get("/record/file/<id>")
def show(id: str) -> str:
    record = record_at(FILE, id)
    return preview("file.html", file_of(record), record=record)


@pages.post("/export/<table_name>")
def export(table_name: str) -> Response:
    portal, table = current(), table_named(table_name)
    query = query_in_address(table)
    try:
        file = export_list(portal, table, query)
    except InvalidValue as invalid:
        abort(400, str(invalid))
    terms = f" {'or' if query.match == 'any' else 'and'} ".join(
        each.describe(table) for each in query.conditions
    )
    narrowed = "; ".join(filter(None, [terms, query.search and f'search for "{query.search}"']))
    return saved(file, f"Export of {table.plural}: {narrowed or 'all rows'}")


def saved(file: File, source: str) -> Response:
    """Puts the file among the Files, and shows it there."""
    if not current().site.has_files:
        abort(404, "This portal has no Files to save it to.")
    try:
        return go_to(f"{record_path(save_file(current(), file, source))}?saved")
    except UnreadableFile as refusal:
        abort(413, str(refusal))


def preview(template: str, file: File, *, attached_to: Record | None = None, **context: object) -> str:
    """One page of the file: a table if it is a sheet, else its lines."""
    rows, lines, problem = [], [], ""
    try:
        if file.name.lower().endswith((".csv", ".tsv")):
            rows = read_rows(file.content)
        else:
            lines = decode(file.content).splitlines()
    except UnreadableFile as unreadable:
        problem = str(unreadable)
    body, size = (rows[1:], ROWS_TO_A_PAGE) if rows else (lines, LINES_TO_A_PAGE)
    page, last_page = paging(len(body), size)
    offset = (page - 1) * size
    if attached_to:
        current().shows(looks.at_attachment(attached_to, file.name).page(offset, size, len(body)))
    return render_template(
        template,
        file=file,
        problem=problem,
        header=rows[0] if rows else None,
        width=min(MOST_COLUMNS, max((len(row.cells) for row in rows), default=0)),
        body=body[offset : offset + size],
        total=len(body),
        offset=offset,
        page=page,
        last_page=last_page,
        **context,
    )


def uploaded(field: str) -> File | None:
    """The file chosen in this input, if any. Raises `UnreadableFile` for one that is empty or too large."""
    # The page's script sends this in place of a large file, which the server would cut off without a page.
    if f"{field}-too-large" in request.form:
        raise UnreadableFile(TOO_LARGE)
    upload = request.files.get(field)
    if not (upload and upload.filename):
        return None
    content = upload.read(MAX_FILE_BYTES + 1)
    if not 0 < len(content) <= MAX_FILE_BYTES:
        raise UnreadableFile(TOO_LARGE if content else "The file is empty.")
    return File(plain_name(upload.filename), content)
