"""Reads and writes records, on top of the start of the shift."""

from typing import NamedTuple

from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.tables import TABLES

from .pages import Rec, Unclear, in_field
from .texts import correction


class Save(NamedTuple):
    rec: Rec
    values: dict | None
    """None for a deletion."""
    follow_ups: dict
    """By the name of each rule that the save sets off, what is to be set after it."""


class State:
    """What has been written, on top of the start."""

    def __init__(self):
        self.cells, self.created, self.deleted, self.log = {}, {}, set(), []
        self.prescribed = set()
        """The cells that a step has set."""

    def follow_up(self, rule, values):
        self.log[-1].follow_ups[rule] = values


class Recording:
    def shown(self, rec, name):
        if rec is None:
            raise Unclear(f"Step {self.step} of {self.article} needs the {name} of nothing.")
        if (rec, name) in self.state.cells:
            return self.state.cells[rec, name]
        if rec in self.state.created:
            return self.state.created[rec].get(
                name, in_field(rec.table, name, TABLES[rec.table][name].initial)
            )
        return in_field(rec.table, name, self.pages.row(rec)[name])

    def field(self, rec, name):
        """The true value."""
        shown = self.shown(rec, name)
        keeper = self.book.lagging.get((rec.table, name))
        if not keeper or rec in self.state.created:
            return shown
        said = [
            correction(rec.table, name, e.text) for e in self.pages.entries(rec) if e.department == keeper
        ]
        said = [(in_field(rec.table, name, value), starts) for value, starts in filter(None, said)]
        in_effect = [value for value, starts in said if starts <= TODAY]
        if not in_effect:
            return shown
        true = in_effect[-1]
        if (rec, name) in self.state.cells:
            return self.either("an entry outranks what an earlier step has set", shown, true)
        return true

    def all(self, table):
        found = [*self.pages.rows(table), *(rec for rec in self.state.created if rec.table == table)]
        return [rec for rec in found if rec not in self.state.deleted]

    def write(self, rec, values):
        # The form empties a choice, such as Substate, when the one that it depends on changes.
        changed = [name for name, value in values.items() if value != self.shown(rec, name)]
        emptied = {field.name: None for field in TABLES[rec.table].fields if field.depends_on in changed}
        values = {name: in_field(rec.table, name, value) for name, value in (emptied | values).items()}
        self.state.cells |= {(rec, name): value for name, value in values.items()}
        self.state.prescribed |= {(rec, name) for name in values}
        self.state.log.append(Save(rec, values, {}))
        self.after_update(rec, changed)

    def remove(self, rec):
        self.state.deleted.add(rec)
        self.state.log.append(Save(rec, None, {}))

    def add(self, table, **values):
        rec = Rec(table, f"the new {table}#{len(self.state.created)}")
        self.state.created[rec] = {name: in_field(table, name, value) for name, value in values.items()}
        self.state.log.append(Save(rec, dict(self.state.created[rec]), {}))
        self.after_creation(rec)
        return rec
