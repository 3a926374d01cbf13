"""Works a ticket in a running episode, and learns its replies and its news from the activity stream."""

from dataclasses import replace

from . import entries
from .interpreter import Lesson, Ticket
from .pages import Rec, Unclear, one
from .writing import Hands

QUESTIONS = {"date": "A date", "money": "An amount of money", "integer": "A quantity"}


class Play:
    def __init__(self, batch, portal, number, *, is_served, in_place):
        self.batch, self.book, self.pages = batch, batch.book, batch.pages
        self.rec, self.is_served, self.in_place = Rec("desk_ticket", number), is_served, in_place
        self.hands, self.lesson = Hands(portal, batch.pages), Lesson()
        self.requester = self.pages.row(self.rec)["requested_by"]

    def work(self):
        """Does all but close the ticket. Returns what it has learned, and the Resolution."""
        ticket = self.ticket()
        for given in (each for each in ticket.givens if each.fact not in ticket.facts):
            self._learn(facts={**self.lesson.facts, given.fact: self._find(given) or self._ask(given)})
        before, earlier = self.lesson, self.hands.entries(self.rec)
        resolution = (first := self.ticket()).follow()
        self.hands.carry_out(first.state.log)
        for entry in self.hands.entries(self.rec) if self.book.lead else ():
            if not self._heed(entry, first) and entry not in earlier and entry.kind != "Field change":
                raise Unclear(f"There is no telling what has come in: {entry.text}")
        if replace(self.lesson, errands=(), is_taken=False) != before:
            self.book.must_say("News on a ticket", "as if the new value had been there from the start")
            resolution = (second := self.ticket()).follow()
            self.hands.rework(first.state, second.state, in_place=self.in_place)
        for rec, values in self.lesson.errands:
            self.hands.update(rec, values)
        return self.lesson, resolution

    def ticket(self):
        ticket = Ticket(self.batch, self.rec.name, lesson=self.lesson)
        ticket.is_served = self.is_served
        return ticket

    def _learn(self, **what):
        self.lesson = replace(self.lesson, **what)

    def _find(self, given):
        self.book.must_say("Asking the requester", "for an entry by the requester")
        address = self.pages.row(Rec("user", self.requester))["email"]
        mails = self.pages.where("email", folder="Inbox", correspondent=address)
        texts = [each["body"] for each in mails if self.rec.name in f"{each['subject']} {each['body']}"]
        texts += [each.text for each in self.hands.entries(self.rec) if each.author == self.requester]
        values = {entries.stated(text, given.noun, given.of_type.kind) for text in texts} - {None}
        return one(values, f"value that the requester gives for {given.noun}") if values else None

    def _ask(self, given):
        question = QUESTIONS[given.of_type.kind.value]
        self.book.must_say("Asking the requester", f'"{question}"')
        self.hands.update(self.rec, {"state": "Waiting", "waiting_for": question})
        self._learn(question=question)
        if (value := self._find(given)) is None:
            raise Unclear(f"The requester's reply does not give {given.noun}.")
        return value

    def _heed(self, entry, ticket):
        """Whether the entry is of a kind that the article knows, be it one that counts or not."""
        text, lesson = entry.text, self.lesson
        if entry.author == self.book.lead:
            self._learn(errands=(*lesson.errands, entries.errand(text, self.pages)))
        elif entries.may_take_over(text):
            self.book.must_say("News on a ticket", "If the ticket is now assigned to them")
            self._learn(is_taken=self.hands.shown(self.rec, "assigned_to").name == entry.author)
        elif cell := entries.looked_into(text, self.pages):
            self.book.must_say("News on a ticket", "If a field has changed")
            if (now := self.hands.shown(*cell)) != ticket.shown(*cell):
                self._learn(cells={**lesson.cells, cell: self.hands.record(cell[0])[cell[1]]})
            elif cell in ticket.state.cells:
                raise Unclear(f"There is no telling who has set {cell} to {now}.")
        elif entry.author == self.requester:
            return self._heed_requester(text, ticket)
        else:
            return entries.is_change_of_mind(text, [each.noun for each in ticket.givens])
        return True

    def _heed_requester(self, text, ticket):
        if entries.is_withdrawal(text):
            self.book.must_say("News on a ticket", 'close it with the Resolution "Withdrawn"')
            self._learn(is_withdrawn=True)
        for given in (each for each in ticket.givens if each.of_type.kind.value in QUESTIONS):
            if (value := entries.stated(text, given.noun, given.of_type.kind)) is not None:
                self._learn(facts={**self.lesson.facts, given.fact: value})
        return entries.is_change_of_mind(text, [each.noun for each in ticket.givens])
