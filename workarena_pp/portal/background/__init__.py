"""The company that every episode starts from: the same few thousand rows, built once per process."""

import dataclasses
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from itertools import chain, product

from workarena_pp.common.dice import Dice
from workarena_pp.portal.addresses import slug
from workarena_pp.portal.background import words
from workarena_pp.portal.background.office import office_contents
from workarena_pp.portal.background.rows import draw_row
from workarena_pp.portal.charts import DASHBOARDS
from workarena_pp.portal.schema import Table, Value, Values
from workarena_pp.portal.store import FIRST_ID, Row, Store
from workarena_pp.portal.tables import CORE_TABLES, OFFICE_TABLES, TABLES

ROW_COUNTS = {
    "problem": 300,
    "change": 450,
    "incident": 1200,
    "ticket": 60,
    "asset": 450,
    "hardware": 700,
    "request": 400,
    "stock": 60,
    "expense": 400,
}
USER_COUNT = 600


@dataclass(frozen=True)
class Company:
    store: Store
    names: dict[str, list[str]]
    """The names of each table's records."""
    staff: Mapping[str, Sequence[str]] = dataclasses.field(default_factory=dict)
    """In the desk suite, each department's active people, its head and managers first."""
    lock: threading.Lock = dataclasses.field(default_factory=threading.Lock)

    def copy(self) -> Store:
        with self.lock:
            return self.store.copy()

    def with_tables(self, tables: Mapping[str, Table], *, next_id: int = FIRST_ID + 1000) -> "Company":
        """A copy with these tables, empty. A task's rows take ids below `next_id`, in no telling order."""
        store = self.copy()
        store.add_tables(tables.values(), next_id=next_id)
        names = {name: list(self.names.get(name, ())) for name in (*self.names, *tables)}
        return Company(store, names, self.staff)


@cache
def company() -> Company:
    return build_company()


@cache
def office_company() -> Company:
    """The same company with its mail, meetings, projects, customers and web traffic."""
    dice = Dice("office")
    return filled(company().with_tables(OFFICE_TABLES, next_id=FIRST_ID), dice, office_contents(dice))


def build_company(scale: int = 1) -> Company:
    dice, empty = Dice("company"), Company(Store(), {}).with_tables(CORE_TABLES, next_id=FIRST_ID)
    return filled(empty, dice, _contents(dice, scale))


def filled(company: Company, dice: Dice, contents: Iterable[tuple[str, Sequence[Values]]]) -> Company:
    store, names = company.store, company.names
    ids = {table: dict(zip(each, sorted(store.ids(table)), strict=True)) for table, each in names.items()}

    def id_of(table: str, name: str) -> int:
        return ids[table][name]

    for name, givens in contents:
        table, id, rows = TABLES[name], FIRST_ID, []
        for given in givens:
            # Gaps leave room for a task's rows, whose numbers then say nothing about them.
            id += dice.between(2, 9)
            row = as_stored(table, id, draw_row(table, dice, names.__getitem__, given), id_of)
            key = str(row[table.key.name])
            if key not in ids[name]:
                ids[name][key] = id
                names[name].append(key)
                rows.append((id, row))
        store.load(name, rows)
    return company


def _contents(dice: Dice, scale: int) -> Iterator[tuple[str, Sequence[Values]]]:
    """Each table after those it refers to, with the values that are not left to chance."""
    departments = [
        {"name": name, "cost_center": dice.code("CC-####"), "description": f"{', '.join(titles)} and others"}
        for name, titles in words.JOB_TITLES.items()
    ]
    yield "department", departments
    locations = [
        {"name": name, "country": country, "region": region, "seats": dice.between(40, 200, 10)}
        for name, (country, region) in words.LOCATIONS.items()
    ]
    yield "location", locations
    people = dice.sample(product(words.FIRST_NAMES, words.LAST_NAMES), USER_COUNT * scale)
    yield "user", [{"first_name": first, "last_name": last} for first, last in people]
    groups = [
        {"name": name, "email": f"{slug(name)}@norvale.example", "description": f"The {name} queue"}
        for name in words.GROUPS
    ]
    yield "group", groups
    yield "vendor", [{"name": name} for name in words.VENDORS]
    yield "service", [{"name": name} for name in words.SERVICES]
    products = [
        {"name": name, "category": category, "short_description": description, "price": price}
        for category, items in words.CATALOG.items()
        for name, description, price in items
    ]
    yield "catalog_item", products
    for table, count in ROW_COUNTS.items():
        yield table, [{}] * (count * scale)
    names = ("title", "chart", "source", "group_by", "split_by")
    yield "report", [dict(zip(names, each, strict=True)) for each in chain(*DASHBOARDS.values())]


def as_stored(table: Table, id: int, values: Values, id_of: Callable[[str, str], int]) -> Row:
    """The values as a stored row, without the store's checks, which would triple the start-up time."""
    row: Row = {}
    for field in table.fields:
        value: Value | date = values.get(field.name, field.initial)
        if isinstance(value, date):
            value = value.isoformat(" ", "minutes") if isinstance(value, datetime) else value.isoformat()
        row[field.name] = (
            id_of(field.target, str(value)) if field.target and value else None if value == "" else value
        )
    if table.prefix:
        row["number"] = table.number(id)
    return row | {field.name: field.derive(row) for field in table.fields if field.derive}
