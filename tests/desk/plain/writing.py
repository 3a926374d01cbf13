"""Carries out what has been worked out in a running episode, by the operations that an agent has."""

import re

from workarena_pp.portal import activity, operations
from workarena_pp.portal.ledger import journal
from workarena_pp.portal.ledger.postings import transfer
from workarena_pp.portal.office import mail
from workarena_pp.portal.tables import TABLES

from .pages import Rec, Unclear, in_field

FREE_TEXT = "As the procedure has it"


class Hands:
    """One ticket's writes."""

    def __init__(self, portal, pages):
        self.portal, self.pages = portal, pages
        self.made = {}
        """The id of each new record."""

    def record(self, rec):
        return self.portal.store.get(rec.table, self.made.get(rec) or self.pages.row(rec)["id"])

    def shown(self, rec, name):
        return in_field(rec.table, name, self.record(rec)[name])

    def entries(self, rec):
        """Oldest first."""
        return activity.stream(self.portal, self.record(rec))[::-1]

    def carry_out(self, saves):
        for save in saves:
            is_new = "#" in save.rec.name and save.rec not in self.made
            if save.values is None:
                self._delete(save.rec)
                continue
            earlier = [] if is_new else self._rules_run(save.rec)
            (self._create if is_new else self.update)(save.rec, save.values)
            if (run := self._rules_run(save.rec)[len(earlier) :]) != list(save.follow_ups):
                raise Unclear(f"By the article, {list(save.follow_ups)} run on {save.rec}, and not {run}.")
            for values in save.follow_ups.values():
                self.update(save.rec, values)

    def update(self, rec, values):
        values = {name: self._real(value) for name, value in values.items()}
        if any(value != self.shown(rec, name) for name, value in values.items()):
            operations.update(self.portal, self.record(rec), self._typed(values))

    def rework(self, done, wanted, *, in_place):
        """Gets from one state to the other. A wrong record is edited `in_place`, or else made anew."""
        if lost := done.deleted - wanted.deleted:
            raise Unclear(f"The deletion of {lost} cannot be taken back.")
        ids, spare, self.made = self.made, dict(done.created), {}
        for fits in (_is_same, _can_become)[: 1 + in_place]:
            for rec, row in wanted.created.items():
                olds = [old for old in spare if old.table == rec.table and fits(rec.table, spare[old], row)]
                if olds and rec not in self.made:
                    self.made[rec], emptied = ids[olds[0]], spare.pop(olds[0])
                    self.update(rec, {name: _initial(rec.table, name) for name in emptied.keys() - row})
        for rec, row in wanted.created.items():
            if rec not in self.made:
                self._create(rec, row)
            self.update(rec, {name: row[name] for name in row if _is_editable(rec.table, name)})
        rows = {}
        for rec, name in (*done.cells, *wanted.cells):
            old = in_field(rec.table, name, self.pages.row(rec)[name])
            rows.setdefault(rec, {})[name] = wanted.cells.get((rec, name), old)
        # The second round puts back what a rule has cleared in the first.
        for rec, values in [*rows.items()] * 2:
            if rec not in done.deleted:
                self.update(rec, values)
        for rec in wanted.deleted - done.deleted:
            self._delete(rec)
        for rec in spare:
            self._take_back(self.portal.store.get(rec.table, ids[rec]))

    def _rules_run(self, rec):
        notes = (re.fullmatch(r'The rule "(.+)" has run.*', each.text) for each in self.entries(rec))
        return [each[1] for each in notes if each]

    def _real(self, value):
        return Rec(value.table, self.record(value).name) if value in self.made else value

    def _typed(self, values):
        return {
            name: self._real(each).name if isinstance(each, Rec) else each for name, each in values.items()
        }

    def _create(self, rec, values):
        portal, table, values = self.portal, TABLES[rec.table], self._typed(values)
        if rec.table == "email":
            (made,) = mail.send(portal, values["correspondent"], values["subject"], FREE_TEXT)
        elif rec.table == "journal_entry":
            lines = transfer(values["amount"], debit=values["debited"], credit=values["credited"])
            heading = {"date": values["date"], "memo": values["memo"], "payee": FREE_TEXT}
            made = journal.post(portal, heading, lines)
        elif rec.table == "request":
            form = {name: values[name] for name in values.keys() - {"item", "options", "state"}}
            made = operations.order(portal, portal.store.get_named("catalog_item", values["item"]), form)
        else:
            texts = [each.name for each in table.fields if each.starred and each.kind.value == "text"]
            made = operations.create(portal, table, dict.fromkeys(texts, FREE_TEXT) | values)
        self.made[rec] = made.id

    def _delete(self, rec):
        operations.delete(self.portal, TABLES[rec.table], [self.record(rec)])

    def _take_back(self, record):
        match record.table.name:
            case "email":
                raise Unclear(f'The mail "{record["subject"]}" cannot be taken back.')
            case "request":
                operations.update(self.portal, record, {"state": "Canceled"})
            case "journal_entry":
                journal.set_state(self.portal, record, "Void")
            case _:
                operations.delete(self.portal, record.table, [record])


def _initial(table, name):
    return in_field(table, name, TABLES[table][name].initial)


def _is_editable(table, name):
    return table not in ("email", "journal_entry") and TABLES[table][name].editable


def _is_same(table, old, new):
    return old == new


def _can_become(table, old, new):
    return all(old.get(name) == new.get(name) or _is_editable(table, name) for name in {*old, *new})
