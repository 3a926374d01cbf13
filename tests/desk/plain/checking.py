"""The parts that can stop a ticket, and the sharing out of what is scarce."""

import re
from itertools import combinations

from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.runbooks.parts.checking import RETRACTIONS

from .numbering import kind_of
from .pages import Rec, one
from .texts import FAILED


class Stop(Exception):
    pass


class Checking:
    def require(self, passes, part):
        if not (passes and self.Passable(part)):
            raise Stop(re.search(r'stop: "([^"]+)"', part.words)[1])

    def Passable(self, part):
        return (f"step {self.step}", FAILED) not in self.rulings(self.article)

    def speaks_for(self, someone, principal, day):
        self.book.defining("Approvals and deputies")
        return someone == principal.name or self.pages.is_deputy(someone, principal.name, day)

    def MayAsk(self, part):
        self.require(self.speaks_for(self.Requester(part).name, self.given(part.who), TODAY), part)

    def NeedsApproval(self, part):
        approver = self.given(part.approver)

        def is_valid(row):
            entries = self.pages.entries(Rec("approval", row["number"]))
            taken_back = any(each.author == row["approver"] and each.text in RETRACTIONS for each in entries)
            return self.speaks_for(row["approver"], approver, row["decided"]) and not taken_back

        approvals = self.pages.where("approval", approval_for=self.rec.name, state="Approved")
        self.require(any(map(is_valid, approvals)), part)

    def NotYetDone(self, part):
        self.require(not self.of(part.records), part)

    def Eligible(self, part):
        self.require(self.of(part.condition), part)

    def Allocate(self, part):
        self.require(self.is_served, part)

    def bid(self):
        """The pool that the ticket draws on, what is in it, the aim, and the ticket's claim and merit."""
        for part in (each for each in self.actions if kind_of(each) == "Allocate"):
            self.step, pool = self.numbers[part], self.of(part.pool)
            aim, merit = (part.merit.words, self.given(part.merit)) if part.merit else ("", 1)
            return pool, self.field(pool, part.name), aim, self.given(part.claim), merit
        return None


def best_sets(bids):
    """Every set of tickets that fits the pool and does best by the aim."""
    available = one({bid[1] for bid in bids.values()}, "balance")
    one({bid[2] for bid in bids.values()}, "aim among the competing tickets")
    sets = [each for size in range(len(bids) + 1) for each in combinations(bids, size)]
    merits = {
        each: sum(bids[number][4] for number in each)
        for each in sets
        if sum(bids[number][3] for number in each) <= available
    }
    return [each for each, merit in merits.items() if merit == max(merits.values())]
