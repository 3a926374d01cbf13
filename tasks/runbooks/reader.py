"""Reading on demand: nothing is opened twice, and each look is noted as a step."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, TypeVar

from workarena_pp.portal.charts import Chart
from workarena_pp.portal.entries import Entry
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Kind, Record
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import ReadChart, ReadRecord, Step
from workarena_pp.steps.desk import Browse, ReadActivity, ReadAttachment, ReadHandbook
from workarena_pp.tasks.runbooks.part import DAY, Ref, Type, typed
from workarena_pp.tasks.runbooks.sources import Sources, StoreSources

T = TypeVar("T")
Memory = dict[Hashable, Any]
"""What each look showed. Readers that share one share their reading."""


@dataclass
class Look:
    step: Callable[[StoreSources, Sequence[str]], Step]
    """Makes its step, from the fields that were used."""
    fields: dict[str, None] = field(default_factory=dict)


class Reader:
    def __init__(self, sources: Sources, memory: Memory) -> None:
        self.sources, self.memory = sources, memory
        self.log: dict[Hashable, Look] = {}
        """Each look and write, in order."""
        self.writes: list[Step] = []
        self.queries: dict[tuple[str, Query], list[Record]] = {}
        """Each list that was read before any write to its table."""
        self._written_tables: list[str] = []
        self._seen: dict[Ref, tuple[Record, Look, bool]] = {}
        """Each record, the look that showed it, and whether that showed it whole."""

    def rows(self, table: str, query: Query, why: str = "") -> list[Ref]:
        after = tuple(self.writes) if self.has_written(table) else ()
        key = table, query, after

        def step(sources: StoreSources, fields: Sequence[str]) -> Step:
            # A record that the shift creates has no number that can be known beforehand.
            old = [each for each in records if each.id < sources.portal.store.next_id(table)]
            return Browse(TABLES[table], query, old, fields, why=why)

        records = self._look(key, lambda: self.sources.rows(table, query, after), step)
        self.queries.setdefault((table, query), records)
        refs = [Ref(table, record.name) for record in records]
        for ref, record in zip(refs, records, strict=True):
            self._seen.setdefault(ref, (record, self.log[key], False))
        return refs

    def record(self, ref: Ref, names: Iterable[str] = ()) -> Record:
        """The record as it was first seen. It is opened unless a list can show these fields."""
        table = TABLES[ref.table]
        is_long = any(table[name].kind is Kind.LONG_TEXT and name not in table.columns for name in names)
        if ref not in self._seen or (is_long and not self._seen[ref][2]):
            whole = self._look(
                ref, lambda: self.sources.record(ref), lambda _, fields: ReadRecord(whole, fields)
            )
            self._seen[ref] = whole, self.log[ref], True
        record, look, _ = self._seen[ref]
        look.fields |= dict.fromkeys(names)
        return record

    def cell(self, ref: Ref, name: str) -> Any:
        """The field as the record has it."""
        value, type = self.record(ref, [name])[name], Type.of(TABLES[ref.table][name])
        return date.fromisoformat(value[:10]) if value and type == DAY else typed(value, type)

    def entries(self, ref: Ref) -> list[Entry]:
        """Newest first."""
        entries = self._look(
            ("activity", ref),
            lambda: self.sources.entries(ref),
            lambda sources, _: ReadActivity(sources.record(ref), entries),
        )
        return entries

    def attachment(self, ref: Ref, name: str) -> str:
        text = self._look(
            ("attachment", ref, name),
            lambda: self.sources.attachment(ref, name),
            lambda sources, _: ReadAttachment(sources.record(ref), name, text),
        )
        return text

    def chart(self, title: str) -> Chart:
        why = f'The chart is called "{title}".'
        chart = self._look(
            ("chart", title), lambda: self.sources.chart(title), lambda *_: ReadChart(chart, why=why)
        )
        return chart

    def article(self, number: str) -> None:
        self._look(number, lambda: self.sources.article(number), lambda *_: ReadHandbook(number))

    def note(self, step: Step) -> None:
        """Adds a reading step that a part made itself."""
        self.log[step] = Look(lambda *_: step)

    def write(self, table: str, step: Step) -> None:
        self.sources.write(step)
        self.writes.append(step)
        self._written_tables.append(table)
        self.note(step)

    def has_written(self, table: str) -> bool:
        return table in self._written_tables

    def forget(self) -> None:
        self.memory.clear()
        self._seen.clear()

    def _look(
        self, key: Hashable, fetch: Callable[[], T], step: Callable[[StoreSources, Sequence[str]], Step]
    ) -> T:
        if key not in self.memory:
            self.memory[key] = fetch()
        if key not in self.log:
            self.log[key] = Look(step)
        shown: T = self.memory[key]
        return shown
