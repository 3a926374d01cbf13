"""What an episode has shown so far, so that the oracle knows what it must still look up."""

import hashlib
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from workarena_pp.portal.query import VALUELESS, Query
from workarena_pp.portal.schema import Record, Table

EVERY_ROW = -1


@dataclass(frozen=True)
class Look:
    """Something that a page or a call can show."""

    key: str
    rows: int = EVERY_ROW
    """A mask with a bit for each row shown, for what comes a page at a time."""
    within: str = ""
    """The key of a wider look, which shows this one too."""
    since: int = 0
    """The look counts only if it was shown after this many writes."""

    def first(self, count: int) -> "Look":
        return replace(self, rows=(1 << count) - 1)

    def page(self, offset: int, size: int, total: int) -> "Look":
        """The look at one page. The last page also shows that no rows come after it."""
        return replace(self, rows=(EVERY_ROW if offset + size >= total else (1 << size) - 1) << offset)


def _key(*about: object) -> str:
    # Short, since a snapshot holds every one.
    return hashlib.blake2s(repr(about).casefold().encode(errors="replace"), digest_size=6).hexdigest()


def at_record(record: Record) -> Look:
    return Look(_key("record", *record.table_and_id))


def at_tab(path: str, tab: str) -> Look:
    return Look(_key("tab", path, tab))


def at_columns(table: Table, query: Query, names: Iterable[str]) -> list[Look]:
    """The looks at these columns of a list. The usual columns count as one look, if all are there."""
    terms = sorted(
        (each.field, each.operator, "" if each.operator in VALUELESS else each.value.casefold())
        for each in query.conditions
    )
    about = (table.name, terms, len(terms) > 1 and query.match, query.sort, query.search)
    usual, others = _key(*about), dict.fromkeys(names)
    looks = [Look(usual)] if all(name in others for name in table.columns) else []
    return looks + [
        Look(_key(*about, name), within=usual if name in table.columns else "")
        for name in others
        if not (looks and name in table.columns)
    ]


def at_search(table: str, criteria: Mapping[str, object]) -> Look:
    given = sorted((name, str(value)) for name, value in criteria.items() if value and name != "page")
    return Look(_key("search", table, given))


def at_activity(record: Record) -> Look:
    return Look(_key("activity", *record.table_and_id))


def at_attachment(record: Record, name: str) -> Look:
    return Look(_key("attachment", *record.table_and_id, name))


def at_chart(title: str) -> Look:
    return Look(_key("chart", title))


def at_article(number: str) -> Look:
    return Look(_key("article", number))


def at_search_result(number: str) -> Look:
    return Look(_key("search result", number))


def at_traffic(first: object, last: object, metric: str = "") -> Look:
    """The look at one metric in a period, or with no metric at all of them."""
    return Look(_key(str(first), str(last), metric), within=_key(str(first), str(last), ""))


def at_form(name: str) -> Look:
    """The fields of a table, or of a catalog item's order form."""
    return Look(_key("form", name))


def at_colleague(name: str) -> Look:
    return Look(_key("colleague", name.partition(" ")[0]))


Showing = Sequence[int]
"""The rows ever shown, how many writes had been made at its first and last showing, and the rows shown since."""
NEVER = (0, -1, -1, 0)


@dataclass
class Looks:
    taken: dict[str, Showing] = field(default_factory=dict)
    latest: dict[str, Showing] = field(default_factory=dict)
    """For each look in the present observation, its entry in `taken` before that observation."""
    _coming: dict[str, Showing] = field(default_factory=dict)

    def add(self, look: Look, writes: int) -> None:
        rows, first, last, recent = before = self.taken.get(look.key, NEVER)
        self._coming.setdefault(look.key, before)
        recent = look.rows | (recent if last == writes else 0)
        self.taken[look.key] = rows | look.rows, writes if first < 0 else first, writes, recent

    def end_step(self) -> None:
        self.latest, self._coming = self._coming, {}

    def complete_step(self) -> None:
        """Counts what has been added since the step ended as part of its observation."""
        self.latest, self._coming = self._coming | self.latest, {}

    def has(self, look: Look) -> bool:
        return not _unseen(look, self.taken)

    def first_unseen_row(self, look: Look) -> int:
        rows = _unseen(look, self.taken)
        return (rows & -rows).bit_length() - 1

    def is_new(self, look: Look) -> bool:
        """Whether the present observation is the first to show some of it."""
        return _unseen(look, ChainMap(self.latest, self.taken)) != _unseen(look, self.taken)

    def had(self, look: Look, writes: int) -> bool:
        """Whether it was shown while no more than so many writes had been made."""
        return 0 <= self.taken.get(look.key, NEVER)[1] <= writes


def _unseen(look: Look, taken: Mapping[str, Showing]) -> int:
    unseen = look.rows
    for key in (look.key, look.within):
        rows, first, last, recent = taken.get(key, NEVER)
        if last >= look.since:
            unseen &= ~(rows if first >= look.since else recent)
    return unseen
