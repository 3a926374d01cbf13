"""The desk suite's own pages: home, activity streams, attachments, global search, bulk edit and columns."""

from dataclasses import replace
from itertools import groupby

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from workarena_pp.portal import activity, desk_rules, global_search, looks, operations, related
from workarena_pp.portal.addresses import list_path, record_path
from workarena_pp.portal.files.cabinet import File
from workarena_pp.portal.menu import BY_PATH
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Field, Kind
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.portal.tables.desk import ACTIVITY
from workarena_pp.portal.views import links
from workarena_pp.portal.views.common import (
    Page,
    current,
    go_to,
    paging,
    query_in_address,
    record_at,
    records_at,
    table_named,
)
from workarena_pp.portal.views.files import preview
from workarena_pp.portal.views.forms import last_listed

pages = Blueprint("desk", __name__)
for helper in (
    links.linked_text,
    links.linked_value,
    links.links_in,
    related.lists_of_record,
    related.lists_of_article,
    activity.attachments,
    desk_rules.missing_role,
    desk_rules.roles_of,
    operations.choosable_columns,
):
    pages.add_app_template_global(helper)

QUEUE = BY_PATH["Service desk > My queue"]
HOME_TILES = {
    "Tickets in my queue": QUEUE,
    "Approvals for me": BY_PATH["Approvals > For me"],
    "New incidents": BY_PATH["Incidents > By state > New"],
    "Open requests": BY_PATH["Requests > By state > Open"],
}
KIND = replace(ACTIVITY["kind"], choices=activity.NOTE_KINDS, mandatory=True, default="Work note")


@pages.before_request
def admit() -> None:
    if not current().site.has_desk:
        abort(404)


def home() -> str:
    portal = current()
    store, user = portal.store, portal.user_name
    return render_template(
        "desk/home.html",
        tiles=[
            (label, each, store.count(each.table, each.query_for(user))) for label, each in HOME_TILES.items()
        ],
        queue=QUEUE,
        tickets=store.select(QUEUE.table, QUEUE.query_for(user), portal.skin.rows_per_page),
    )


@pages.route("/activity/<table_name>/<id>", methods=["GET", "POST"])
def stream(table_name: str, id: str) -> Page | Response:
    portal, record, errors = current(), record_at(table_named(table_name), id), {}
    typed = {"kind": request.form.get("kind", str(KIND.default)), "text": request.form.get("text", "")}
    if request.method == "POST":
        try:
            operations.add_note(portal, record, typed["kind"], typed["text"])
            return go_to(f"activity/{record.table.name}/{record.id}?posted")
        except InvalidRecord as invalid:
            errors = invalid.errors
    entries, size = activity.stream(portal, record), activity.ENTRIES_PER_PAGE
    page, last_page = paging(len(entries), size)
    portal.shows(looks.at_activity(record).page((page - 1) * size, size, len(entries)))
    html = render_template(
        "desk/activity.html",
        table=record.table,
        record=record,
        fields=[ACTIVITY["text"], KIND],
        values=typed,
        errors=errors,
        entries=entries[(page - 1) * size : page * size],
        total=len(entries),
        page=page,
        last_page=last_page,
        last_listed=lambda: last_listed(record.table),
    )
    return html, 422 if errors else 200


@pages.get("/attachment/<table_name>/<id>")
def attachment(table_name: str, id: str) -> str:
    record, name = record_at(table_named(table_name), id), request.args.get("name", "")
    files = activity.attachments(current(), record)
    if name not in files:
        abort(404, f'{record.name} has no attachment "{name[:50]}".')
    file = File(name, (files[name] or "").encode())
    return preview("desk/attachment.html", file, attached_to=record, viewed=record)


@pages.get("/search")
def search() -> str | Response:
    portal, text = current(), " ".join(request.args.get("q", "").split())[:200]
    records, article = global_search.records_named(portal, text), portal.library.articles.get(text.upper())
    if len(records) + bool(article) == 1:
        return go_to(f"knowledge/{article.number}" if article else record_path(records[0]))
    return render_template(
        "desk/search.html",
        text=text,
        named=[list(group) for _, group in groupby(records, lambda each: each.table.name)],
        query=Query(search=text),
        lists=global_search.search_lists(portal, text),
        articles=global_search.search_articles(portal, text),
    )


@pages.route("/edit/<table_name>", methods=["GET", "POST"])
def edit_selected(table_name: str) -> Page | Response:
    portal, table, errors = current(), table_named(table_name), {}
    operations.check_writable(portal, table)
    records = records_at(table, request.args.getlist("id"))
    operations.check_bulk_size(records)
    fields = [_optional(each) for each in table.fields if portal.can_edit(table, each) and not each.unique]
    emptiable = {each.label: each.name for each in fields if not table[each.name].mandatory}
    emptied = Field("emptied", "Field to empty", Kind.CHOICE, tuple(emptiable))
    typed = {each.name: request.form.get(each.name, "") for each in (*fields, emptied)}
    if request.method == "POST":
        values = {each.name: typed[each.name] for each in fields if typed[each.name].strip()}
        if typed[emptied.name] in emptiable:
            values[emptiable[typed[emptied.name]]] = ""
        try:
            operations.check_any_given(values)
            operations.update_all(portal, records, values)
            return go_to(list_path(table.name, portal.session.lists.get(table.name), updated=len(records)))
        except InvalidRecord as invalid:
            errors = invalid.errors
        except operations.Refused as refusal:
            errors = {"": str(refusal)}
    html = render_template(
        "desk/bulk_edit.html",
        table=table,
        records=records,
        fields=[*fields, emptied],
        values=typed,
        errors=errors,
    )
    return html, 422 if errors else 200


def _optional(field: Field) -> Field:
    """The field as a control that can be left blank, which a checkbox cannot."""
    if field.kind is Kind.BOOLEAN:
        field = replace(field, kind=Kind.CHOICE, choices=("Yes", "No"))
    return replace(field, mandatory=False, depends_on="")


@pages.post("/columns/<table_name>")
def choose_columns(table_name: str) -> Response:
    session, table = current().session, table_named(table_name)
    query = query_in_address(table)
    if "usual" in request.form:
        session.columns.pop(table.name, None)
    else:
        chosen = operations.chosen_columns(table, request.form.getlist("column"))
        session.columns[table.name] = [each.name for each in chosen]
    return go_to(list_path(table.name, query))
