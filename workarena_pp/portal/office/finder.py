"""Searching an office table. A page's filter bar and a search function take the same criteria."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta

from workarena_pp.portal.query import Condition, Query, SortKey
from workarena_pp.portal.schema import Field, InvalidValue, Kind
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables import TABLES

MAX_WORDS = 12


@dataclass(frozen=True)
class Criterion:
    name: str
    label: str
    column: str = ""
    """The column that is tested. Empty for words, each of which may stand in any column."""
    test: str = "is"
    """One of "is", "contains", "from" and "until". Both ends of a period count."""

    def field(self, table: str) -> Field:
        """The filter bar's field for this criterion."""
        if self.test in ("from", "until"):
            return Field(self.name, self.label, Kind.DATE)
        if self.column and self.test == "is":
            return Field(self.name, self.label, Kind.CHOICE, TABLES[table][self.column].choices)
        return Field(self.name, self.label)


WORDS = Criterion("words", "Words")
CRITERIA: dict[str, tuple[Criterion, ...]] = {
    "email": (
        WORDS,
        Criterion("correspondent", "Person", "correspondent", "contains"),
        Criterion("folder", "Folder", "folder"),
        Criterion("first_day", "First day", "time", "from"),
        Criterion("last_day", "Last day", "time", "until"),
    ),
    "event": (
        WORDS,
        Criterion("participant", "Participant", "participant", "contains"),
        Criterion("first_day", "First day", "start", "from"),
        Criterion("last_day", "Last day", "start", "until"),
    ),
    "project_task": (
        WORDS,
        Criterion("assignee", "Assignee", "assignee", "contains"),
        Criterion("board", "Board", "board"),
        Criterion("stage", "Stage", "stage"),
        Criterion("due_from", "Due from", "due_date", "from"),
        Criterion("due_until", "Due until", "due_date", "until"),
    ),
    "customer": (
        WORDS,
        Criterion("owner", "Owner", "owner", "contains"),
        Criterion("status", "Status", "status"),
        Criterion("product_interest", "Product interest", "product_interest"),
        Criterion("contact_from", "Last contact from", "last_contact", "from"),
        Criterion("contact_until", "Last contact until", "last_contact", "until"),
        Criterion("follow_up_from", "Follow-up from", "follow_up_date", "from"),
        Criterion("follow_up_until", "Follow-up until", "follow_up_date", "until"),
    ),
}
ORDER = {
    "email": (SortKey("time", "descending"), SortKey("number", "descending")),
    "event": (SortKey("start"),),
    "project_task": (SortKey("due_date"),),
    "customer": (SortKey("name"),),
}


def find(store: Store, table: str, given: Mapping[str, object]) -> list[int]:
    """The ids of the rows that meet every criterion given. Raises `InvalidValue` for one it cannot read."""
    conditions, words = [], []
    for criterion in CRITERIA[table]:
        value = criterion.field(table).parse(given.get(criterion.name))
        if value is None:
            continue
        if criterion is WORDS:
            words = str(value).replace('"', " ").split()[:MAX_WORDS]
        else:
            conditions += _conditions(table, criterion, str(value))
    query = Query(tuple(conditions), sort=ORDER[table], search=words[0] if words else "")
    ids = store.ids(table, query)
    for word in words[1:]:
        also = set(store.ids(table, replace(query, search=word, sort=())))
        ids = [id for id in ids if id in also]
    return ids


def _conditions(table: str, criterion: Criterion, value: str) -> list[Condition]:
    if criterion.test == "is":
        return [Condition(criterion.column, "is", value)]
    if criterion.test == "contains":
        # People are found by name or by address, whichever the column holds.
        if TABLES[table][criterion.column].target:
            value = value.partition("@")[0].replace(".", " ")
        return [Condition(criterion.column, "contains", word) for word in value.split()[:MAX_WORDS] or ["@"]]
    day = date.fromisoformat(value)
    if not 1900 <= day.year <= 2999:
        raise InvalidValue(f"{criterion.label} must lie between the years 1900 and 2999.")
    if criterion.test == "from":
        return [Condition(criterion.column, "is after", str(day - timedelta(days=1)))]
    return [Condition(criterion.column, "is before", str(day + timedelta(days=1)))]
