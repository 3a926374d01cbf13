"""The parts that change the portal."""

import re
from datetime import datetime, time, timedelta

from workarena_pp.portal.catalog import options_text
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.tables import TABLES

from .pages import Unclear, one


class Acting:
    def Update(self, part):
        self.write(self.given(part.record), self.each_of(part.values))

    def Link(self, part):
        self.write(self.given(part.record), {part.name: self.given(part.target)})

    def Approve(self, part):
        self.write(self.given(part.record), {"state": re.search(r'\(State "(.+)"\)$', part.words)[1]})

    Reject = Cancel = Approve

    def Delete(self, part):
        self.remove(self.given(part.record))

    def Create(self, part):
        self.made[part] = self.add(part.table, **self.each_of(part.values))

    def Order(self, part):
        item, values = self.given(part.item), self.each_of(part.values)
        self.add(
            "request", item=item, order_reference=self.rec.name, options=options_text(item.name, {}), **values
        )

    def Mail(self, part):
        address = self.field(self.given(part.to), "email")
        self.add("email", correspondent=address, subject=f"{self.given(part.subject)} {self.rec.name}")

    def Book(self, part):
        day, minutes = self.day(part.day), self.given(part.minutes)
        meetings = [
            (begins := datetime.fromisoformat(self.shown(rec, "start")), begins + timedelta(minutes=length))
            for rec in self.all("event")
            for length in [self.shown(rec, "minutes")]
        ]
        for start in (datetime.combine(day, time(9)) + timedelta(minutes=30 * at) for at in range(18)):
            end = start + timedelta(minutes=minutes)
            if end <= datetime.combine(day, time(18)) and not any(a < end and start < b for a, b in meetings):
                break
        else:
            raise Unclear(f"{day} has no free slot.")
        title, guest = f"{self.given(part.heading)} {self.rec.name}", self.given(part.participant)
        self.add("event", title=title, participant=guest, start=f"{start:%Y-%m-%d %H:%M}", minutes=minutes)

    def Post(self, part):
        amount, debit, credit = self.given(part.amount), self.given(part.debit), self.given(part.credit)
        if amount <= 0:
            raise Unclear(f"Step {self.step} of {self.article} posts {amount}.")
        self.add(
            "journal_entry", date=TODAY, memo=self.rec.name, debited=debit, credited=credit, amount=amount
        )

    def Report(self, part):
        label = re.match(r"on the ticket, set (.+?) to ", part.words)[1]
        name = one((field.name for field in TABLES["desk_ticket"].fields if field.label == label), label)
        self.write(self.rec, {name: self.given(part.value)})
