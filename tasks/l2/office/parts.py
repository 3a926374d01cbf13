"""What routines do: write, book, create, reassign and delete."""

from dataclasses import dataclass
from datetime import date
from typing import ClassVar

from workarena_pp.portal.background.office_rows import address_of
from workarena_pp.portal.background.office_words import EVERYONE
from workarena_pp.portal.tables.office import PRODUCTS, STAGES
from workarena_pp.steps import Delete, ReadRecord, Step, Update
from workarena_pp.steps.mail import forward, send
from workarena_pp.steps.office import Conclude, Search
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l2.office.calendar import booking
from workarena_pp.tasks.l2.office.crm import new_customer, prospect
from workarena_pp.tasks.l2.office.mail import NEWEST, inbox
from workarena_pp.tasks.l2.office.projects import backlog_task
from workarena_pp.tasks.l2.office.routine import Case, Part, PolicyRun, Rules
from workarena_pp.tasks.l2.office.staging import (
    add_message,
    clear,
    fill_day,
    first,
    first_free_slot,
    search,
    some_days,
)
from workarena_pp.tasks.l2.office.terms import FREE, TOMORROW, VERBATIM, days_ahead, spoken
from workarena_pp.tasks.world import World

WHO = {
    "colleague": "the colleague",
    "chosen": "the person with the fewest tasks, as found above,",
    "contact": "{{ contact }}",
}
NAME = "NAME"


@dataclass(frozen=True)
class Write(Part):
    role: str
    subject: str
    body: str
    actions: ClassVar[int] = 7

    @property
    def rule(self) -> str:
        how = (
            f"Put the colleague's first name in place of {NAME}, and add no greeting or signature."
            if NAME in self.body
            else VERBATIM
        )
        return f'Send {WHO[self.role]} a new message with the subject "{self.subject}" and the body "{self.body}" {how}'

    def steps(self, run: PolicyRun) -> list[Step]:
        body = self.body.replace(NAME, first(run.case.colleague))
        why = f'With the name filled in, the body is "{body}"' if NAME in self.body else ""
        return [send(address_of(run.person(self.role)), self.subject, body, why)]


@dataclass(frozen=True)
class Meet(Part):
    role: str
    title: str
    actions: ClassVar[int] = 14

    @property
    def rule(self) -> str:
        return (
            f'Book a {{{{ minutes }}}}-minute meeting titled "{self.title}" with {WHO[self.role]} in tomorrow\'s '
            f"first free slot of that length. {FREE}"
        )

    def prepare(self, world: World, case: Case, rules: Rules) -> None:
        fill_day(world, TOMORROW, [name for name in EVERYONE if name != case.colleague])

    def steps(self, run: PolicyRun) -> list[Step]:
        minutes = run.rules.minutes
        looking, start = first_free_slot(run.store, TOMORROW, minutes)
        why = f"The first {minutes} free minutes start at {start}."
        return [looking, booking(self.title, run.person(self.role), start, minutes, why)]


@dataclass(frozen=True)
class AddTask(Part):
    role: str
    name: str
    actions: ClassVar[int] = 8

    @property
    def rule(self) -> str:
        return (
            f'Create a task named "{self.name}" in the stage "Backlog" on the {{{{ board }}}} board, assigned to '
            f"{WHO[self.role]} and due {{{{ due }}}} calendar days after today."
        )

    def steps(self, run: PolicyRun) -> list[Step]:
        due = days_ahead(run.rules.due)
        why = f"{run.rules.due} days after today is {due}."
        return [backlog_task(self.name, run.rules.board, run.person(self.role), due, why)]


@dataclass(frozen=True)
class HandOver(Part):
    """Gives the records that the condition found to the deputy."""

    field: str
    actions: ClassVar[int] = 25

    @property
    def rule(self) -> str:
        return f"Make {{{{ deputy }}}} the {self.field} of each one that you found."

    def steps(self, run: PolicyRun) -> list[Step]:
        return [Update(record, {self.field: run.rules.deputy}) for record in run.records]


class DeleteThem(Part):
    actions: ClassVar[int] = 15
    rule = "Delete each one that you found."

    def steps(self, run: PolicyRun) -> list[Step]:
        return [Delete(record) for record in run.records]


class ChaseProposals(Part):
    actions: ClassVar[int] = 17
    rule = 'Set the follow-up date to tomorrow for every customer in the status "Proposal" owned by {{ deputy }}.'

    def prepare(self, world: World, case: Case, rules: Rules) -> None:
        clear(world, "customer", owner=rules.deputy, status="Proposal")
        for _ in range(world.dice.between(1, 3)):
            later = days_ahead(world.dice.between(2, 30))
            world.add("customer", owner=rules.deputy, status="Proposal", follow_up_date=later)

    def steps(self, run: PolicyRun) -> list[Step]:
        found = search(run.store, "customer", owner=first(run.rules.deputy), status="Proposal")
        why = f"Tomorrow is {TOMORROW}."
        return [found, *(Update(each, {"follow_up_date": TOMORROW}, why=why) for each in found.records)]


@dataclass(frozen=True)
class ChooseLeastBusy(Part):
    """Picks the member of the pool with the fewest leads, or the fewest unfinished tasks on a board."""

    table: str
    actions: ClassVar[int] = 10

    @property
    def rule(self) -> str:
        load = (
            'owns the fewest customers in the status "Lead"'
            if self.table == "customer"
            else 'has the fewest tasks on the {{ board }} board that are not "Done"'
        )
        return f"Among {{{{ pool }}}}, find the person who {load}. Someone with none has the fewest."

    def prepare(self, world: World, case: Case, rules: Rules) -> None:
        dice, pool = world.dice, rules.pool.split(", ")
        loads = dict(zip(pool, dice.sample(range(6), len(pool)), strict=True))
        for name, load in loads.items():
            scope = self._scope(name, rules)
            clear(world, self.table, **scope)
            if self.table == "customer":
                rows: list[dict[str, str]] = [{}] * load
            else:
                stages = [dice.pick(STAGES[:-1]) for _ in range(load)] + ["Done"] * dice.between(0, 4)
                rows = [{"stage": stage} for stage in stages]
            for row in rows:
                world.add(self.table, **scope, **row)
        case.decisions.append(Decision("least busy", pool, [min(pool, key=loads.__getitem__)]))

    def steps(self, run: PolicyRun) -> list[Step]:
        pool = run.rules.pool.split(", ")
        searches = [search(run.store, self.table, **self._scope(name, run.rules)) for name in pool]
        loads = [sum(each.get("stage") != "Done" for each in found.records) for found in searches]
        if loads.count(min(loads)) > 1:
            raise Redraw("Two people have the fewest.")
        run.chosen = pool[loads.index(min(loads))]
        counted = ", ".join(f"{first(name)} has {load}" for name, load in zip(pool, loads, strict=True))
        return [*searches, Conclude(why=f"{counted}, so {first(run.chosen)} has the fewest.")]

    def _scope(self, name: str, rules: Rules) -> dict[str, str]:
        if self.table == "customer":
            return {"owner": name, "status": "Lead"}
        return {"assignee": name, "board": rules.board}


class AddProspect(Part):
    actions: ClassVar[int] = 16
    subject = "New prospect"
    rule = (
        f'Read the latest message in the inbox from the colleague with the subject "{subject}". Add the prospect '
        'whom it names to the CRM, with the email and product interest that it gives, the status "Lead" and the '
        "person from the step before as owner. Leave the other fields empty."
    )

    def prepare(self, world: World, case: Case, rules: Rules) -> None:
        for day in some_days(world, world.dice.between(2, 3), -15, -1):
            (name, email), product = prospect(world), world.dice.pick(PRODUCTS)
            body = (
                f'Hello,\n\nI had a call from {name}, who is interested in "{product}".\nEmail: {email}\n\n'
                f"{first(case.colleague)}"
            )
            add_message(world, day, correspondent=address_of(case.colleague), subject=self.subject, body=body)
            case.notes |= {"name": name, "email": email, "product": product}

    def steps(self, run: PolicyRun) -> list[Step]:
        sender, notes = first(run.case.colleague), run.case.notes
        found = search(run.store, "email", words=self.subject, correspondent=sender, folder="Inbox")
        return [
            found,
            ReadRecord(found.records[0], ["body"], why=f"{found.records[0].name} {NEWEST}."),
            new_customer(notes["name"], notes["email"], run.chosen, "Lead", notes["product"]),
        ]


class ForwardLatest(Part):
    actions: ClassVar[int] = 10
    rule = "Forward the latest message in the inbox from the colleague to {{ contact }}."

    def prepare(self, world: World, case: Case, rules: Rules) -> None:
        inbox(world, case.colleague)

    def steps(self, run: PolicyRun) -> list[Step]:
        found = search(run.store, "email", correspondent=first(run.case.colleague), folder="Inbox")
        message = found.records[0]
        return [
            Search("email", found.criteria, [message]),
            forward(message, address_of(run.rules.contact), f"{message.name} {NEWEST}."),
        ]


class AskForAgendas(Part):
    actions: ClassVar[int] = 33
    subject, body = "Agenda wanted", "Please send me your points before we meet."
    rule = (
        "Find the meetings on the day that the request names which last longer than {{ minutes }} minutes. Send the "
        f'participant of each a new message with the subject "{subject}" and the body "{body}" {VERBATIM}'
    )

    def prepare(self, world: World, case: Case, rules: Rules) -> None:
        (day,) = some_days(world, 1, 1, 15)
        fill_day(world, day, [name for name in EVERYONE if name != rules.contact])
        case.about, case.notes["day"] = f"for {spoken(day)}", str(day)
        meetings = search(world.store, "event", first_day=day, last_day=day).records
        if not 0 < sum(each["minutes"] > rules.minutes for each in meetings) < min(5, len(meetings)):
            raise Redraw("The limit must pick out some of the meetings.")

    def steps(self, run: PolicyRun) -> list[Step]:
        day, limit = date.fromisoformat(run.case.notes["day"]), run.rules.minutes
        found = search(run.store, "event", first_day=day, last_day=day)
        return [
            found,
            *(
                send(
                    address_of(each["participant"]),
                    self.subject,
                    self.body,
                    f"{each.name} is over {limit} minutes.",
                )
                for each in found.records
                if each["minutes"] > limit
            ),
        ]
