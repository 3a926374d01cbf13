"""Where a runbook's reading comes from, and where its writes go."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from workarena_pp.portal import activity
from workarena_pp.portal.background.chatter import chatter_count
from workarena_pp.portal.charts import Chart, chart_of
from workarena_pp.portal.entries import Entry, stored_entries
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.steps.desk import ReadActivity
from workarena_pp.steps.live import ReadNews
from workarena_pp.steps.step import Step, perform
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.happening import Happening
from workarena_pp.tasks.runbooks.part import Ref


class Sources(ABC):
    """What an agent can read and write. No method gives more than the agent would be shown."""

    coming: Happening | None = None
    """What will come in on the ticket, where no portal is running to bring it."""

    @abstractmethod
    def rows(self, table: str, query: Query, after: Sequence[Step]) -> list[Record]:
        """The list as it stands once the writes `after` are made."""

    @abstractmethod
    def record(self, ref: Ref) -> Record: ...

    def opened(self, listed: Record) -> Record:
        """The whole of a record that a list has shown."""
        return self.record(Ref(listed.table.name, listed.name))

    @abstractmethod
    def entries(self, ref: Ref) -> list[Entry]:
        """The record's activity entries, newest first. Everyday talk may be left out."""

    def news(self, ticket: Ref, after: Sequence[Step]) -> list[Entry]:
        """The ticket's entries once these writes have been made for it."""
        return self.entries(ticket)

    def record_now(self, ref: Ref) -> Record:
        """The record once work on the ticket has begun."""
        return self.record(ref)

    @abstractmethod
    def attachment(self, ref: Ref, name: str) -> str: ...

    @abstractmethod
    def chart(self, title: str) -> Chart: ...

    @abstractmethod
    def article(self, number: str) -> None: ...

    @abstractmethod
    def write(self, step: Step) -> None: ...


class StoreSources(Sources):
    """Reads a portal directly, and leaves it as it was."""

    def __init__(self, portal: Portal, coming: Happening | None = None) -> None:
        self.portal, self.coming = portal, coming

    def rows(self, table: str, query: Query, after: Sequence[Step]) -> list[Record]:
        if not after:
            return self.portal.store.select(table, query)
        with self.portal.store.rehearsal():
            perform(after, self.portal)
            return self.portal.store.select(table, query)

    def record(self, ref: Ref) -> Record:
        return self.portal.store.get_many(ref.table, [self._id(ref)])[0]

    def opened(self, listed: Record) -> Record:
        return listed

    def entries(self, ref: Ref) -> list[Entry]:
        subject = f"{ref.table}/{self._id(ref)}"
        return sorted(stored_entries(self.portal.store, subject), key=lambda entry: entry.time)[::-1]

    def news(self, ticket: Ref, after: Sequence[Step]) -> list[Entry]:
        has_come = [self.coming.entry] if self.coming and self.coming.follows(after) else []
        return [*has_come, *self.entries(ticket)]

    def record_now(self, ref: Ref) -> Record:
        record, edits = self.record(ref), self.coming.edits.get(ref, {}) if self.coming else {}
        cells = {name: record.table[name].parse(value) for name, value in edits.items()}
        return replace(record, cells={**record.cells, **cells})

    def activity_step(self, record: Record, entries: Sequence[Entry]) -> Step:
        return ReadActivity(record, entries, self._pages(record, len(entries)))

    def news_step(self, ticket: Record, entries: Sequence[Entry], coming: Happening | None) -> Step:
        if not (coming and coming.entry in entries):
            return ReadNews(ticket, entries, self._pages(ticket, len(entries)))
        field_changes = 2 if coming.question else coming.ticket in coming.edits
        return ReadNews(
            ticket, entries, self._pages(ticket, len(entries) + field_changes), after=coming.event
        )

    def _pages(self, record: Record, entries: int) -> int:
        return max(1, -(-(entries + chatter_count(record, self.portal.chatter)) // activity.ENTRIES_PER_PAGE))

    def attachment(self, ref: Ref, name: str) -> str:
        files = activity.attachments(self.portal, self.record(ref))
        if name not in files:
            raise Redraw(f"{ref.name} has no file {name}.")
        return files[name]

    def chart(self, title: str) -> Chart:
        return chart_of(self.portal.store, self.record(Ref("report", title)))

    def article(self, number: str) -> None:
        pass

    def write(self, step: Step) -> None:
        pass

    def _id(self, ref: Ref) -> int:
        ids = self.portal.store.named(*ref)
        if len(ids) != 1:
            raise Redraw(f"{len(ids)} {ref.table} records are named {ref.name}.")
        return ids[0]
