"""Steps in the ledger. Entries are judged by what they do to the accounts, day by day."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import partial

from workarena_pp.portal.ledger import journal
from workarena_pp.portal.ledger.postings import Posting, decode, dollars, net
from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables.ledger import ENTRY
from workarena_pp.steps.intents import Act, Intent
from workarena_pp.steps.mistakes import Do
from workarena_pp.steps.reading import Read
from workarena_pp.steps.step import EXISTENCE, Check, Difference, NamedSteps, Outcome, Step, perform


@dataclass(frozen=True, eq=False)
class ReadRegister(Read):
    """An account's register shows these entries."""

    account: str
    entries: Sequence[Record]

    def wording(self, style: int = 0) -> str:
        return f"Read the register of {self.account}."

    def intents(self) -> list[Intent]:
        # The chart of accounts gives the rest of the name.
        return [Act(self, [[self.account.rpartition(":")[2]]])]


@dataclass(frozen=True, eq=False)
class PostEntry(Step):
    """The new entries of this day add up to these postings. No two such steps share a day.

    So lines may be split or in any order, and a mistake may be voided, reversed or reclassified.
    """

    day: date
    postings: Sequence[Posting]
    payee: str
    """The payee that the oracle enters. Any text is right."""

    def wording(self, style: int = 0) -> str:
        return f"Post the entry for {self.payee} on {self.day}"

    def in_full(self) -> str:
        return f"{self.wording()}: {_in_words(net(self.postings))}."

    def perform(self, portal: Portal) -> None:
        journal.post(portal, {"date": self.day, "payee": self.payee}, self.postings)

    def checks(self, outcome: Outcome) -> list[Check]:
        moved, wanted = _effect(_new_entries(outcome)[str(self.day)]), net(self.postings)
        if not moved:
            return [Check(self.wording(), False, "Nothing new is posted on that day.")]
        detail = f"That day's new entries {_in_words(moved)}. They should {_in_words(wanted)}."
        # The amount may be split over several entries.
        is_part = all(each in wanted and 0 < amount / wanted[each] <= 1 for each, amount in moved.items())
        parts = tuple((ENTRY.name, each.id, EXISTENCE) for each in _new_entries(outcome)[str(self.day)])
        return [Check(self.wording(), moved == wanted, detail, "wrong_value", underway=parts * is_part)]

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        for day, entries in _new_entries(outcome).items():
            moved = _effect(entries)
            if not moved or (day == str(self.day) and moved == net(self.postings)):
                for entry in entries:
                    yield from ((ENTRY.name, entry.id, name) for name in (EXISTENCE, *ENTRY.by_name))

    def intents(self) -> list[Intent]:
        lines = (each for account, amount in self.postings for each in (account, f"{abs(amount):.2f}"))
        return [Act(self, [[fact] for fact in (str(self.day), self.payee, *lines)])]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        yield "a day early", replace(self, day=self.day - timedelta(days=1))
        yield "sides swapped", self.undo()
        more = [
            each._replace(amount=each.amount + Decimal("0.01").copy_sign(each.amount))
            for each in self.postings
        ]
        yield "a cent more", replace(self, postings=more)
        yield "twice", Do(partial(perform, [self, self]))
        names = journal.account_names(store)
        for at, posting in enumerate(self.postings):
            neighbor = posting._replace(account=names[names.index(posting.account) - 1])
            postings = [*self.postings[:at], neighbor, *self.postings[at + 1 :]]
            yield f"account of line {at + 1}", replace(self, postings=postings)

    def undo(self) -> Step:
        return replace(self, postings=[Posting(account, -amount) for account, amount in self.postings])


def _new_entries(outcome: Outcome) -> dict[str, list[Record]]:
    by_day = defaultdict(list)
    for change in outcome.changes.values():
        if change.before is None and change.record.table is ENTRY:
            by_day[change.record["date"]].append(change.record)
    return by_day


def _effect(entries: Sequence[Record]) -> dict[str, Decimal]:
    return net(posting for entry in entries for posting in decode(entry["postings"]))


def _in_words(moved: Mapping[str, Decimal]) -> str:
    return " and ".join(
        f"{'debit' if amount > 0 else 'credit'} {account} {dollars(abs(amount))}"
        for account, amount in moved.items()
    )
