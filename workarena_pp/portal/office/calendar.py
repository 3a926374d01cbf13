"""When meetings are, and when the calendar is free."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from workarena_pp.portal.office.finder import find
from workarena_pp.portal.schema import Record
from workarena_pp.portal.store import Store

OPENS, CLOSES = 9, 18
GRID_MINUTES = 30


def span(meeting: Record) -> tuple[datetime, datetime]:
    start = datetime.fromisoformat(meeting["start"])
    # The form takes any start, even one too late to have an end.
    return start, start + min(timedelta(minutes=meeting["minutes"]), datetime.max - start)


def meetings_between(store: Store, first: date, last: date) -> list[Record]:
    return store.get_many("event", find(store, "event", {"first_day": first, "last_day": last}))


def free_slots(meetings: Sequence[Record], day: date, minutes: int) -> list[datetime]:
    """The starts, on the half hour, at which that many minutes are free within working hours."""
    taken, opening = [span(each) for each in meetings], datetime.combine(day, time(OPENS))
    offsets = range(0, (CLOSES - OPENS) * 60 - minutes + 1, GRID_MINUTES)
    starts = (opening + timedelta(minutes=offset) for offset in offsets)
    length = timedelta(minutes=minutes)
    return [start for start in starts if all(start >= end or start + length <= begin for begin, end in taken)]
