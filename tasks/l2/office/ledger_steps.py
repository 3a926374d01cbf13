"""Steps in the ledger. Entries are judged by what they do to the accounts, day by day."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from workarena_pp.portal.ledger import journal
from workarena_pp.portal.ledger.postings import Posting, decode, dollars, net
from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.tables.ledger import ENTRY
from workarena_pp.scenario import EXISTENCE, Check, Difference, Outcome, Step
from workarena_pp.tasks.l1.steps.reading import Read


@dataclass(frozen=True, eq=False)
class ReadRegister(Read):
    """An account's register shows these entries."""

    account: str
    entries: Sequence[Record]

    def wording(self, style: int = 0) -> str:
        return f"Read the register of {self.account}."


@dataclass(frozen=True, eq=False)
class PostEntry(Step):
    """The new entries of this day add up to these postings. No two such steps share a day.

    So lines may be split or in any order, and a mistake may be voided, reversed or reclassified.
    """

    day: date
    postings: Sequence[Posting]
    payee: str
    """What the oracle enters. Any text is right."""

    def wording(self, style: int = 0) -> str:
        return f"Post the entry for {self.payee} on {self.day}"

    def perform(self, portal: Portal) -> None:
        journal.post(portal, {"date": self.day, "payee": self.payee}, self.postings)

    def checks(self, outcome: Outcome) -> list[Check]:
        moved, wanted = _effect(_new_entries(outcome)[str(self.day)]), net(self.postings)
        if not moved:
            return [Check(self.wording(), False, "Nothing new is posted on that day.")]
        detail = f"That day's new entries {_in_words(moved)}. They should {_in_words(wanted)}."
        return [Check(self.wording(), moved == wanted, "" if moved == wanted else detail, "wrong_value")]

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        for day, entries in _new_entries(outcome).items():
            moved = _effect(entries)
            if not moved or (day == str(self.day) and moved == net(self.postings)):
                for entry in entries:
                    yield from ((ENTRY.name, entry.id, name) for name in (EXISTENCE, *ENTRY.by_name))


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
