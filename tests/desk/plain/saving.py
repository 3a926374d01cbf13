"""The rules that run on a save, as their article words them."""

import re

from workarena_pp.portal.tables import TABLES

from .pages import Unclear, in_field, one

HOLD = (
    r"When (?P<occasion>.+), the rule (?:sets its .+ to .+|clears its .+)\. Give that field the value that it "
    r'would have had without the rule, and set the State to "(?P<state>.+)"\.'
)
NEW_GROUP = (
    r'When the Assignment group of an existing (.+) is changed, and the record has someone in "Assigned to", '
    r"the rule clears that field\. Assign the record to the Lead of its new group\. Where the procedure itself "
    r'sets "Assigned to" on that record, its value holds instead\.'
)


class Saving:
    def after_creation(self, rec):
        for name, words in self.book.save_rules.items():
            found = re.fullmatch(HOLD, words)
            if not (found or re.fullmatch(NEW_GROUP, words)):
                raise Unclear(f"There is no telling what the rule {name} does: {words}")
            if found and self._is_occasion(found["occasion"], rec):
                label = re.search(r'the rule \w+ its "?(.+?)"?(?: to "|\. )', words)[1]
                field = one((each.name for each in TABLES[rec.table].fields if each.label == label), label)
                values = {field: self.shown(rec, field), "state": found["state"]}
                self.state.created[rec] |= values
                self.state.follow_up(name, values)

    def after_update(self, rec, changed):
        for name, words in self.book.save_rules.items():
            found = re.fullmatch(NEW_GROUP, words)
            is_moved = found and rec.table in re.split(", | or ", found[1]) and "assignment_group" in changed
            if is_moved and (assignee := self.shown(rec, "assigned_to")):
                if (rec, "assigned_to") not in self.state.prescribed:
                    assignee = self.field(self.shown(rec, "assignment_group"), "lead")
                self.state.cells[rec, "assigned_to"] = assignee
                self.state.follow_up(name, {"assigned_to": assignee})

    def _is_occasion(self, words, rec):
        if found := re.fullmatch(
            r"a catalog order .+ Quantity times the item's Price is more than (.+)", words
        ):
            is_order = rec.table == "request"
            price = is_order and self.field(self.shown(rec, "item"), "price")
            return is_order and self.shown(rec, "quantity") * price > _dollars(found[1])
        if found := re.fullmatch("an expense line is created with an Amount of more than (.+)", words):
            return rec.table == "expense" and self.shown(rec, "amount") > _dollars(found[1])
        if found := re.fullmatch('an incident is created with the Urgency "(.+)" or "(.+)"', words):
            return rec.table == "incident" and self.shown(rec, "urgency") in found.groups()
        raise Unclear(f"There is no telling when this happens: {words}")


def _dollars(text):
    return in_field("expense", "amount", text)
