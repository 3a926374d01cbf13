"""What an entry of an activity stream is, and how it is stored."""

from dataclasses import dataclass

from workarena_pp.portal.schema import Record
from workarena_pp.portal.store import Store


@dataclass(frozen=True)
class Entry:
    time: str
    author: str
    department: str
    kind: str
    text: str


@dataclass(frozen=True)
class Chatter:
    """How much everyday talk the streams hold. It is drawn when a stream is opened, so it costs no rows."""

    seed: int = 0
    most: int = 0


def subject_of(record: Record) -> str:
    return f"{record.table.name}/{record.id}"


def stored_entries(store: Store, subject: str) -> list[Entry]:
    """The subject's stored entries, oldest first."""
    rows = store.get_many("activity", sorted(store.named("activity", subject)))
    return [
        Entry(row["time"], row["author"], row["department"] or "", row["kind"], row["text"]) for row in rows
    ]
