"""SQL for the data dictionary. Names come from the dictionary; values are always bound."""

from functools import cache

from workarena_pp.portal.query import VALUELESS, Condition, Query
from workarena_pp.portal.schema import DELETED, Field, Kind, Table, Value
from workarena_pp.portal.tables import TABLES

COLUMN_TYPES = {
    Kind.REFERENCE: "INTEGER",
    Kind.BOOLEAN: "INTEGER",
    Kind.INTEGER: "INTEGER",
    Kind.MONEY: "REAL",
}
TESTS = {
    "is": "{0} = ? COLLATE NOCASE",
    "is not": "{0} IS NOT ? COLLATE NOCASE",
    "contains": "instr(lower({0}), lower(?)) > 0",
    "does not contain": "instr(lower(ifnull({0}, '')), lower(?)) = 0",
    "starts with": "instr(lower({0}), lower(?)) = 1",
    "is empty": "{0} IS NULL",
    "is not empty": "{0} IS NOT NULL",
    "is on": "substr({0}, 1, 10) = ?",
    "is before": "substr({0}, 1, 10) < ?",
    "is after": "substr({0}, 1, 10) > ?",
    "is more than": "{0} > ?",
    "is less than": "{0} < ?",
}
SEARCHED_KINDS = (Kind.TEXT, Kind.LONG_TEXT, Kind.CHOICE, Kind.REFERENCE)


def create_table(table: Table) -> str:
    columns = ", ".join(f'"{each.name}" {COLUMN_TYPES.get(each.kind, "TEXT")}' for each in table.fields)
    return (
        f'CREATE TABLE "{table.name}" (id INTEGER PRIMARY KEY, {columns}); {create_index(table, table.key)}'
    )


def create_index(table: Table, field: Field) -> str:
    collation = "" if field.target else " COLLATE NOCASE"
    return f'CREATE INDEX "{table.name}.{field.name}" ON "{table.name}" ("{field.name}"{collation});'


def shown(field: Field) -> str:
    """The field of row `t` as people see it: a reference is its target's name."""
    column = f't."{field.name}"'
    if field.kind is not Kind.REFERENCE:
        return column
    target = TABLES[field.target]
    name = f'(SELECT "{target.key.name}" FROM "{target.name}" WHERE id = {column})'
    return f"(CASE WHEN {column} IS NOT NULL THEN ifnull({name}, '{DELETED}') END)"


@cache
def whole(table: str) -> str:
    """The columns of row `t` as people see it, with its id last."""
    return ", ".join([*map(shown, TABLES[table].fields), "t.id"])


@cache
def by_id(table: str) -> str:
    return f'SELECT {whole(table)} FROM "{table}" t WHERE t.id = ?'


def source(table: Table, query: Query) -> tuple[str, list[Value]]:
    """The FROM and WHERE clauses, and their parameters."""
    parameters = [each.operand(table) for each in query.conditions if each.operator not in VALUELESS]
    tests = [_test(table[each.field], each) for each in query.conditions]
    clause = (" OR " if query.match == "any" else " AND ").join(tests) or "1"
    if query.search:
        searched = [table[name] for name in table.columns if table[name].kind in SEARCHED_KINDS]
        rough = (_may_contain(each, query.search) for each in searched)
        exact = (TESTS["contains"].format(shown(each)) for each in searched)
        clause = f"({clause}) AND ({' OR '.join(rough)}) AND ({' OR '.join(exact)})"
        parameters += [query.search] * 2 * len(searched)
    return f'FROM "{table.name}" t WHERE ({clause})', parameters


def _test(field: Field, condition: Condition) -> str:
    if field.target and condition.operator == "is" and "deleted" not in condition.value.lower():
        # This looks the name up once, and not for every row.
        target = TABLES[field.target]
        return f't."{field.name}" IN (SELECT id FROM "{target.name}" WHERE "{target.key.name}" = ? COLLATE NOCASE)'
    return TESTS[condition.operator].format(shown(field))


def _may_contain(field: Field, text: str) -> str:
    """Rules most rows out at a fraction of the cost of "contains". A wildcard in the text only lets more through."""
    like = "LIKE '%' || substr(?, 1, 50) || '%'"
    if field.target and text.lower() not in DELETED:
        target = TABLES[field.target]
        return f't."{field.name}" IN (SELECT id FROM "{target.name}" WHERE "{target.key.name}" {like})'
    return f"{shown(field)} {like}"


def order(table: Table, query: Query) -> str:
    keys = [
        f"{shown(table[key.field])} COLLATE NOCASE {'DESC' if key.direction == 'descending' else 'ASC'}"
        for key in query.sort
    ]
    # The plus has a search sort its few rows, and not visit every row in the index's order.
    plus = "+" * bool(query.search)
    return "ORDER BY " + ", ".join([*keys, f'{plus}t."{table.key.name}" COLLATE NOCASE', "t.id"])
