"""The service desk's tools: lists, records and forms of any table, the menu, the catalog and impersonation.

Each shows what its page does, and no more.
"""

import difflib
from typing import Annotated, Any

import pydantic

from workarena_pp.portal import charts, looks, operations
from workarena_pp.portal.query import OPERATORS, Condition, Query, SortKey
from workarena_pp.portal.schema import Field, Table
from workarena_pp.portal.site import Site
from workarena_pp.portal.skins import DEFAULT
from workarena_pp.portal.state import Portal
from workarena_pp.portal.tables.inventory import CATALOG_ITEM, REPORT
from workarena_pp.tools.paging import page_parameter, paged
from workarena_pp.tools.records import (
    RECORD,
    VALUES,
    Typed,
    cells_of,
    field_given,
    record_given,
    subject_given,
    table_given,
    table_parameter,
    values_given,
    whole_record,
)
from workarena_pp.tools.tool import (
    STRICT,
    Arguments,
    InvalidCall,
    Tool,
    as_listed,
    one_of,
    optional,
    required,
)

ROWS_PER_PAGE = DEFAULT.rows_per_page
_SHOWN_ON = {
    "mail": "email",
    "calendar": "event",
    "agenda": "event",
    "boards": "project_task",
    "pipeline": "customer",
    "accounts": "customer",
    "traffic": "visit",
}
"""The table behind each office page, which has no call of its own."""


_ascending_if_null = pydantic.BeforeValidator(lambda given: given or "ascending")
_Direction: Any = Annotated[one_of(("ascending", "descending")), _ascending_if_null]
_OPERATORS = list(dict.fromkeys(each for operators in OPERATORS.values() for each in operators))
_FIELD = required("A field's name or label.")
_Condition = pydantic.create_model(
    "Condition", __config__=STRICT, field=_FIELD, operator=(one_of(_OPERATORS), ...), value=(Typed, "")
)
_SortKey = pydantic.create_model(
    "SortKey", __config__=STRICT, field=_FIELD, direction=(_Direction, "ascending")
)


_COLUMNS = {
    "columns": optional("The fields to show in place of the usual ones, other than long texts.", list[str])
}


def tools(site: Site) -> list[Tool]:
    table = table_parameter(site)
    record = table | RECORD
    item = {"item": required("The catalog item's name.")}
    return [
        Tool(
            "menu_open",
            "Opens a module of the application menu, and returns its list, form or dashboard.",
            {"module": required('Such as "Incidents > All".'), "page": page_parameter(ROWS_PER_PAGE)},
            _open_module,
        ),
        Tool(
            "list_show",
            "Returns a table's list. The list then stays filtered and sorted like this until it is shown again.",
            table
            | {
                "search": optional("Text that one of the list's columns must contain."),
                "conditions": optional("The filter.", list[_Condition]),  # type: ignore[valid-type]
                "match": optional(
                    "How many of the conditions must hold; all if left out.", one_of(("all", "any"))
                ),
                "sort": optional("The sort keys, the main one first.", list[_SortKey]),  # type: ignore[valid-type]
                "page": page_parameter(ROWS_PER_PAGE),
            }
            | (_COLUMNS if site.has_desk else {}),
            _show_list,
        ),
        Tool(
            "table_describe",
            "Returns the fields that a table's form and list have, with their choices and any mark of being unusable.",
            table,
            lambda portal, given: _form(portal, table_given(portal, given)),
        ),
        Tool("record_get", "Returns every field of a record, or the chart of a report.", record, _get),
        Tool("record_create", "Creates a record and returns it.", table | VALUES, _create),
        Tool(
            "record_update",
            "Changes the given fields of a record. Leave the others out: an empty string clears one. "
            "An action is taken by setting the field that names it.",
            record | VALUES,
            _update,
        ),
        Tool("record_delete", "Deletes a record for good.", record, _delete),
        Tool(
            "catalog_get", "Returns the order form of an item in the table catalog_item.", item, _order_form
        ),
        Tool(
            "catalog_order",
            'Orders an item, and returns the request. To cancel one, update its state to "Canceled".',
            item | VALUES,
            _order,
        ),
        Tool(
            "user_impersonate",
            "Makes the session another user's.",
            {"user": optional("The full name. Leave it out to end the impersonation.")},
            _impersonate,
        ),
    ]


def _open_module(portal: Portal, given: Arguments) -> object:
    by_path = {module.path: module for module in portal.site.modules}
    path = as_listed(" > ".join(part.strip() for part in given["module"].split(">")), list(by_path))
    if path not in by_path:
        nearest = difflib.get_close_matches(path[:100], by_path, 5, cutoff=0)
        raise InvalidCall(f"There is no module {path[:100]!r}. The nearest are: {'; '.join(nearest)}.")
    module, shown = by_path[path], {}
    kind, _, name = module.page.partition("/")
    if module.table:
        shown = _list(portal, portal.site.tables[module.table], module.query_for(portal.user_name), given)
    elif kind == "new":
        shown = _form(portal, portal.site.tables[name])
    elif kind == "dashboard":
        shown = {"charts": [_chart(portal, each) for each in charts.on_dashboard(portal.store, name)]}
    elif table := _SHOWN_ON.get(kind.partition("?")[0]):
        shown = {"note": f"Its records are those of the table {table}."}
    operations.open_module(portal, module)
    return {"opened": path, **shown}


def _show_list(portal: Portal, given: Arguments) -> object:
    table = table_given(portal, given)
    fields, conditions = portal.fields(table), []
    for each in given.get("conditions", ()):
        field = field_given(fields, each.field)
        conditions.append(Condition(field.name, each.operator, as_listed(each.value, field.choices)))
    sort = tuple(
        SortKey(field_given(fields, each.field).name, each.direction) for each in given.get("sort", ())
    )
    query = Query(tuple(conditions), given.get("match", "all"), sort, given.get("search", ""))
    # Encoding and decoding holds the query to the same limits as a page's address.
    return _list(portal, table, Query.decode(table, query.encode()), given)


def _list(portal: Portal, table: Table, query: Query, given: Arguments) -> dict[str, Any]:
    columns = operations.columns(portal, table)
    if given.get("columns"):
        names = [field_given(table.fields, each).name for each in given["columns"]]
        columns = operations.chosen_columns(table, names)
    # A wrong page is refused before the list's filter changes.
    rows, position = paged(operations.count_rows(portal, table, query), ROWS_PER_PAGE, given)
    operations.show_list(portal, table, query)
    records = portal.store.select(table.name, query, ROWS_PER_PAGE, rows.start)
    shown = looks.at_columns(table, query, (each.name for each in columns))
    portal.shows(*(each.page(rows.start, ROWS_PER_PAGE, position["total"]) for each in shown))
    applied = {"applied": terms} if (terms := query.describe(table)) else {}
    return {
        "table": table.name,
        **applied,
        **position,
        "results": [cells_of(each, columns) for each in records],
    }


def _get(portal: Portal, given: Arguments) -> object:
    record = subject_given(portal, given)
    if record.table is REPORT:
        return _chart(portal, charts.chart_of(portal.store, record))
    portal.shows(looks.at_record(record))
    return whole_record(portal, record)


def _create(portal: Portal, given: Arguments) -> object:
    table = table_given(portal, given)
    return whole_record(
        portal, operations.create(portal, table, values_given(portal.fields(table), given["values"]))
    )


def _update(portal: Portal, given: Arguments) -> object:
    record = subject_given(portal, given)
    operations.check_any_given(given["values"])
    values = values_given(portal.fields(record.table), given["values"])
    return whole_record(portal, operations.update(portal, record, values))


def _delete(portal: Portal, given: Arguments) -> object:
    record = subject_given(portal, given)
    operations.delete(portal, record.table, [record])
    return {"deleted": record.name}


def _order_form(portal: Portal, given: Arguments) -> object:
    item = record_given(portal, CATALOG_ITEM, given["item"])
    fields = [_described(portal, item.name, field) for field in operations.order_fields(portal, item)]
    for field in (each for each in fields if each["name"] == "requested_for"):
        field["default"] = portal.user_name
    portal.shows(looks.at_form(item.name))
    about = cells_of(item, [CATALOG_ITEM[name] for name in ("name", "short_description", "price")])
    return about | {"fields": fields}


def _order(portal: Portal, given: Arguments) -> object:
    item = record_given(portal, CATALOG_ITEM, given["item"])
    values = values_given(operations.order_fields(portal, item), given["values"])
    return whole_record(portal, operations.order(portal, item, values))


def _impersonate(portal: Portal, given: Arguments) -> object:
    operations.impersonate(portal, given.get("user") or None)
    return {"acting_as": portal.user_name}


def _form(portal: Portal, table: Table) -> dict[str, Any]:
    portal.shows(looks.at_form(table.name))
    return {
        "table": table.name,
        "fields": [_described(portal, table.name, each) for each in portal.fields(table)],
    }


def _described(portal: Portal, scope: str, field: Field) -> dict[str, Any]:
    about = {
        "name": field.name,
        "label": field.label,
        "type": f"reference to {field.target}" if field.target else field.kind.value,
        "choices": dict(field.choices_by_parent) or field.choices,
        "depends_on": field.depends_on,
        "default": field.show(field.initial),
        "mandatory": field.starred,
        "read_only": not (field.editable or field.action),
        "action": field.action,
        "unusable": portal.mark(scope, field.name),
    }
    return {key: value for key, value in about.items() if value}


def _chart(portal: Portal, chart: charts.Chart) -> dict[str, Any]:
    portal.shows(looks.at_chart(chart.title))
    return {
        "title": chart.title,
        "caption": chart.caption,
        "points": [chart.describe(each) for each in chart.points],
    }
