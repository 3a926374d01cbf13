"""Parts that write."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar

from workarena_pp import steps
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.office.calendar import free_slots
from workarena_pp.portal.query import Condition, Query
from workarena_pp.portal.schema import Kind
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.desk import AddRecord, CloseOtherTicket, PostTransfer, send_mail
from workarena_pp.steps.values import Constrained, Dictated, Made
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.parameters import Fixed
from workarena_pp.tasks.runbooks.part import (
    COUNT,
    DAY,
    MONEY,
    TEXT,
    Action,
    Ref,
    Type,
    Value,
    label_of,
    listed,
    record_of,
)
from workarena_pp.tasks.runbooks.work import Work

Values = dict[str, Value]
REPORTED = {MONEY: "reported_amount", COUNT: "reported_count", DAY: "promised_date"}


def _check(table: str, values: Values) -> None:
    for name, value in values.items():
        if not (isinstance(value, New) and Type.of(TABLES[table][name]) == TEXT):
            value.must_be(Type.of(TABLES[table][name]))


def _settings(table: str, values: Values, joiner: str) -> str:
    """Lists the fields and values, with semicolons if there are many or one has a comma or an "and"."""
    items = [f"{label_of(table, name)}{joiner}{value.words}" for name, value in values.items()]
    is_long = len(items) > 2 or any(", " in each or " and " in each for each in items)
    return "; ".join(items) if is_long else listed(items)


def _evaluated(work: Work, values: Values) -> dict[str, Any]:
    return {name: work.value(value) for name, value in values.items()}


def _plain(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value.name if isinstance(value, Ref) else value for name, value in values.items()}


def worked_out(table: str, values: Mapping[str, Any]) -> str:
    """The oracle's reason for the values that stand on no page."""
    fields = ((TABLES[table][name], value) for name, value in values.items())
    figures = [
        f"{field.label} comes to {field.show(field.parse(value))}"
        for field, value in fields
        if value is not None and field.kind in (Kind.DATE, Kind.DATETIME, Kind.INTEGER, Kind.MONEY)
    ]
    return f"{listed(figures)}." if figures else ""


def change(work: Work, ref: Ref, values: Mapping[str, Any], why: str = "") -> None:
    """Edits the record where the values differ from what it holds, and deals with any rule that this sets off."""
    record = work.reader.record(ref)
    now = {name: work.edits.get((ref, name), work.reader.cell(ref, name)) for name in values}
    new = {name: value for name, value in values.items() if value != now[name]}
    work.edits |= {(ref, name): value for name, value in values.items()}
    fields = record.table.fields
    orphans = {
        each.name: Constrained(None) for each in fields if each.depends_on in new and each.name not in values
    }
    if new:
        kept = {name: values[name] for name in values if record.table[name].depends_on in new}
        kind = CloseOtherTicket if ref.table == "desk_ticket" else steps.Update
        step = kind(record, _plain(new | kept) | orphans, why=why or worked_out(ref.table, new))
        work.reader.write(ref.table, step)
        for rule in work.book.save_rules:
            rule.after_update(work, ref, new)


@dataclass(frozen=True, eq=False)
class Update(Action):
    record: Value
    values: Values

    def __post_init__(self) -> None:
        _check(self.record.table_of(many=False), self.values)

    @property
    def words(self) -> str:
        table = self.record.type.table
        empty = [name for name, each in self.values.items() if isinstance(each, Fixed) and each.value is None]
        filled = {name: each for name, each in self.values.items() if name not in empty}
        clearing = f"clear {listed([label_of(table, name) for name in empty])}" * bool(empty)
        setting = f"set {_settings(table, filled, ' to ')}" * bool(filled)
        record = self.record.words + "'s user record" * (table == "user")
        return f"on {record}, {' and '.join(filter(None, [clearing, setting]))}"

    def run(self, work: Work) -> None:
        change(work, work.value(self.record), _evaluated(work, self.values))


@dataclass(frozen=True, eq=False)
class Link(Action):
    record: Value
    name: str
    target: Value

    def __post_init__(self) -> None:
        _check(self.record.table_of(many=False), {self.name: self.target})

    @property
    def words(self) -> str:
        label = label_of(self.record.type.table, self.name)
        return f"link {self.record.words} to {self.target.words} through its {label} field"

    def run(self, work: Work) -> None:
        change(work, work.value(self.record), {self.name: work.value(self.target)})


@dataclass(frozen=True, eq=False)
class _SetState(Action):
    record: Value
    verb: ClassVar[str]
    state: ClassVar[str]

    def __post_init__(self) -> None:
        if self.state not in TABLES[self.record.table_of(many=False)]["state"].choices:
            raise TypeError(f"{self.record.words!r} has no state {self.state}.")

    @property
    def words(self) -> str:
        return f'{self.verb} {self.record.words} (State "{self.state}")'

    def run(self, work: Work) -> None:
        change(work, work.value(self.record), {"state": self.state})


class Approve(_SetState):
    verb, state = "approve", "Approved"


class Reject(_SetState):
    verb, state = "reject", "Rejected"


class Cancel(_SetState):
    verb, state = "cancel", "Canceled"


@dataclass(frozen=True, eq=False)
class Delete(Action):
    record: Value

    def __post_init__(self) -> None:
        if not TABLES[self.record.table_of(many=False)].deletable:
            raise TypeError(f"{self.record.words!r} cannot be deleted.")

    @property
    def words(self) -> str:
        return f"delete {self.record.words}"

    def run(self, work: Work) -> None:
        ref = work.value(self.record)
        if any(edited == ref for edited, _ in work.edits):
            raise Redraw(f"{ref} is changed only to be deleted.")
        work.did(ref.table, steps.Delete(work.reader.record(ref)), {"deleted": ref})


@dataclass(frozen=True, eq=False)
class Create(Action):
    """Creates a record whose texts the agent may word freely. The oracle writes `summary`."""

    table: str
    values: Values
    summary: str = "Raised by the service desk"

    def __post_init__(self) -> None:
        _check(self.table, self.values)
        needed = (each for each in TABLES[self.table].fields if each.starred and each.kind is not Kind.TEXT)
        if lacking := [each.name for each in needed if each.name not in self.values]:
            raise TypeError(f"A new {TABLES[self.table].singular} needs {listed(lacking)}.")

    @property
    def words(self) -> str:
        noun = TABLES[self.table].singular
        return f"create {'an' if noun[0] in 'aeiou' else 'a'} {noun} with {_settings(self.table, self.values, ': ')}"

    def run(self, work: Work) -> None:
        values = _plain(_evaluated(work, self.values))
        texts = {
            each.name: Constrained(self.summary if each.starred else None)
            for each in TABLES[self.table].fields
            if each.editable and (each.kind is Kind.LONG_TEXT or (each.starred and each.kind is Kind.TEXT))
        }
        why = " ".join(filter(None, [worked_out(self.table, values), f'I describe it as "{self.summary}".']))
        step = AddRecord(
            self.table, values | {name: texts[name] for name in texts if name not in values}, why=why
        )
        work.bound[self] = Made(work.did(self.table, step, values))


@dataclass(frozen=True, eq=False)
class New(Value):
    """The record that an earlier `Create` made. It can be referred to, and not changed."""

    maker: Create
    is_parameter: ClassVar[bool] = True

    @property
    def inputs(self) -> list[Any]:
        return []

    @property
    def type(self) -> Type:
        return record_of(self.maker.table)

    @property
    def words(self) -> str:
        return f"the new {TABLES[self.maker.table].singular}"

    def evaluate(self, work: Work) -> Any:
        return work.bound[self.maker]


@dataclass(frozen=True, eq=False)
class Order(Action):
    item: Value
    values: Values

    def __post_init__(self) -> None:
        self.item.must_be(record_of("catalog_item"))
        _check("request", self.values)

    @property
    def words(self) -> str:
        return f"place a catalog order for {self.item.words}, with {_settings('request', self.values, ': ')}"

    def run(self, work: Work) -> None:
        item = work.value(self.item).name
        values = _plain(_evaluated(work, self.values)) | {"order_reference": Dictated(work.case.ticket.name)}
        work.did(
            "request", steps.Order(item, values, why=worked_out("request", values)), {"item": item, **values}
        )


@dataclass(frozen=True, eq=False)
class Mail(Action):
    to: Value
    subject: Value

    def __post_init__(self) -> None:
        self.to.must_be(*map(record_of, ("user", "group", "colleague", "customer")))
        self.subject.must_be(TEXT)

    @property
    def words(self) -> str:
        group = "the group " * (isinstance(self.to, Fixed) and self.to.type.table == "group")
        return f"mail {group}{self.to.words} under the heading {self.subject.words}"

    def run(self, work: Work) -> None:
        address = work.field(work.value(self.to), "email")
        subject = f"{work.value(self.subject)} {work.case.ticket}"
        if not address:
            raise Redraw(f"{self.to.words} has no address.")
        step = send_mail(address, subject, f"Please see ticket {work.case.ticket} for the details.")
        work.did("email", step, step.values)


@dataclass(frozen=True, eq=False)
class Book(Action):
    participant: Value
    heading: Value
    day: Value
    minutes: Value

    def __post_init__(self) -> None:
        self.participant.must_be(record_of("colleague"))
        self.heading.must_be(TEXT)
        self.day.must_be(DAY)
        self.minutes.must_be(COUNT)

    @property
    def words(self) -> str:
        return (
            f"book a {self.minutes.words}-minute meeting with {self.participant.words} under the heading "
            f"{self.heading.words}, in the first free slot on the day that is {self.day.words}"
        )

    def run(self, work: Work) -> None:
        day: date = work.value(self.day)
        minutes, reader = work.value(self.minutes), work.reader
        meetings = reader.rows("event", Query((Condition("start", "is on", str(day)),)), f"The day is {day}.")
        slots = free_slots([reader.record(each, ("start", "minutes")) for each in meetings], day, minutes)
        if day <= TODAY or day.weekday() > 4 or not slots:
            raise Redraw(f"No meeting can be booked on {day}.")
        work.think("The first {} free minutes on that day start at {}.", minutes, f"{slots[0]:%H:%M}")
        title = f"{work.value(self.heading)} {work.case.ticket}"
        values = {
            "title": Dictated(title),
            "participant": work.value(self.participant).name,
            "start": slots[0].isoformat(" ", "minutes"),
            "minutes": minutes,
        }
        why = f'The first free slot for "{title}" starts at {values["start"]}.'
        work.did("event", AddRecord("event", values, why=why), values)


@dataclass(frozen=True, eq=False)
class Post(Action):
    amount: Value
    debit: Value
    credit: Value

    def __post_init__(self) -> None:
        self.amount.must_be(MONEY)
        self.debit.must_be(TEXT)
        self.credit.must_be(TEXT)

    @property
    def words(self) -> str:
        return (
            f"post a journal entry that debits {self.debit.words} and credits {self.credit.words} "
            f"with {self.amount.words}"
        )

    def run(self, work: Work) -> None:
        amount, debit, credit = (work.value(each) for each in (self.amount, self.debit, self.credit))
        if amount <= 0 or debit == credit:
            raise Redraw("The entry would move nothing.")
        why, memo = f"The amount comes to {amount:.2f}.", work.case.ticket.name
        step = PostTransfer(
            day=TODAY, debit=debit, credit=credit, amount=amount, memo=memo, payee="Norvale", why=why
        )
        work.did("journal_entry", step, step.expected)


@dataclass(frozen=True, eq=False)
class Report(Action):
    """Gives the requester an answer, in the ticket's field for a value of its type."""

    value: Value

    def __post_init__(self) -> None:
        self.value.must_be(*REPORTED)

    @property
    def words(self) -> str:
        return f"on the ticket, set {TABLES['desk_ticket'][REPORTED[self.value.type]].label} to {self.value.words}"

    def run(self, work: Work) -> None:
        work.reported[REPORTED[self.value.type]] = work.value(self.value)
