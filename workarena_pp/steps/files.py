"""Steps that read, export, mail and import files."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from workarena_pp.common.spreadsheets import UnreadableFile, read_rows
from workarena_pp.portal.files.attachments import attaching, attachment_of
from workarena_pp.portal.files.cabinet import File
from workarena_pp.portal.files.exports import export_list
from workarena_pp.portal.files.importer import import_users
from workarena_pp.portal.query import where
from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Change, Store
from workarena_pp.portal.tables import TABLES
from workarena_pp.portal.tables.organization import USER
from workarena_pp.steps.intents import Act, Intent
from workarena_pp.steps.lists import Filter
from workarena_pp.steps.mail import Mail
from workarena_pp.steps.mistakes import Do, edit, other_value
from workarena_pp.steps.reading import Read
from workarena_pp.steps.records import Create, Delete
from workarena_pp.steps.step import Check, Difference, NamedSteps, Outcome, Step
from workarena_pp.steps.values import references

SKILL = "files"


def attached(message: Record) -> File:
    file = attachment_of(message)
    if file is None:
        raise ValueError(f"{message.name} has no attachment.")
    return file


@dataclass(frozen=True, eq=False)
class ReadMailedFile(Read):
    message: Record

    def wording(self, style: int = 0) -> str:
        return f"Read the file attached to {self.message.name}."

    def intents(self) -> list[Intent]:
        return [Act(self, [[self.message.name]])]


@dataclass(frozen=True, eq=False, kw_only=True)
class MailExport(Mail):
    """A message that carries a list's export. The file is judged by its rows, in any order and under any name."""

    rows: Filter

    @property
    def requirement(self) -> str:
        return f"Mail the export to {self.values['correspondent']}"

    def in_full(self) -> str:
        return f"{self.rows.wording()}\n{super().in_full()}"

    def file(self, portal: Portal) -> File:
        return export_list(portal, TABLES[self.rows.table], self.rows.query)

    def perform(self, portal: Portal) -> None:
        portal.store.insert(
            self.table, references(self.values) | attaching(self.file(portal)), by=portal.user_name
        )

    def checks(self, outcome: Outcome) -> list[Check]:
        name = f"Attach the right rows of the {TABLES[self.rows.table].plural} list"
        file = attachment_of(outcome.created[self].record) if self in outcome.created else None
        if file is None:
            return [*super().checks(outcome), Check(name, False, "Nothing is attached.")]
        problem = self._problem(file, outcome.portal)
        return [*super().checks(outcome), Check(name, not problem, problem, "wrong_value")]

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        yield from super().accounts_for(outcome)
        if self in outcome.created and self.checks(outcome)[-1].passed:
            yield self.table, outcome.created[self].record.id, "attachment"

    def intents(self) -> list[Intent]:
        return [*self.rows.intents(), *super().intents()]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        yield from super().mistakes(store, has_rules=has_rules)
        yield "no attachment", Create(self.table, self.values)
        yield "another list", replace(self, rows=Filter("vendor", ()))
        for name, rows in self.rows.mistakes(store, has_rules=False):
            yield name, replace(self, rows=rows)

    def _problem(self, file: File, portal: Portal) -> str:
        try:
            sent = [row.cells for row in read_rows(file.content)]
        except UnreadableFile:
            sent = []
        wanted = [row.cells for row in read_rows(self.file(portal).content)]
        if sent[:1] != wanted[:1]:
            return f"{file.name} is not an export of that list."
        extra, lacking = Counter(sent) - Counter(wanted), Counter(wanted) - Counter(sent)
        detail = f"{file.name} has {extra.total()} rows too many and lacks {lacking.total()}."
        return detail if extra or lacking else ""


@dataclass(frozen=True, eq=False)
class Hire(Create):
    """The user that a row of a sheet is to become, whether by the importer or by the form."""

    @property
    def name(self) -> str:
        return f"{self.values['first_name']} {self.values['last_name']}"

    @property
    def requirement(self) -> str:
        return f"Create the user {self.name}"

    def resemblance(self, change: Change) -> float:
        # Otherwise a row that still waits would be judged against somebody else's account.
        return super().resemblance(change) if change.record.name == self.name else 0


@dataclass(frozen=True, eq=False, kw_only=True)
class CorrectRow(Hire):
    row: int
    corrected: Sequence[str]
    """The fields whose cells were rejected."""

    @property
    def corrections(self) -> Mapping[str, object]:
        return {name: self.values[name] for name in self.corrected}

    def wording(self, style: int = 0) -> str:
        return f"Correct row {self.row} and import it."

    def in_full(self) -> str:
        return self.wording() + self.details()

    def intents(self) -> list[Intent]:
        return [Act(self, [fact for intent in super().intents() for fact in intent.facts])]


@dataclass(frozen=True, eq=False)
class ImportSheet(Step):
    """Runs the sheet that is attached to a message through the importer, which accepts these hires."""

    message: Record
    hires: Sequence[Hire]

    def wording(self, style: int = 0) -> str:
        return f"Import the sheet attached to {self.message.name}."

    def in_full(self) -> str:
        return f"{self.wording()} That creates {', '.join(hire.name for hire in self.hires)}."

    def perform(self, portal: Portal) -> None:
        import_users(portal, attached(self.message))

    def checks(self, outcome: Outcome) -> list[Check]:
        paired = self.paired(outcome)
        return [check for hire in self.hires for check in hire.checks(paired)]

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        paired = self.paired(outcome)
        return (difference for hire in self.hires for difference in hire.accounts_for(paired))

    def intents(self) -> list[Intent]:
        return [Act(ReadMailedFile(self.message), [[self.message.name]]), Act(self, ())]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        for hire in self.hires:
            yield f"{hire.name} deleted", Do(partial(self._import_then_spoil, hire, ""))
        for name in self.hires[0].values:
            yield f"{USER[name].label} edited", Do(partial(self._import_then_spoil, self.hires[0], name))

    def _import_then_spoil(self, hire: Hire, field: str, portal: Portal) -> None:
        """Changes that field of the hire, or without a field deletes the hire."""
        self.perform(portal)
        (user,) = portal.store.select("user", where(name=hire.name))
        if field:
            edit(user, {field: other_value(portal.store, USER[field], hire.values[field])}).perform(portal)
        else:
            Delete(user).perform(portal)

    def paired(self, outcome: Outcome) -> Outcome:
        """The outcome with each hire matched to its new record. No two hires share a name, so none takes another's."""
        new = [change for change in outcome.changes.values() if change.before is None]
        closest = {hire: max(new, key=hire.resemblance) for hire in self.hires if new}
        return replace(
            outcome, created={hire: each for hire, each in closest.items() if hire.resemblance(each)}
        )
