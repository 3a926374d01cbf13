"""Taking back what nobody asked for, by the operations that a user has."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from workarena_pp.common.errors import Unrecoverable
from workarena_pp.portal import looks, operations
from workarena_pp.portal.ledger import journal
from workarena_pp.portal.query import where
from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Change, InvalidRecord
from workarena_pp.portal.tables.ledger import ENTRY
from workarena_pp.portal.tables.office import PLOT
from workarena_pp.steps import Delete, Step, Update
from workarena_pp.steps.desk import ReadActivity
from workarena_pp.steps.intents import Act, Intent
from workarena_pp.steps.live import ON_TRIAL
from workarena_pp.steps.step import Passive
from workarena_pp.steps.values import references
from workarena_pp.tasks.runbooks.part import label_of

OFFICE_APPLICATIONS = {
    "event": "calendar",
    "email": "mail",
    "project_task": "projects",
    "customer": "crm",
    "ticket": "ticket",
}
"""The tables that the office suite's function calls reach, and what the names of those calls start with."""


@dataclass(frozen=True, eq=False)
class Edit(Update):
    """An update that is held to the portal's rules."""

    is_guess: bool = field(default=False, kw_only=True)
    """Whether the edit puts back a value that nothing has shown or can show."""

    def perform(self, portal: Portal) -> None:
        if self.record.table is ENTRY and list(self.values) == ["state"]:
            journal.set_state(portal, self.record, str(self.values["state"]))
        elif self.record.table is PLOT:
            raise operations.Refused("A saved plot cannot be edited.")
        else:
            now = portal.store.get(*self.record.table_and_id) or self.record
            operations.update(portal, now, references(self.values))


@dataclass(frozen=True, eq=False)
class Remove(Delete):
    """A deletion that is held to the portal's rules."""

    def perform(self, portal: Portal) -> None:
        operations.delete(portal, self.record.table, [self.record])


@dataclass(frozen=True, eq=False)
class EndImpersonation(Passive):
    why: str = field(default="I am acting as someone else, which nobody asked for.", kw_only=True)

    def wording(self, style: int = 0) -> str:
        return "End the impersonation."

    def perform(self, portal: Portal) -> None:
        operations.impersonate(portal, None)

    def intents(self) -> Sequence[Intent]:
        return [Act(self, ())]


@dataclass(frozen=True, eq=False)
class ReadHistory(ReadActivity):
    """The newest entries of a record's activity, which say what a field held before it was changed."""

    since: int = 0


Repair = Edit | Remove | ReadHistory


@dataclass(frozen=True)
class Repairer:
    portal: Portal
    by_calls: bool

    @contextmanager
    def trial(self) -> Iterator[None]:
        """A context whose writes are taken back at its end, and bring no new tickets."""
        with self.portal.rehearsal():
            self.portal.store.happened[ON_TRIAL] = True
            yield

    def refusal(self, step: Step) -> str:
        """Why the step cannot be done now, through this interface. Empty if it can."""
        if self.by_calls and isinstance(step, Edit | Remove):
            table, site = step.record.table, self.portal.site
            if site.has_office and not site.has_desk and table.name not in OFFICE_APPLICATIONS:
                return f"No function call changes {table.plural.lower()}."
            if table is ENTRY and isinstance(step, Edit) and step.values.get("state") == "Posted":
                return "No function call restores a void entry."
        try:
            with self.trial():
                step.perform(self.portal)
        except (operations.Refused, InvalidRecord) as refused:
            return str(refused)
        return ""

    def withdrawal(self, record: Record, why: str) -> Step:
        """The step that voids or deletes a new record. Raises `Unrecoverable` if neither is possible."""
        table = record.table
        if table.void_when:
            return Edit(record, dict([table.void_when]), why=why)
        if table.name == "email":
            raise Unrecoverable(f"{why} Sent mail cannot be taken back.")
        if refusal := self.refusal(step := Remove(record, why=why)):
            raise Unrecoverable(f"{why} {refusal}")
        return step

    def restorations(self, change: Change, choices: Sequence[Collection[str]]) -> list[Step]:
        """The steps that restore the first set of fields in `choices` that the portal allows, or else the last."""
        edits = [self._restoration(change, names) for names in choices if names]
        edit = next((each for each in edits if not self.refusal(each)), edits[-1])
        if self.portal.site.has_desk and not self.knows(change):
            since = self.first_write(change.record) + 1
            why = f"I changed {change.record.name} by mistake. Its activity says what it held before."
            return [ReadHistory(change.record, since=since, why=why), *self._making_room(edit)]
        return list(self._making_room(edit))

    def knows(self, change: Change) -> bool:
        """Whether the record was shown before it was first written."""
        return self.portal.looks.had(looks.at_record(change.record), self.first_write(change.record))

    def first_write(self, record: Record) -> int:
        """How many writes came before the record's first, or -1 if it has had none."""
        return self.portal.store.first_writes().get(record.table_and_id, -1)

    def _restoration(self, change: Change, names: Collection[str]) -> Edit:
        before, now = change.before, change.record
        assert before is not None
        fields = [each for each in now.table.fields if each.name in names]
        wrong = " ".join(
            f"{label_of(now.table.name, each.name)} of {now.name} is now {quoted(now.show(each.name))}, "
            f"and must go back to {quoted(before.show(each.name))}."
            for each in fields
        )
        values: Mapping[str, object] = {each.name: before[each.name] for each in fields}
        is_guess = not (self.portal.site.has_desk or self.knows(change))
        return Edit(now, values, why=f"That change was a mistake: {wrong}", is_guess=is_guess)

    def _making_room(self, edit: Edit) -> Iterator[Step]:
        """The edit, preceded by renaming any namesake of a user that it names and any holder of a unique value."""
        store, table = self.portal.store, edit.record.table
        for column, value in (each for each in edit.entries() if each[1]):
            if column.target == "user":
                meant = store.referred_at_start(edit.record, column.name)
                for other in store.get_many("user", set(store.named("user", str(value))) - {meant}):
                    why = f"Two people are named {value}, so I mark the other one for a moment."
                    yield Edit(other, {"last_name": f"{other['last_name']} (other)"}, why=why)
            elif column.unique:
                for other in store.select(table.name, where(**{column.name: value})):
                    if other.id != edit.record.id and store.at_start(*other.table_and_id):
                        why = f"{other.name} has taken the {column.label} {value}, so I free that first."
                        yield Edit(other, {column.name: f"{value}0"}, why=why)
        yield edit


def quoted(text: str) -> str:
    return f'"{text}"' if text else "empty"
