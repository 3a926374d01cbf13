"""A record's activity stream and attachments, in the desk suite."""

from collections.abc import Mapping

from workarena_pp.portal.background.chatter import chatter
from workarena_pp.portal.clock import NOW
from workarena_pp.portal.entries import Entry, stored_entries, subject_of
from workarena_pp.portal.schema import MAX_LINE_LENGTH, Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Change

ENTRIES_PER_PAGE = 10
SYSTEM = "System"
NOTE_KINDS = ("Comment", "Work note")


def stream(portal: Portal, record: Record) -> list[Entry]:
    """The record's entries, newest first."""
    at_start = portal.store.at_start(*record.table_and_id)
    noise = chatter(at_start, portal.chatter, portal.site.company().staff) if at_start else []
    entries = [*noise, *stored_entries(portal.store, subject_of(record))]
    return sorted(entries, key=lambda entry: entry.time)[::-1]


def add_entry(portal: Portal, record: Record, kind: str, text: str, *, author: str) -> None:
    store = portal.store
    user = (
        store.get("user", portal.session.user)
        if author == portal.user_name
        else store.get_named("user", author)
    )
    values = {
        "subject": subject_of(record),
        "time": NOW,
        "author": author[:MAX_LINE_LENGTH],
        "department": user and user["department"],
        "kind": kind,
        "text": text,
    }
    store.insert("activity", values, by=author)


def edit_as(portal: Portal, author: str, key: tuple[str, int], values: Mapping[str, object]) -> None:
    """Updates a record in someone else's name and logs that, unless the record is gone."""
    if before := portal.store.get(*key):
        log_changes(portal, before, portal.store.update(*key, values, by=author))


def log_save(portal: Portal, save: Change) -> None:
    if save.before and save.after:
        log_changes(portal, save.before, save.after)


def log_changes(portal: Portal, before: Record, after: Record) -> None:
    changed = [
        f"{field.label}: {before.show(field.name)[:100] or '(empty)'} → {after.show(field.name)[:100] or '(empty)'}"
        for field in after.table.fields
        if not field.automatic and before[field.name] != after[field.name]
    ]
    if changed:
        add_entry(portal, after, "Field change", "\n".join(changed), author=after["updated_by"])


def attachments(portal: Portal, record: Record) -> dict[str, str]:
    """The text of each of the record's files, by name."""
    store = portal.store
    files = store.get_many("attachment", store.named("attachment", subject_of(record)))
    return {each["name"]: each["content"] for each in files}
