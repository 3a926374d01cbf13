"""What a user may do in the portal. Views and tools both go through here, so that one set of rules binds them.

Mail, plots, imports and the ledger have operations of their own, in `office/`, `files/` and `ledger/`.
"""

from collections.abc import Mapping, Sequence

from workarena_pp.portal import catalog
from workarena_pp.portal.library import Article
from workarena_pp.portal.menu import Module
from workarena_pp.portal.query import MalformedQuery, Query
from workarena_pp.portal.schema import Field, Record, Table
from workarena_pp.portal.state import Portal


class Refused(ValueError):
    """The portal does not allow it. Worded for the person who tried."""


def check_creatable(table: Table) -> None:
    if not table.creatable:
        raise Refused(f"{table.plural} cannot be created from a form.")


def create(portal: Portal, table: Table, values: Mapping[str, object]) -> Record:
    check_creatable(table)
    for name in values:
        _check_usable(portal, table.name, table[name], is_editable=table[name].editable)
    return portal.store.insert(table.name, values, by=portal.user_name)


def update(portal: Portal, record: Record, values: Mapping[str, object]) -> Record:
    table = record.table
    for field in (table[name] for name in values):
        _check_usable(portal, table.name, field, is_editable=field.editable or bool(field.action))
    return portal.store.update(table.name, record.id, values, by=portal.user_name)


def delete(portal: Portal, table: Table, records: Sequence[Record]) -> None:
    """Deletes all of the records, or none."""
    if not table.deletable:
        raise Refused(f"{table.plural} cannot be deleted.")
    if table.name == "user" and {portal.session.account, portal.session.user} & {each.id for each in records}:
        raise Refused("You cannot delete the account that you are using. Nothing was deleted.")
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
    return [table[name] for name in table.columns if portal.mark(table.name, name) != "absent"]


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
