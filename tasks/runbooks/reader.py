"""Reading on demand: nothing is opened twice, and each look is noted as a step."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from itertools import takewhile
from typing import Any, TypeVar

from workarena_pp.portal.charts import Chart
from workarena_pp.portal.entries import Entry
from workarena_pp.portal.query import Condition, Query
from workarena_pp.portal.schema import Kind, Record
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import ReadChart, ReadRecord, Step
from workarena_pp.steps.desk import Browse, ReadAttachment, ReadHandbook, SendMail
from workarena_pp.steps.live import TakeBack
from workarena_pp.tasks.runbooks.part import DAY, TEXT, Ref, Type, typed
from workarena_pp.tasks.runbooks.sources import Sources, StoreSources

T = TypeVar("T")
MakeStep = Callable[[StoreSources, Sequence[str]], Step]
"""Makes a look's step, from the fields that were used."""


class Memory(defaultdict[str, dict[Hashable, Any]]):
    """What each look showed, by table. Readers that share a memory fetch nothing twice."""

    def __init__(self, **tables: dict[Hashable, Any]) -> None:
        super().__init__(dict, tables)


@dataclass
class Look:
    """One read or write in a reader's log, with the fields that were used from it."""

    step: MakeStep
    fields: dict[str, None] = field(default_factory=dict)


class Reader:
    def __init__(self, sources: Sources, memory: Memory | None = None) -> None:
        self.sources, self.memory = sources, Memory() if memory is None else memory
        self.log: dict[Hashable, Look] = {}
        """Each look and write, in order."""
        self.writes: list[Step] = []
        self.queries: dict[tuple[str, Query], list[Record]] = {}
        """Each list as it was first read."""
        self.stand_ins: dict[Hashable, Hashable] = {}
        """For a record that a list has shown in place of its page, that list's key in the log."""
        self.written_tables: set[str] = set()
        self._news: list[Entry] = []
        self._seen: dict[str, dict[Ref, tuple[Record, Look, bool]]] = defaultdict(dict)
        """For each table, the records seen, each with the look that showed it and whether that showed it whole."""

    def rows(self, table: str, query: Query, why: str = "") -> list[Ref]:
        after = tuple(self.writes) if table in self.written_tables else ()
        key = table, query, after

        def step(sources: StoreSources, fields: Sequence[str]) -> Step:
            # A record that the shift creates has no number that can be known beforehand.
            first_new = sources.portal.store.next_id(table)
            old = [each for each in records if each.id < first_new]
            return Browse(TABLES[table], query, old, fields, why=why)

        def fetch() -> tuple[list[Record], list[Ref]]:
            found = self.sources.rows(table, query, after)
            return found, [Ref(table, record.name) for record in found]

        records, refs = self._look(table, key, fetch, step)
        self.queries.setdefault((table, query), records)
        seen, look = self._seen[table], self.log[key]
        for ref, record in zip(refs, records, strict=True):
            if ref not in seen:
                seen[ref] = record, look, False
        return list(refs)

    def listing(self, table: str, query: Query, columns: Sequence[str], why: str = "") -> list[Record]:
        """The records of a list, with `columns` noted as read."""
        refs = self.rows(table, query, why)
        if refs:
            self.record(refs[0], columns)
        return [self._seen[table][ref][0] for ref in refs]

    def open_together(self, refs: Sequence[Ref]) -> None:
        """Reads records of one table in one list, in place of opening each."""
        table, refs = refs[0].table, list(dict.fromkeys(refs))
        query = Query(tuple(Condition(TABLES[table].key.name, "is", each.name) for each in refs), "any")
        why = "Rules go by site and department, and one list can show those of all the requesters."
        for record in self.listing(table, query, (), why):
            self.memory[table][ref := Ref(table, record.name)] = record
            self.stand_ins[ref] = table, query, ()

    def record(self, ref: Ref, names: Iterable[str] = ()) -> Record:
        """The record as it was first seen. It is opened unless a list can show these fields."""
        seen = self._seen[ref.table].get(ref)
        if seen is None or not (seen[2] or _unlisted(ref.table).isdisjoint(names)):
            whole = self._open(ref, seen[0] if seen else None)
            seen = self._seen[ref.table][ref] = whole, self.log[ref], True
        record, look, _ = seen
        for name in names:
            look.fields[name] = None
        return record

    def cell(self, ref: Ref, name: str) -> Any:
        """The field as the record has it."""
        return _typed_cell(self.record(ref, (name,)), name)

    def cell_now(self, ref: Ref, name: str, *, after: Hashable) -> Any:
        """The field as the record has it after this event, for which the record is opened again."""
        record = self.sources.record_now(ref)
        self.note(ReadRecord(record, [name], after=after))
        return _typed_cell(record, name)

    def news(self, ticket: Ref) -> list[Entry]:
        """The ticket's entries as they are now, newest first."""
        if (key := ("news", ticket, len(self.writes))) not in self.log:
            record, coming = self.record(ticket), self.sources.coming
            entries = self.sources.news(ticket, self.writes)
            self._news = entries
            self.log[key] = Look(lambda sources, _: sources.news_step(record, entries, coming))
        return self._news

    def entries(self, ref: Ref) -> list[Entry]:
        """The record's activity entries, newest first."""
        seen = self._seen[ref.table].get(ref)
        entries = self._look(
            ref.table,
            ("activity", ref),
            lambda: self.sources.entries(ref),
            lambda sources, _: sources.activity_step(seen[0] if seen else sources.record(ref), entries),
        )
        return entries

    def attachment(self, ref: Ref, name: str) -> str:
        text = self._look(
            "attachment",
            ("attachment", ref, name),
            lambda: self.sources.attachment(ref, name),
            lambda sources, _: ReadAttachment(sources.record(ref), name, text),
        )
        return text

    def chart(self, title: str) -> Chart:
        why = f'The chart is called "{title}".'
        chart = self._look(
            "report", title, lambda: self.sources.chart(title), lambda *_: ReadChart(chart, why=why)
        )
        return chart

    def article(self, number: str) -> None:
        if number not in self.log:
            self._look(
                "article", number, lambda: self.sources.article(number), lambda *_: ReadHandbook(number)
            )

    def note(self, step: Step) -> None:
        """Adds a reading step that a part made itself."""
        self.log[step] = Look(lambda *_: step)

    def write(self, table: str, step: Step) -> None:
        self.sources.write(step)
        self.writes.append(step)
        self.written_tables.add(table)
        self.note(step)

    def take_back(self) -> list[Step]:
        """Undoes the writes so far, except for mail, and returns them all."""
        earlier, self.writes, self.written_tables = self.writes, [], set()
        for step in (TakeBack(each) for each in reversed(earlier) if not isinstance(each, SendMail)):
            self.sources.write(step)
            self.note(step)
        return earlier

    def saw_before_writing(self, ref: Ref) -> bool:
        """Whether the look that shows the record came before the first write."""
        looks = takewhile(lambda each: each[0] not in self.writes, self.log.items())
        return any(look is self._seen[ref.table][ref][1] for _, look in looks)

    def forget(self, *tables: str) -> None:
        """Forgets what these tables showed, as they have changed."""
        for table in tables:
            self.memory.pop(table, None)
            self._seen.pop(table, None)

    def _open(self, ref: Ref, listed: Record | None) -> Record:
        whole = self._look(
            ref.table,
            ref,
            lambda: self.sources.record(ref) if listed is None else self.sources.opened(listed),
            lambda _, fields: ReadRecord(whole, fields),
        )
        return whole

    def _look(self, table: str, key: Hashable, fetch: Callable[[], T], step: MakeStep) -> T:
        memory = self.memory[table]
        if key not in memory:
            memory[key] = fetch()
        if key not in self.log:
            self.log[key] = Look(step)
        shown: T = memory[key]
        return shown


def _typed_cell(record: Record, name: str) -> Any:
    value, type = record.cells[name], field_type(record.table.name, name)
    if type == TEXT:
        return value
    return date.fromisoformat(str(value)[:10]) if value and type == DAY else typed(value, type)


@cache
def field_type(table: str, name: str) -> Type:
    return Type.of(TABLES[table][name])


@cache
def _unlisted(name: str) -> frozenset[str]:
    table = TABLES[name]
    return frozenset(each.name for each in table.fields if each.kind is Kind.LONG_TEXT) - set(table.columns)
