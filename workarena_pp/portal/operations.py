"""What a user may do in the portal. Views and tools both go through here, so that one set of rules binds them.

Mail, plots, imports and the ledger have operations of their own, in `office/`, `files/` and `ledger/`.
"""

from collections.abc import Mapping, Sequence, Sized

from workarena_pp.portal import activity, catalog, desk_rules
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.library import Article
from workarena_pp.portal.menu import Module
from workarena_pp.portal.query import MalformedQuery, Query
from workarena_pp.portal.schema import Field, Kind, Record, Table
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import InvalidRecord

MAX_BULK_EDIT = 50


class Refused(ValueError):
    """The portal does not allow an operation. The message is for the person who tried it."""


def check_creatable(table: Table) -> None:
    if not table.creatable:
        raise Refused(f"{table.plural} cannot be created from a form.")


def check_writable(portal: Portal, table: Table) -> None:
    if reason := desk_rules.role_refusal(portal, table):
        raise Refused(reason)


def check_any_given(values: Mapping[str, object]) -> None:
    if not values:
        raise Refused("Give at least one field to change.")


def check_bulk_size(records: Sized) -> None:
    if not 0 < len(records) <= MAX_BULK_EDIT:
        raise Refused(f"A bulk edit takes 1 to {MAX_BULK_EDIT} records.")


def create(portal: Portal, table: Table, values: Mapping[str, object]) -> Record:
    check_creatable(table)
    for name in values:
        _check_usable(portal, table.name, table[name], is_editable=table[name].editable)
    _check_desk_rules(portal, table, None, values)
    return portal.store.insert(table.name, values, by=portal.user_name)


def update(portal: Portal, record: Record, values: Mapping[str, object]) -> Record:
    table = record.table
    for field in (table[name] for name in values):
        _check_usable(portal, table.name, field, is_editable=field.editable or bool(field.action))
    _check_desk_rules(portal, table, record, values)
    if table.name == "approval" and values.get("state", record["state"]) != record["state"]:
        values = {**values, "decided": None if values["state"] == "Requested" else TODAY}
    return portal.store.update(table.name, record.id, values, by=portal.user_name)


def update_all(portal: Portal, records: Sequence[Record], values: Mapping[str, object]) -> list[Record]:
    """Gives all of the records these values, or none of them."""
    check_bulk_size(records)
    with portal.store.rehearsal(keep=True):
        return [update(portal, record, values) for record in records]


def add_note(portal: Portal, record: Record, kind: str, text: str) -> None:
    if kind not in activity.NOTE_KINDS:
        raise Refused(f"An entry is a {' or a '.join(activity.NOTE_KINDS)}.")
    activity.add_entry(portal, record, kind, text, author=portal.user_name)


def delete(portal: Portal, table: Table, records: Sequence[Record]) -> None:
    """Deletes all of the records, or none."""
    if not table.deletable:
        raise Refused(f"{table.plural} cannot be deleted.")
    if table.name == "user" and {portal.session.account, portal.session.user} & {each.id for each in records}:
        raise Refused("You cannot delete the account that you are using. Nothing was deleted.")
    for record in records:
        _check_desk_rules(portal, table, record, {})
    for record in records:
        portal.store.delete(table.name, record.id)


def order_fields(portal: Portal, item: Record) -> list[Field]:
    """What the item's order form shows: its options, then the delivery."""
    fields = [*(option.field for option in catalog.options_of(item.name)), *catalog.DELIVERY_FIELDS]
    return [field for field in fields if portal.mark(item.name, field.name) != "absent"]


def order(portal: Portal, item: Record, values: Mapping[str, object]) -> Record:
    """Orders the item. The keys of `values` are the names of its `order_fields`."""
    fields = {field.name: field for field in order_fields(portal, item)}
    for name in values:
        _check_usable(portal, item.name, fields[name], is_editable=True)
    delivery = {name: value for name, value in values.items() if fields[name] in catalog.DELIVERY_FIELDS}
    return catalog.place_order(portal, item.name, delivery, values)


def columns(portal: Portal, table: Table) -> list[Field]:
    names = portal.session.columns.get(table.name, table.columns)
    return [table[name] for name in names if portal.mark(table.name, name) != "absent"]


def choosable_columns(table: Table) -> list[Field]:
    """The fields that can be columns: all but the long texts that the list does not usually show."""
    return [each for each in table.fields if each.kind is not Kind.LONG_TEXT or each.name in table.columns]


def chosen_columns(table: Table, names: Sequence[str]) -> list[Field]:
    """These columns in the table's order, after the one that names a record."""
    offered = choosable_columns(table)
    if refused := set(names) - {each.name for each in offered}:
        raise Refused(f"The {table.plural} list cannot show {min(refused)[:50]!r} as a column.")
    return [each for each in offered if each is table.key or each.name in names]


def count_rows(portal: Portal, table: Table, query: Query) -> int:
    for terms, barred in ((query.conditions, "not filterable"), (query.sort, "not sortable")):
        for term in terms:
            mark = portal.mark(table.name, term.field)
            if mark == "absent":
                raise MalformedQuery(f'{table.plural} have no field "{term.field}".')
            if mark == barred:
                raise MalformedQuery(f"{table[term.field].label} is {barred}.")
    return portal.store.count(table.name, query)


def show_list(portal: Portal, table: Table, query: Query) -> int:
    """Leaves the list under `query`, which is what a filter or a sort is graded on, and counts its rows."""
    total = count_rows(portal, table, query)
    portal.session.lists[table.name] = query
    portal.session.searches.pop(table.name, None)
    return total


def open_module(portal: Portal, module: Module) -> None:
    portal.session.module = module.slug


def open_article(portal: Portal, number: str) -> Article | None:
    if article := portal.library.articles.get(number):
        portal.session.articles_opened.add(number)
    return article


def impersonate(portal: Portal, name: str | None) -> None:
    """Acts as the named user from now on. None ends an impersonation."""
    if portal.site.has_desk and desk_rules.ADMIN_ROLE not in desk_rules.roles_of(portal):
        raise Refused(f'Impersonation takes the role "{desk_rules.ADMIN_ROLE}", which you do not have.')
    found = [portal.session.account] if name is None else portal.store.named("user", " ".join(name.split()))
    if len(found) != 1:
        raise Refused(f'{"More than one" if found else "No"} user is named "{name}".')
    portal.session.user = found[0]


def _check_usable(portal: Portal, scope: str, field: Field, *, is_editable: bool) -> None:
    mark = portal.mark(scope, field.name)
    if mark in ("absent", "locked", "withdrawn"):
        raise Refused(f"{field.label} is {mark}.")
    if not is_editable:
        raise Refused(f"{field.label} cannot be set{' on a new record' if field.action else ''}.")


def _check_desk_rules(
    portal: Portal, table: Table, before: Record | None, values: Mapping[str, object]
) -> None:
    if not portal.site.has_desk:
        return
    if reason := desk_rules.refusal(portal, table, before, values):
        raise Refused(reason)
    if errors := desk_rules.state_errors(table, before, values):
        raise InvalidRecord(errors)
