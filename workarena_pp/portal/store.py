"""An episode's private database. Every write passes through here, which is what makes the diff whole."""

import sqlite3
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from workarena_pp.portal import sql
from workarena_pp.portal.clock import NOW
from workarena_pp.portal.query import EVERYTHING, Query
from workarena_pp.portal.schema import DELETED, Field, InvalidValue, Kind, Record, Table, Value
from workarena_pp.portal.tables import TABLES
from workarena_pp.portal.validation import broken_rules, stored

Row = dict[str, Value]
"""A record as stored, with references as ids."""
Write = tuple[str, int, Row | None]
"""A table, a record's id, and the cells that were set, or None for a deletion."""
FIRST_ID = 10_001


class InvalidRecord(ValueError):
    def __init__(self, errors: Mapping[str, str]) -> None:
        super().__init__(" ".join(errors.values()))
        self.errors = dict(errors)


@dataclass(frozen=True)
class Change:
    """A record that differs from the start. A new one is compared with an untouched form."""

    before: Record | None
    after: Record | None
    fields: tuple[str, ...]
    """The fields that differ, without bookkeeping and derived ones."""

    @property
    def record(self) -> Record:
        record = self.after or self.before
        assert record is not None
        return record


class _Written(NamedTuple):
    table: str
    id: int
    before: Row | None
    after: Row | None
    is_own: bool


class Store:
    def __init__(self) -> None:
        # The server's threads and the grader take turns under the portal's lock.
        self._db = sqlite3.connect(
            ":memory:", check_same_thread=False, isolation_level=None, cached_statements=512
        )
        self._at_start: dict[tuple[str, int], Row | None] = {}
        self._journal: list[_Written] = []
        self._settled_at = 0
        self._originals: Mapping[tuple[str, int], Row | None] = {}
        """The rows that were written before the last `settle`, as they first were."""
        self._by_others: set[tuple[str, int, str, Value]] = set()
        self._is_own = True
        self.listener: Callable[[Change], None] | None = None
        """Called after each of the user's writes. What it writes in turn is not the user's."""
        self.happened: dict[Hashable, Any] = {}
        """What the listener remembers. A rehearsal takes it back with the rows."""
        # Ids are never reused, so a new record cannot pass for a deleted one.
        self._next_id: dict[str, int] = {}

    def add_tables(self, tables: Iterable[Table], *, next_id: int = FIRST_ID) -> None:
        for table in tables:
            self._db.executescript(sql.create_table(table))
            self._next_id[table.name] = next_id

    def add_index(self, table: str, name: str) -> None:
        self._db.execute(sql.create_index(TABLES[table], TABLES[table][name]))

    def copy(self) -> "Store":
        twin = Store()
        twin._next_id = dict(self._next_id)
        self._db.backup(twin._db)
        return twin

    def freeze(self) -> None:
        """Makes every later write an error. A copy can be written."""
        self._db.execute("PRAGMA query_only = ON")

    def close(self) -> None:
        self._db.close()

    def __del__(self) -> None:
        # A connection refers to itself, so its megabytes would wait for a full garbage collection.
        self.close()

    @property
    def writes(self) -> int:
        """The number of writes since the start."""
        return len(self._journal)

    def written_since(self, writes: int) -> list[tuple[str, int]]:
        """The table and id of each write after the first `writes`."""
        return [(each.table, each.id) for each in self._journal[writes:]]

    def was_written(self, table: str, id: int) -> bool:
        """Whether anyone has written the record since the last `settle`."""
        return (table, id) in self._at_start

    def first_writes(self) -> dict[tuple[str, int], int]:
        """For each record that the user has written since the last `settle`, how many writes came before."""
        recent = enumerate(self._journal[self._settled_at :], self._settled_at)
        return {(each.table, each.id): at for at, each in reversed(list(recent)) if each.is_own}

    def get(self, table: str, id: int) -> Record | None:
        found = self._db.execute(sql.by_id(table), (id,)).fetchone()
        return _shown(TABLES[table], found) if found else None

    def has(self, table: str, id: int) -> bool:
        return self._db.execute(f'SELECT 1 FROM "{table}" WHERE id = ?', (id,)).fetchone() is not None

    def at_start(self, table: str, id: int) -> Record | None:
        """The record as the episode found it."""
        written = next((each for each in (self._originals, self._at_start) if (table, id) in each), None)
        row = written[table, id] if written else self._row(table, id)
        return self._record(TABLES[table], id, row) if row else None

    def get_many(self, table: str, ids: Iterable[int]) -> list[Record]:
        """The records with these ids that exist, in the order given."""
        return [record for id in ids if (record := self.get(table, id))]

    def referred(self, record: Record, field: Field) -> Record | None:
        """The record that the reference points to, which its name alone may not tell."""
        id = (self._row(*record.table_and_id) or {}).get(field.name)
        return self.get(field.target, id) if isinstance(id, int) else None

    def referred_at_start(self, record: Record, name: str) -> Value:
        """The id that a reference held at the start, in a record that has been written since."""
        return (self._at_start[record.table_and_id] or {}).get(name)

    def get_named(self, table: str, name: str) -> Record | None:
        """The record with this name, in a table where no two share one."""
        return next(iter(self.get_many(table, self.named(table, name))), None)

    def named(self, table: str, name: str) -> list[int]:
        key = TABLES[table].key.name
        found = self._db.execute(f'SELECT id FROM "{table}" WHERE "{key}" = ? COLLATE NOCASE', (name,))
        return [id for (id,) in found]

    def is_taken(self, table: Table, field: Field, id: int, value: Value) -> bool:
        """Whether another record than this one has the value."""
        statement = f'SELECT 1 FROM "{table.name}" WHERE "{field.name}" = ? COLLATE NOCASE AND id != ?'
        return self._db.execute(statement, (value, id)).fetchone() is not None

    def name_of(self, table: str, id: Value) -> str:
        key = TABLES[table].key.name
        found = self._db.execute(f'SELECT "{key}" FROM "{table}" WHERE id = ?', (id,)).fetchone()
        return str(found[0]) if found else DELETED

    def count(self, table: str, query: Query = EVERYTHING) -> int:
        source, parameters = sql.source(TABLES[table], query)
        return int(self._db.execute(f"SELECT count(*) {source}", parameters).fetchone()[0])

    def ids(self, table: str, query: Query = EVERYTHING, limit: int = -1, offset: int = 0) -> list[int]:
        return [id for (id,) in self._select(TABLES[table], "t.id", query, limit, offset)]

    def cells(self, table: str, names: Sequence[str], query: Query = EVERYTHING) -> list[tuple[Value, ...]]:
        """The named fields of each row, in the list's order."""
        columns = ", ".join(sql.shown(TABLES[table][name]) for name in names)
        return self._select(TABLES[table], columns, query).fetchall()

    def select(self, table: str, query: Query = EVERYTHING, limit: int = -1, offset: int = 0) -> list[Record]:
        if limit >= 0:
            # Only the rows of the page are worth showing in full.
            return self.get_many(table, self.ids(table, query, limit, offset))
        found = self._select(TABLES[table], sql.whole(table), query, offset=offset)
        return [_shown(TABLES[table], each) for each in found]

    def matching(self, table: str, query: Query, ids: Iterable[int]) -> set[int]:
        """Those of these records that the list shows."""
        source, parameters = sql.source(TABLES[table], query)
        listed = ", ".join(str(int(id)) for id in ids)
        found = self._db.execute(f"SELECT t.id {source} AND t.id IN ({listed})", parameters)
        return {id for (id,) in found}

    def next_id(self, table: str) -> int:
        return self._next_id[table]

    def every_key(self) -> set[tuple[str, int]]:
        ids = {table: self._db.execute(f'SELECT id FROM "{table}"') for table in self._next_id}
        return {(table, id) for table, found in ids.items() for (id,) in found}

    def as_writes(self, keys: Iterable[tuple[str, int]]) -> list[Write]:
        """The writes that would give another store these records as they are here."""
        return [(table, id, self._row(table, id)) for table, id in keys]

    def keep_ids_free(self, other: "Store") -> None:
        """Keeps new records from getting an id that the other store has given out."""
        self._next_id = {table: max(id, other.next_id(table)) for table, id in self._next_id.items()}

    def insert(self, table: str, values: Mapping[str, object], *, by: str, id: int | None = None) -> Record:
        schema = TABLES[table]
        id = self._next_id[table] if id is None else id
        row: Row = {field.name: field.initial for field in schema.fields}
        row |= {"created": NOW.isoformat(" ", "minutes"), "created_by": by}
        if schema.prefix:
            row["number"] = schema.number(id)
        return self._save(schema, id, row, values, by)

    def update(self, table: str, id: int, values: Mapping[str, object], *, by: str) -> Record:
        row = self._row(table, id)
        if row is None:
            raise InvalidRecord({"": f"That {TABLES[table].singular} no longer exists."})
        return self._save(TABLES[table], id, row, values, by)

    def delete(self, table: str, id: int) -> None:
        """References to the record stay, and read as deleted."""
        self._write(table, id, None)

    def load(self, table: str, rows: Iterable[tuple[int, Row]]) -> None:
        """Writes stored rows as they are. For building a database, before it starts."""
        names = TABLES[table].by_name
        cells_of = itemgetter(*names)
        cells = [(id, *cells_of(row)) for id, row in rows]
        # One transaction costs less than one for each row.
        with self.rehearsal(keep=True) if len(cells) > 1 else nullcontext():
            self._db.executemany(f'INSERT OR REPLACE INTO "{table}" VALUES (?{", ?" * len(names)})', cells)
        self._next_id[table] = max(self._next_id[table], max(map(itemgetter(0), cells), default=0) + 1)

    def forget(self, table: str, ids: Iterable[int]) -> None:
        """Removes rows and every reference to them. For building a database, before it starts."""
        listed = ", ".join(str(int(id)) for id in ids)
        self._db.execute(f'DELETE FROM "{table}" WHERE id IN ({listed})')
        for other in map(TABLES.__getitem__, self._next_id):
            for name in (field.name for field in other.fields if field.target == table):
                self._db.execute(f'UPDATE "{other.name}" SET "{name}" = NULL WHERE "{name}" IN ({listed})')

    def start(self) -> None:
        """Makes the present state the one that `changes` compares with."""
        self._at_start.clear()
        self._journal.clear()

    def settle(self) -> None:
        """Makes `changes` compare with the present state, and unlike `start` keeps the episode's history."""
        self._originals = {**self._at_start, **self._originals}
        self._at_start, self._by_others, self._settled_at = {}, set(), self.writes

    def changes(self) -> list[Change]:
        """What the user has changed. A cell that holds what someone else wrote to it is left out."""
        changes = []
        for (table, id), before in self._at_start.items():
            schema = TABLES[table]
            if schema.scratch:
                continue
            after = self._row(table, id)
            if before is None and (after is None or _is_void(schema, after)):
                continue
            fields = tuple(
                name
                for name in _differing(schema, before, after)
                if after and (table, id, name, after[name]) not in self._by_others
            )
            if fields or before is None or after is None:
                changes.append(self._change(schema, id, before, after, fields))
        return changes

    @contextmanager
    def rehearsal(self, *, keep: bool = False) -> Iterator[None]:
        """Takes back whatever is written inside. With `keep`, only if an exception ends it."""
        at_start, next_id, writes = dict(self._at_start), dict(self._next_id), self.writes
        others = self._settled_at, self._originals, set(self._by_others), dict(self.happened)
        self._db.execute("SAVEPOINT rehearsal")
        kept = False
        try:
            yield
            kept = keep
        finally:
            if not kept:
                self._db.execute("ROLLBACK TO rehearsal")
                self._at_start, self._next_id = at_start, next_id
                self._settled_at, self._originals, self._by_others, self.happened = others
                del self._journal[writes:]
            self._db.execute("RELEASE rehearsal")

    @contextmanager
    def as_others(self) -> Iterator[None]:
        """Counts the writes inside the block as someone else's, not the user's."""
        was_own, self._is_own = self._is_own, False
        try:
            yield
        finally:
            self._is_own = was_own

    @contextmanager
    def as_of(self, writes: int) -> Iterator[None]:
        """Inside the block, the rows are as they stood just after that many of the user's own writes."""
        ends = [0, *(count for count, each in enumerate(self._journal, 1) if each.is_own)]
        rows = self._at_start | {(each.table, each.id): each.after for each in self._journal[: ends[writes]]}
        with self.rehearsal():
            for (table, id), row in rows.items():
                self._write(table, id, row)
            yield

    def history(self, since: int = 0, until: int | None = None) -> list[Write]:
        """The user's writes, with only the cells that each changed. `since` and `until` count everyone's writes."""
        return [
            (
                table,
                id,
                row and {name: cell for name, cell in row.items() if cell != (before or {}).get(name)},
            )
            for table, id, before, row, is_own in self._journal[since:until]
            if is_own
        ]

    def replay(self, history: Iterable[Write]) -> None:
        """Makes these writes again. The listener hears them, so what others did in answer is done again too."""
        for table, id, cells in history:
            before = self._row(table, id) or dict.fromkeys(TABLES[table].by_name)
            self._write(table, id, None if cells is None else before | cells)

    def _write(self, table: str, id: int, row: Row | None) -> None:
        schema, before = TABLES[table], self._row(table, id)
        # What someone else has added is, for the user, as good as there from the start.
        self._at_start.setdefault((table, id), before if before or self._is_own else row)
        self._journal.append(_Written(table, id, before, row, self._is_own))
        if row is None:
            self._db.execute(f'DELETE FROM "{table}" WHERE id = ?', (id,))
        else:
            self.load(table, [(id, row)])
        if not self._is_own and before and row:
            self._by_others.update((table, id, name, row[name]) for name in _differing(schema, before, row))
        if self._is_own and self.listener and (before or row) and not schema.scratch:
            with self.as_others():
                self.listener(self._change(schema, id, before, row, _differing(schema, before, row)))

    def _change(
        self, table: Table, id: int, before: Row | None, after: Row | None, fields: tuple[str, ...]
    ) -> Change:
        old, new = (self._record(table, id, row) if row else None for row in (before, after))
        return Change(old, new, fields)

    def _select(
        self, table: Table, columns: str, query: Query, limit: int = -1, offset: int = 0
    ) -> sqlite3.Cursor:
        source, parameters = sql.source(table, query)
        statement = f"SELECT {columns} {source} {sql.order(table, query)} LIMIT ? OFFSET ?"
        return self._db.execute(statement, [*parameters, limit, offset])

    def _row(self, table: str, id: int) -> Row | None:
        found = self._db.execute(f'SELECT * FROM "{table}" WHERE id = ?', (id,)).fetchone()
        return dict(zip(TABLES[table].by_name, found[1:], strict=True)) if found else None

    def _record(self, table: Table, id: int, row: Row) -> Record:
        cells = dict(row)
        for field in table.fields:
            if field.kind is Kind.BOOLEAN:
                cells[field.name] = bool(row[field.name])
            elif field.target and row[field.name] is not None:
                cells[field.name] = self.name_of(field.target, row[field.name])
        return Record(table, id, cells)

    def _save(self, table: Table, id: int, row: Row, values: Mapping[str, object], by: str) -> Record:
        row |= {"updated": NOW.isoformat(" ", "minutes"), "updated_by": by}
        errors = {}
        for name, given in values.items():
            try:
                row[name] = stored(self, table[name], given, row[name])
            except InvalidValue as error:
                errors[name] = str(error)
        errors = dict(broken_rules(self, table, id, row)) | errors
        if errors:
            raise InvalidRecord({name: errors[name] for name in table.by_name if name in errors})
        row |= {field.name: field.derive(row) for field in table.fields if field.derive}
        self._write(table.name, id, row)
        # The listener may have changed the row in answer.
        return self._record(table, id, (self.listener and self._row(table.name, id)) or row)


def _differing(table: Table, before: Row | None, after: Row | None) -> tuple[str, ...]:
    return tuple(
        field.name
        for field in table.fields
        if after
        and not field.automatic
        and after[field.name] != (before[field.name] if before else field.initial)
    )


def _is_void(table: Table, row: Row) -> bool:
    return table.void_when is not None and row[table.void_when[0]] == table.void_when[1]


def _shown(table: Table, found: Sequence[Any]) -> Record:
    cells = dict(zip(table.by_name, found, strict=False))
    for name in _flags(table.name):
        cells[name] = bool(cells[name])
    return Record(table, found[-1], cells)


@cache
def _flags(table: str) -> list[str]:
    return [field.name for field in TABLES[table].fields if field.kind is Kind.BOOLEAN]
