"""Forms for new and existing records."""

from collections.abc import Iterable, Mapping
from functools import partial

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from workarena_pp.portal import operations
from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.query import EVERYTHING
from workarena_pp.portal.schema import Field, InvalidValue, Kind, Record, Table
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.portal.views.common import (
    Page,
    current,
    go_to,
    record_at,
    record_shown,
    table_named,
)

pages = Blueprint("forms", __name__)


def posted(fields: Iterable[Field]) -> dict[str, str]:
    """What was typed into these fields. A browser sends nothing for a cleared checkbox.

    The form of an existing record names the fields that were left alone, which may have changed since it loaded.
    """
    untouched = request.form.getlist("untouched")
    return {
        field.name: request.form.get(field.name, "No")
        for field in fields
        if field.name not in untouched and (field.name in request.form or field.kind is Kind.BOOLEAN)
    }


@pages.route("/new/<table_name>", methods=["GET", "POST"])
def new(table_name: str) -> Page | Response:
    table = table_named(table_name)
    operations.check_creatable(table)
    operations.check_writable(current(), table)
    if request.method == "POST":
        return _save(table, None, _typed(table))
    if not table.chooser:
        return _form(table, None)
    chosen = request.args.get(table.chooser, "")
    if chosen not in table[table.chooser].choices:
        return render_template("chooser.html", table=table, field=table[table.chooser]), 200
    return _form(table, None, {table.chooser: chosen})


@pages.route("/record/<table_name>/<id>", methods=["GET", "POST"])
def edit(table_name: str, id: str) -> Page | Response:
    table = table_named(table_name)
    if request.method == "GET":
        return _form(table, record_shown(table, id))
    record = record_at(table, id)
    if table.name == "approval" and "decision" in request.form:
        return _save(table, record, _typed(table) | {"state": request.form["decision"]})
    if "action" not in request.form:
        return _save(table, record, _typed(table))
    fields = [each for each in current().fields(table) if each.action and each.name == request.form["action"]]
    if not fields:
        abort(400, f"{table.plural} have no such action.")
    return _save(table, record, posted(fields))


def _typed(table: Table) -> dict[str, str]:
    return posted(field for field in table.fields if current().can_edit(table, field))


def _save(table: Table, record: Record | None, typed: Mapping[str, str]) -> Page | Response:
    portal = current()
    try:
        saved = (
            operations.update(portal, record, typed) if record else operations.create(portal, table, typed)
        )
    except InvalidRecord as invalid:
        return _form(table, record, typed, invalid.errors)
    except operations.Refused as refusal:
        if not portal.site.has_desk:
            raise
        return _form(table, record, typed, {"": str(refusal)})
    return go_to(f"{record_path(saved)}?{'saved' if record else 'created'}")


def _form(
    table: Table,
    record: Record | None,
    typed: Mapping[str, str] | None = None,
    errors: Mapping[str, str] | None = None,
) -> Page:
    fields = current().fields(table)
    stored = {each.name: each.show(record[each.name] if record else each.initial) for each in fields}
    errors = errors or {}
    tabs = [tab for tab in table.tabs if any(each.tab == tab for each in fields)]
    tabs_with_errors = [each.tab for each in fields if each.name in errors and each.tab]
    html = render_template(
        "form.html",
        table=table,
        record=record,
        fields=fields,
        stored=stored,
        values=stored | dict(typed or {}),
        errors=errors,
        edited=list({**(typed or {}), **errors}),
        tabs=current().skin.order.tabs(tabs),
        open_tab=(tabs_with_errors or tabs)[0],
        last_listed=partial(last_listed, table),
    )
    return html, 422 if errors else 200


def last_listed(table: Table) -> list[Record]:
    """The start of the list as it was last filtered, for a skin that keeps it beside the form."""
    portal = current()
    query = portal.session.lists.get(table.name, EVERYTHING)
    try:
        return portal.store.select(table.name, query, portal.skin.rows_per_page)
    except InvalidValue:  # The filter names a record that has been deleted since.
        return []
