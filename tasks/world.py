"""The portal before an episode starts, as a task's generator sees it."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import Any

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background import as_stored, words
from workarena_pp.portal.background.rows import draw_row
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import Query, where
from workarena_pp.portal.schema import Field, Kind, Record, Values
from workarena_pp.portal.site import Site
from workarena_pp.portal.state import THEMES, Mark, Portal, UserSession
from workarena_pp.portal.store import FIRST_ID
from workarena_pp.portal.tables import TABLES
from workarena_pp.tasks.drawing import Redraw


class World:
    """A private copy of the company, to which a generator adds the rows of its task."""

    def __init__(self, seed: int, dice: Dice, site: Site) -> None:
        self.seed = seed
        self.dice = dice
        self._company = site.company()
        self.staff = self._company.staff
        self._departments = {name: each for each, people in self.staff.items() for name in people}
        self._people_drawn: set[tuple[str, str]] = set()
        self.store = self._company.copy()
        self.agent = self.add(
            "user",
            job_title="Service Desk Administrator",
            department="IT",
            access_profile="Administrator",
            active=True,
            locked_out=False,
        )
        """The account that the agent is signed in with."""
        session = UserSession(self.agent.id, self.agent.id)
        self.portal = Portal(site, self.store, session, theme=dice.pick(THEMES))

    def names(self, table: str) -> Sequence[str]:
        """The names of the table's background records."""
        return self._company.names[table]

    def draw(self, table: str, **given: Any) -> Values:
        """Plausible values for a new record, without adding it."""
        if table == "user":
            first, last = self.new_name()
            given = {"first_name": first, "last_name": last} | given
        given = {name: value.name if isinstance(value, Record) else value for name, value in given.items()}
        row = draw_row(TABLES[table], self.dice, self.names, given)
        for field in TABLES[table].fields:
            value = row.get(field.name)
            if field.unique and value and self.store.count(table, where(**{field.name: value})):
                raise Redraw(f"The {field.label} {value} is taken.")
        return row

    def add(self, table: str, **given: Any) -> Record:
        """Adds a record with these values and plausible others, under a number like any other."""
        row = self.draw(table, **given)
        while True:
            id = self.dice.between(FIRST_ID, self.store.next_id(table))
            if self.store.get(table, id) is None:
                return self.store.insert(table, row, by=row["updated_by"], id=id)

    def put(self, table: str, **given: Any) -> tuple[int, str]:
        """Adds a record and returns its id and name. It checks only the given values, at a quarter of `add`'s cost."""
        schema, store = TABLES[table], self.store
        if table == "user" and "last_name" not in given:
            given = dict(zip(("first_name", "last_name"), self.new_name(), strict=True)) | given
        given = {name: _checked(schema[name], value) for name, value in given.items()}
        while store.has(table, id := self.dice.between(FIRST_ID, store.next_id(table))):
            pass
        row = as_stored(schema, id, draw_row(schema, self.dice, self.names, given), self._id_of)
        if store.named(table, name := str(row[schema.key.name])):
            raise Redraw(f"The name {name} is taken.")
        store.load(table, [(id, row)])
        return id, name

    def put_earlier(self, table: str, **given: Any) -> tuple[int, str]:
        """Like `put`, for a record that was made some months ago unless `created` says when."""
        created = given.get("created") or self.dice.moment(TODAY, -240, -45)
        return self.put(table, **{"created": created, "updated": created, **given})

    def _department_of(self, name: str) -> Any:
        return self.store.cells("user", ["department"], where(name=name))[0][0]

    def _id_of(self, table: str, name: str) -> int:
        if len(ids := self.store.named(table, name)) != 1:
            raise ValueError(f"{len(ids)} {table} records are named {name!r}.")
        return ids[0]

    def add_report(
        self,
        title: str,
        chart: str,
        source: str,
        group_by: str,
        *,
        sum_of: str = "",
        query: Query | None = None,
    ) -> Record:
        """A chart of the rows of `source` that match `query`: their count, or the sum of a field."""
        shown = {"source": source, "group_by": group_by, "sum_of": sum_of}
        return self.add("report", title=title, chart=chart, conditions=(query or Query()).encode(), **shown)

    def add_entries(self, entries: Iterable[tuple[str, str, str, str]]) -> None:
        """Adds to activity streams. Each entry is a record as "table/id", a time, an author and a text."""
        blank = dict.fromkeys(TABLES["activity"].by_name)
        rows = (
            {**blank, "subject": subject, "time": time, "author": author, "text": text}
            | {
                "department": self._departments.get(author) or self._department_of(author),
                "kind": self.dice.phrase("Comment", "Work note"),
            }
            for subject, time, author, text in entries
        )
        self.store.load("activity", list(enumerate(rows, self.store.next_id("activity"))))

    def update(self, record: Record, **values: Any) -> Record:
        kept = {"updated": record["updated"]}
        return self.store.update(record.table.name, record.id, kept | values, by=record["updated_by"])

    def remove(self, table: str, ids: Iterable[int]) -> None:
        """Takes background rows out, along with the references to them."""
        self.store.forget(table, ids)

    def pick(self, table: str, count: int, **values: Any) -> list[Record]:
        """Draws `count` different records with these values; None stands for empty."""
        ids = self.store.ids(table, where(**values))
        if table == "user":
            ids = [id for id in ids if id != self.agent.id]
        if len(ids) < count:
            raise Redraw(f"Fewer than {count} {table} records have {values}.")
        return self.store.get_many(table, self.dice.sample(ids, count))

    def colleagues(self, count: int) -> list[Record]:
        return self.pick("user", count, active=True)

    def lead_of(self, department: str) -> str:
        """The name of one of the department's managers."""
        return self.dice.pick(self.staff[department][1:5])

    def member_of(self, department: str) -> str:
        """The name of someone in the department who neither manages nor issues notices."""
        return self.dice.pick(self.staff[department][8:])

    def new_name(self) -> tuple[str, str]:
        """A first and last name that nobody has."""
        while True:
            name = self.dice.pick(words.FIRST_NAMES), self.dice.pick(words.LAST_NAMES)
            if name not in self._people_drawn and not self.store.named("user", " ".join(name)):
                self._people_drawn.add(name)
                return name

    def tag(self) -> str:
        """A marker such as #KD-4821, by which a request points at its records."""
        return "#" + self.dice.code("??-####")

    def restrict(self, scope: str, name: str, mark: Mark) -> None:
        """Takes a table's field, or a catalog item's option, away or marks it as unusable."""
        self.portal.restrictions[scope, name] = mark


def _checked(field: Field, value: Any) -> Any:
    parsed = field.parse(value)
    if parsed and field.kind is Kind.DATETIME:
        return datetime.fromisoformat(str(parsed))
    return date.fromisoformat(str(parsed)) if parsed and field.kind is Kind.DATE else parsed
