"""The steps of a shift in which other people act too."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace

from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables.desk import QUESTIONS
from workarena_pp.steps.desk import ReadActivity
from workarena_pp.steps.intents import Act, Intent, UpdateRecord
from workarena_pp.steps.mistakes import edit
from workarena_pp.steps.step import Check, Difference, NamedSteps, Outcome, Passive, Step
from workarena_pp.steps.values import accepts, describe

ON_TRIAL = "on trial"
"""A key of `Store.happened` inside a rehearsal that must not bring the next batch of tickets in."""


def answer_to(ticket: str, question: str) -> Hashable:
    """The event in which a ticket's requester replies. `Store.happened` has each event's count of writes."""
    return "answer", ticket, question


def news_on(ticket: str) -> Hashable:
    """The event that follows the first write for a ticket."""
    return "news", ticket


def questions_asked(store: Store, ticket: str) -> list[str]:
    return [each for each in QUESTIONS if answer_to(ticket, each) in store.happened]


@dataclass(frozen=True, eq=False)
class ReadNews(ReadActivity):
    """A ticket's activity is read afresh, after the writes that come before."""


@dataclass(frozen=True, eq=False)
class Ask(Step):
    ticket: Record
    question: str

    @property
    def values(self) -> dict[str, str]:
        return {"state": "Waiting", "waiting_for": self.question}

    def wording(self, style: int = 0) -> str:
        return f"Ask the requester of {self.ticket.name} for {self.question.lower()}."

    def perform(self, portal: Portal) -> None:
        portal.store.update(*self.ticket.table_and_id, self.values, by=portal.user_name)

    def checks(self, outcome: Outcome) -> list[Check]:
        was_asked = self.question in questions_asked(outcome.portal.store, self.ticket.name)
        return [Check(f"Ask for {self.question.lower()}", was_asked, "It was not asked for.")]

    def intents(self) -> list[Intent]:
        return [
            UpdateRecord(self.ticket, [(self.ticket.table[name], text) for name, text in self.values.items()])
        ]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        yield from ((each, replace(self, question=each)) for each in QUESTIONS if each != self.question)


@dataclass(frozen=True, eq=False)
class AskNoMore(Passive):
    """Forbids every question on the ticket but the one that is `needed`, if there is one."""

    ticket: str
    needed: str = ""

    def wording(self, style: int = 0) -> str:
        return f"Ask the requester of {self.ticket} {'nothing else' if self.needed else 'nothing'}."

    def checks(self, outcome: Outcome) -> list[Check]:
        needless = [
            each for each in questions_asked(outcome.portal.store, self.ticket) if each != self.needed
        ]
        detail = f"The requester was asked for {' and '.join(needless).lower()}."
        return [Check("Ask only for what is nowhere to be found", False, detail, "side_effect")] * bool(
            needless
        )


@dataclass(frozen=True, eq=False)
class KeepChange(Passive):
    """What a colleague writes on a record, as news on the `ticket`, must still be there at the end."""

    ticket: str
    record: Record
    values: Mapping[str, object]

    def wording(self, style: int = 0) -> str:
        labels = " and ".join(self.record.table[name].label for name in self.values)
        return f"Leave {labels} of {self.record.name} as the colleague set it."

    def checks(self, outcome: Outcome) -> list[Check]:
        store, table = outcome.portal.store, self.record.table
        now = store.get(*self.record.table_and_id) if news_on(self.ticket) in store.happened else None
        problems = [
            f'{table[name].label} is "{now.show(name)}", not {describe(table[name], value)}.'
            for name, value in self.values.items()
            if now and not accepts(table[name], value, now[name])
        ]
        wrong = tuple((*self.record.table_and_id, name) for name in self.values)
        check = Check(self.wording().removesuffix("."), False, " ".join(problems), "side_effect", wrong=wrong)
        return [check] * bool(problems)

    def undo(self) -> Step:
        return edit(self.record, {name: self.record[name] for name in self.values})


@dataclass(frozen=True, eq=False)
class LeaveTicket(KeepChange):
    """A colleague has taken the ticket, so it must stay theirs and stay open. Its other fields are free."""

    def wording(self, style: int = 0) -> str:
        return f"Leave {self.ticket} to {self.values['assigned_to']}, who has taken it."

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        yield from ((*self.record.table_and_id, each.name) for each in self.record.table.fields)


@dataclass(frozen=True, eq=False)
class TakeBack(Passive):
    """Undoes an earlier write that news has overtaken. It is counted and carried out, and never graded."""

    step: Step

    def wording(self, style: int = 0) -> str:
        return f"Take this back: {self.step.headline}"

    def intents(self) -> list[Intent]:
        return [Act(self, ())]
