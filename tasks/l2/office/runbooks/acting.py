"""Parts that write dictated mail, bookings, tasks and customers, and that answer."""

from dataclasses import dataclass
from datetime import date, timedelta

from workarena_pp.answers import Codes, Number
from workarena_pp.portal.background.office_rows import address_of
from workarena_pp.portal.background.office_words import EVERYONE
from workarena_pp.portal.office.calendar import free_slots
from workarena_pp.portal.tables import TABLES
from workarena_pp.portal.tables.office import PRODUCTS
from workarena_pp.steps import Answer, Create, ReadRecord
from workarena_pp.steps.mail import forward, send
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.l2.office.calendar import booking
from workarena_pp.tasks.l2.office.crm import new_customer, prospect
from workarena_pp.tasks.l2.office.mail import NEWEST
from workarena_pp.tasks.l2.office.projects import backlog_task
from workarena_pp.tasks.l2.office.runbooks.work import COLLEAGUE, in_office
from workarena_pp.tasks.l2.office.staging import add_message, fill_day, first, search, some_days
from workarena_pp.tasks.l2.office.terms import FREE, TOMORROW, VERBATIM
from workarena_pp.tasks.runbooks.part import Action, Value
from workarena_pp.tasks.runbooks.parts.acting import change
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.runbooks.work import Work

NAME = "NAME"
PROSPECT = "New prospect"


@dataclass(frozen=True, eq=False)
class Write(Action):
    to: Value
    subject: str
    body: str

    @property
    def words(self) -> str:
        return f'send a new message with the subject "{self.subject}" and the body "{self.body}" to {self.to.words}'

    @property
    def definition(self) -> str:
        if NAME in self.body:
            return (
                f"Where a body has {NAME}, put the colleague's first name in its place and add nothing else."
            )
        return VERBATIM

    def run(self, work: Work) -> None:
        body = self.body.replace(NAME, first(work.value(COLLEAGUE).name))
        why = f'With the name filled in, the body is "{body}"' if NAME in self.body else ""
        work.reader.write("email", send(address_of(work.value(self.to).name), self.subject, body, why))


@dataclass(frozen=True, eq=False)
class Forward(Action):
    message: Value
    to: Value

    @property
    def words(self) -> str:
        return f"forward {self.message.words} to {self.to.words}"

    def run(self, work: Work) -> None:
        message = work.reader.record(work.value(self.message))
        work.reader.write("email", forward(message, address_of(work.value(self.to).name)))


@dataclass(frozen=True, eq=False)
class Meet(Action):
    person: Value
    title: str
    minutes: Value
    definition = FREE

    @property
    def words(self) -> str:
        return (
            f'book a {self.minutes.words}-minute meeting titled "{self.title}" with {self.person.words} in '
            "tomorrow's first free slot of that length"
        )

    def stage(self, scene: Scene) -> None:
        fill_day(scene.world, TOMORROW, [name for name in EVERYONE if name != scene.value(COLLEAGUE).name])

    def run(self, work: Work) -> None:
        office, minutes = in_office(work), work.value(self.minutes)
        why, length = f"The meeting must fit in tomorrow, {TOMORROW}.", timedelta(minutes=minutes)
        office.reader.show(day := search(office.store, "event", why, first_day=TOMORROW, last_day=TOMORROW))
        slots = [
            start
            for start in free_slots(day.records, TOMORROW, minutes)
            if all(start >= end or start + length <= begin for begin, end in office.booked)
        ]
        if not slots:
            raise Redraw(f"{TOMORROW} has no {minutes} free minutes.")
        office.booked.append((slots[0], slots[0] + length))
        start = slots[0].isoformat(" ", "minutes")
        why = f"The first {minutes} free minutes start at {start}."
        work.reader.write("event", booking(self.title, work.value(self.person).name, start, minutes, why))


@dataclass(frozen=True, eq=False)
class AddTask(Action):
    assignee: Value
    name: str
    board: Value
    due: Value

    @property
    def words(self) -> str:
        return (
            f'create a task named "{self.name}" in the stage "Backlog" on the {self.board.words} board, assigned '
            f"to {self.assignee.words} and due {self.due.words}"
        )

    def run(self, work: Work) -> None:
        board, assignee, due = map(work.value, (self.board, self.assignee, self.due))
        step = backlog_task(
            self.name, board, assignee.name, due, f"It is due {self.due.words}, which is {due}."
        )
        work.reader.write("project_task", step)


@dataclass(frozen=True, eq=False)
class SetFollowUp(Action):
    customer: Value
    day: Value

    @property
    def words(self) -> str:
        return f"on {self.customer.words}, set Follow-up date to {self.day.words}"

    def run(self, work: Work) -> None:
        customer, day = work.value(self.customer), work.value(self.day)
        change(work, customer, {"follow_up_date": day}, _why_follow_up(self.day, day))


def _why_follow_up(asked: Value, day: date) -> str:
    return f"The follow-up is {asked.words}, which is {day}."


@dataclass(frozen=True, eq=False)
class AddProspect(Action):
    owner: Value
    follow_up: Value

    @property
    def words(self) -> str:
        return (
            f'read the latest message in the inbox from the colleague with the subject "{PROSPECT}". Add the '
            "prospect whom it names to the CRM, with the email and product interest that it gives, the status "
            f'"Lead", {self.owner.words} as owner and a follow-up date {self.follow_up.words}. Leave the other '
            "fields empty"
        )

    def stage(self, scene: Scene) -> None:
        world, sender = scene.world, scene.value(COLLEAGUE).name
        for day in some_days(world, scene.dice.between(2, 3), -15, -1):
            (name, email), product = prospect(world), scene.dice.pick(PRODUCTS)
            body = (
                f'Hello,\n\nI had a call from {name}, who is interested in "{product}".\nEmail: {email}\n\n'
                f"{first(sender)}"
            )
            message = add_message(world, day, correspondent=address_of(sender), subject=PROSPECT, body=body)
            scene.book.meanings[message["body"]] = name, email, product

    def run(self, work: Work) -> None:
        office, sender = in_office(work), first(work.value(COLLEAGUE).name)
        found = search(office.store, "email", words=PROSPECT, correspondent=sender, folder="Inbox")
        office.reader.show(found)
        latest, day = found.records[0], work.value(self.follow_up)
        work.reader.note(ReadRecord(latest, ["body"], why=f"{latest.name} {NEWEST}."))
        said = work.book.meanings[latest["body"]]
        assert isinstance(said, tuple)
        name, email, product = said
        lead = new_customer(name, email, work.value(self.owner).name, "Lead", product)
        why = _why_follow_up(self.follow_up, day)
        work.reader.write("customer", Create("customer", {**lead.values, "follow_up_date": day}, why=why))


@dataclass(frozen=True, eq=False)
class Tell(Action):
    """Gives a count, or the numbers of some records, as the final message."""

    value: Value

    @property
    def words(self) -> str:
        if not self.value.type.table:
            return f"either way, your answer is {self.value.words}"
        return (
            f"either way, your answer is the record numbers (they start with {TABLES[self.value.type.table].prefix}) "
            f"of all {self.value.words} that you found in the first step, before you changed anything"
        )

    def run(self, work: Work) -> None:
        found, question = work.value(self.value), f"{self.words[0].upper()}{self.words[1:]}."
        if not self.value.type.table:
            work.reader.note(Answer(question, [Number(found)], why=f"The total is {found}."))
            return
        table, numbers = TABLES[self.value.type.table], [each.name for each in found]
        codes = Codes(f"{table.prefix}#######", [numbers], noun=f"{table.singular} numbers")
        work.reader.note(Answer(question, [codes], why=f"I found {', '.join(numbers)}."))
