"""The steps of a desk shift that other suites don't have."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import ClassVar

from workarena_pp.portal.entries import Entry
from workarena_pp.portal.ledger import journal
from workarena_pp.portal.ledger.postings import transfer
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Field, Record, Table
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables.ledger import ENTRY
from workarena_pp.steps.intents import Act, Intent, ShowList
from workarena_pp.steps.mistakes import edit
from workarena_pp.steps.reading import Read
from workarena_pp.steps.records import Create, Creation, Update
from workarena_pp.steps.step import Check, Difference, NamedSteps, Outcome, Step
from workarena_pp.steps.values import Constrained, Dictated, reference


@dataclass(frozen=True, eq=False)
class Browse(Read):
    """Every page of the list under `query` is read. It shows just these records."""

    table: Table
    query: Query
    records: Sequence[Record]
    columns: Sequence[str] = ()
    """The columns that are needed, which the list may have to be made to show."""

    def wording(self, style: int = 0) -> str:
        return f"Look through the {self.table.plural} list."

    def intents(self) -> list[Intent]:
        return [Act(self, list(ShowList(self.table, self.query, self.records).facts))]


@dataclass(frozen=True, eq=False)
class ReadActivity(Read):
    """Every page of the record's activity stream is read. It shows these entries among others."""

    record: Record
    entries: Sequence[Entry] = ()
    pages: int = 1

    def wording(self, style: int = 0) -> str:
        return f"Read the activity of {self.record.name}."

    def intents(self) -> list[Intent]:
        return [Act(self, [[self.record.name]])]


@dataclass(frozen=True, eq=False)
class ReadAttachment(Read):
    record: Record
    name: str
    text: str

    def wording(self, style: int = 0) -> str:
        return f"Read {self.name}, which is attached to {self.record.name}."

    def intents(self) -> list[Intent]:
        return [Act(self, [[self.record.name], [self.name]])]


@dataclass(frozen=True, eq=False)
class ReadHandbook(Read):
    number: str
    """The article's number, such as HB-120."""

    def wording(self, style: int = 0) -> str:
        return f"Read article {self.number}."

    def intents(self) -> list[Intent]:
        return [Act(self, [[self.number]])]


@dataclass(frozen=True, eq=False)
class AddRecord(Create):
    """A new record whose free texts may be worded at will."""

    def entries(self) -> list[tuple[Field, object]]:
        return [(each, wanted) for each, wanted in super().entries() if reference(wanted) is not None]


@dataclass(frozen=True, eq=False)
class SendMail(Create):
    """A new message with a dictated subject and any body. Make one with `send_mail`."""

    @property
    def requirement(self) -> str:
        return f"Write to {self.values['correspondent']}"

    @property
    def envelope(self) -> tuple[str, str]:
        return self.text("correspondent"), self.text("subject")

    def text(self, field: str) -> str:
        return str(reference(self.values[field]))

    def intents(self) -> list[Intent]:
        return [Act(self, [[self.text("correspondent")]])]


def send_mail(address: str, subject: str, body: str) -> SendMail:
    return SendMail(
        "email", {"correspondent": address, "subject": Dictated(subject), "body": Constrained(body)}
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class PostTransfer(Creation):
    """One new journal entry that moves an amount between two accounts."""

    day: date
    debit: str
    credit: str
    amount: Decimal
    memo: str
    payee: str
    """The payee that the oracle enters. Any text is right."""

    @property
    def schema(self) -> Table:
        return ENTRY

    @property
    def expected(self) -> dict[str, object]:
        moved = {"debited": self.debit, "credited": self.credit, "amount": f"{self.amount:.2f}"}
        return {"date": self.day, "memo": Dictated(self.memo), **moved, "postings": Constrained(None)}

    @property
    def requirement(self) -> str:
        return f"Post the entry for {self.memo}"

    def entries(self) -> list[tuple[Field, object]]:
        return [(ENTRY[name], wanted) for name, wanted in self.expected.items()]

    def wording(self, style: int = 0) -> str:
        return f"Post a journal entry with:{self.details()}"

    def perform(self, portal: Portal) -> None:
        heading = {"date": self.day, "payee": self.payee, "memo": self.memo}
        journal.post(portal, heading, transfer(self.amount, debit=self.debit, credit=self.credit))

    def intents(self) -> list[Intent]:
        return [Act(self, [[self.debit], [self.credit], [self.memo]])]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        yield "sides swapped", replace(self, debit=self.credit, credit=self.debit)
        yield "a cent more", replace(self, amount=self.amount + Decimal("0.01"))
        yield "another memo", replace(self, memo="Adjustment")
        yield "another day", replace(self, day=self.day.replace(day=self.day.day % 28 + 1))


@dataclass(frozen=True, eq=False)
class ResolveTicket(Update):
    """Closes a ticket of the queue. Its close notes are free, and so is taking it up first."""

    why: str = field(default="Nothing is left to do for this ticket, so I close it.", kw_only=True)

    def checks(self, outcome: Outcome) -> list[Check]:
        (check,) = super().checks(outcome)
        # Every ticket ends closed, so closing one earns nothing by itself.
        rest = Update(self.record, {name: each for name, each in self.values.items() if name != "state"})
        share = min([check.share, *(each.share for each in rest.checks(outcome) if not each.passed)])
        return [replace(check, share=share, underway=(*check.underway, (*self.record.table_and_id, "state")))]

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        yield from super().accounts_for(outcome)
        yield from ((*self.record.table_and_id, name) for name in ("state", "waiting_for", "close_notes"))

    def excesses(self, store: Store) -> NamedSteps:
        for name, value in (("reported_count", 1), ("promised_date", "2025-04-01")):
            if name not in self.values:
                yield f"{name} too", replace(self, values={**self.values, name: value})

    def liberties(self) -> Iterator[tuple[str, Step]]:
        yield "close notes", edit(self.record, {"close_notes": "Done"})


@dataclass(frozen=True, eq=False)
class WrapUpTicket(ResolveTicket):
    """Closes a ticket for which there was other work to do."""

    wraps_up: ClassVar[bool] = True


@dataclass(frozen=True, eq=False)
class CloseOtherTicket(Update):
    """Closes a ticket that is not in the queue. Its close notes are free too."""

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        yield from super().accounts_for(outcome)
        yield *self.record.table_and_id, "close_notes"

    def excesses(self, store: Store) -> NamedSteps:
        yield "reported_count too", replace(self, values={**self.values, "reported_count": 1})
