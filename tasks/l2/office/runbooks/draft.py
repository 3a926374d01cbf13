"""What one edition of a routine is drawn with."""

from collections.abc import Sequence

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background.office_words import COLLEAGUES, EVERYONE
from workarena_pp.portal.tables.office import BOARDS
from workarena_pp.tasks.l2.office.runbooks.acting import AddTask, Meet, Tell
from workarena_pp.tasks.l2.office.runbooks.finding import InPeriod, Known, LeastBusy, Listing
from workarena_pp.tasks.l2.office.runbooks.traffic import Changed, Traffic
from workarena_pp.tasks.l2.office.runbooks.work import PERSON, Role
from workarena_pp.tasks.l2.office.thresholds import plausible
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.handbook import Handbook
from workarena_pp.tasks.runbooks.parameters import Name, Today
from workarena_pp.tasks.runbooks.part import COUNT, TEXT, Action, Condition, Value
from workarena_pp.tasks.runbooks.parts.combining import If, Let
from workarena_pp.tasks.runbooks.parts.computing import Count, DaysAfter
from workarena_pp.tasks.runbooks.parts.conditions import Compare

Block = Sequence[Action]
TRAFFIC_DAYS = range(9, 31)


class OfficeDraft(Draft):
    """Draws a routine's parts. The deputy and the pool are in the colleague's team, and the contact is not."""

    def __init__(self, dice: Dice, team: str) -> None:
        super().__init__(dice, Handbook())
        self.team = COLLEAGUES[team]
        deputy, *pool = dice.sample(self.team, 4)
        outsiders = [name for name in EVERYONE if name not in self.team]
        self.contact = Role(dice.pick(outsiders), PERSON, "the contact", outsiders)
        self.deputy = Role(deputy, PERSON, "the deputy", self.team)
        self.pool = Role(", ".join(pool), TEXT, "the people in the pool", ())
        self.board = self.value(BOARDS, TEXT, "the board")
        self.minutes = self.value((30, 60, 90), COUNT, "the length")

    def in_days(self, options: range = range(3, 22)) -> DaysAfter:
        return DaysAfter(self._days(options), Today())

    def meet(self, person: Value, title: str) -> Meet:
        return Meet(person, title, self.minutes)

    def task(self, assignee: Value, name: str) -> AddTask:
        return AddTask(assignee, name, self.board, self.in_days())

    def least_busy(self, board: Value | None = None) -> Let:
        return Let(Name("the least busy person", PERSON), LeastBusy(self.pool, self.team, board))

    def found(self, listing: Listing) -> Known:
        records = InPeriod(listing, self._days(listing.periods))
        return Known(listing.noun, records.type, records)

    def if_many(self, records: Known, then: Block, otherwise: Block = ()) -> Block:
        return _branch(records, Compare(Count(records), self._limit(), or_equal=True), then, otherwise)

    def if_few(self, records: Known, then: Block, otherwise: Block = ()) -> Block:
        return _branch(records, Compare(Count(records), self._limit(), is_above=False), then, otherwise)

    def if_traffic(self, metric: str, then: Block, otherwise: Block = (), *, is_above: bool = True) -> Block:
        days = self.dice.pick(TRAFFIC_DAYS)
        total = Known("the recent total", COUNT, Traffic(metric, self._days(days)))
        level = self.value(plausible(self.dice, metric, days), COUNT, "the level")
        return _branch(total, Compare(total, level, is_above), then, otherwise)

    def if_changed(self, metric: str, then: Block, otherwise: Block = (), *, falling: bool = False) -> Block:
        traffic = Traffic(metric, self._days(TRAFFIC_DAYS))
        percent = self.value(range(5, 26, 5), COUNT, "the percentage")
        total = Known("the recent total", COUNT, traffic)
        return _branch(total, Changed(traffic, percent, falling), then, otherwise)

    def _days(self, given: int | Sequence[int]) -> Value:
        return self.value(given, COUNT, "the number of days")

    def _limit(self) -> Value:
        return self.value(range(2, 5), COUNT, "the limit")


def _branch(fact: Known, condition: Condition, then: Block, otherwise: Block) -> Block:
    """Finds the fact, branches on it, and reports it either way, so that neither branch is won without it."""
    return [Let(fact, fact.value), If(condition, then, otherwise), Tell(fact)]
