"""The start of a batch as plain data: rows, activity, attachments and articles."""

import copy
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from workarena_pp.portal import activity
from workarena_pp.portal.tables import TABLES


class Unclear(Exception):
    """What the agent is shown does not settle what to do."""


class Rec(NamedTuple):
    table: str
    name: str

    def __repr__(self):
        return self.name


def one(found, what):
    found = list(found)
    if len(found) != 1:
        raise Unclear(f"There should be one {what}, and there are {len(found)}: {found}")
    return found[0]


def plain(kind, value, table=""):
    """A stored, printed or drawn value in the form that is reckoned with."""
    if kind.value == "boolean":
        return value not in (None, False, "No")
    if value is None:
        return None
    if table:
        return Rec(table, value[1] if isinstance(value, tuple) else str(value))
    text = str(value)
    match kind.value:
        case "money":
            return Decimal(text.replace("$", "").replace(",", ""))
        case "integer":
            return int(text)
        case "date":
            return date.fromisoformat(text[:10])
    return text


def in_field(table, name, value):
    field = TABLES[table][name]
    return plain(field.kind, value, field.target)


class Pages:
    def __init__(self, portal):
        self.portal, self.store = portal, portal.store
        self.articles = portal.library.articles
        self._tables, self._streams, self._found = {}, {}, {}
        self._annotated = {subject for (subject,) in self.store.cells("activity", ["subject"])}

    def rows(self, table):
        """Each row as stored, with its id, by its record."""
        if table not in self._tables:
            names = list(TABLES[table].by_name)
            found = self._tables[table] = {}
            for id, cells in zip(self.store.ids(table), self.store.cells(table, names), strict=True):
                found.setdefault(Rec(table, cells[0]), []).append(dict(zip(names, cells, strict=True), id=id))
        return self._tables[table]

    def with_cells(self, cells):
        """The pages as they would be, had these fields held these values from the start."""
        twin = copy.copy(self)
        twin._tables, twin._found = dict(self._tables), {}
        for (rec, name), value in cells.items():
            twin._tables[rec.table] = twin.rows(rec.table) | {rec: [twin.row(rec) | {name: value}]}
        return twin

    def row(self, rec):
        return one(self.rows(rec.table).get(rec, ()), f"{rec.table} named {rec}")

    def where(self, table, **values):
        if (key := (table, *values)) not in self._found:
            index = self._found[key] = {}
            for row in (row for namesakes in self.rows(table).values() for row in namesakes):
                index.setdefault(tuple(row[name] for name in values), []).append(row)
        return self._found[key].get(tuple(values.values()), [])

    def annotated(self, table):
        """The records with stored entries. The rest have only everyday talk."""
        ids = (int(each.split("/")[1]) for each in self._annotated if each.startswith(f"{table}/"))
        return [Rec(table, self.store.name_of(table, id)) for id in ids if self.where(table, id=id)]

    def entries(self, rec):
        """Oldest first."""
        if rec not in self._streams:
            record = self.store.get(rec.table, self.row(rec)["id"])
            self._streams[rec] = activity.stream(self.portal, record)[::-1]
        return self._streams[rec]

    def is_deputy(self, someone, principal, day):
        rows = self.where("delegation", delegate=someone, delegator=principal)
        return any(row["starts"] <= str(day)[:10] <= row["ends"] for row in rows)

    def attachment(self, rec, name):
        files = self.where("attachment", subject=f"{rec.table}/{self.row(rec)['id']}", name=name)
        return one((each["content"] for each in files), f"{name} on {rec}")
