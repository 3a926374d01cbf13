"""The calendar: a week at a glance, and an agenda to search."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from flask import abort, render_template, request

from workarena_pp.portal.clock import TODAY, WEEKDAYS
from workarena_pp.portal.office.calendar import CLOSES, OPENS, meetings_between, span
from workarena_pp.portal.office.traffic import period
from workarena_pp.portal.schema import InvalidValue, Record
from workarena_pp.portal.views.common import current
from workarena_pp.portal.views.office import office_pages, remember, search

pages = office_pages("calendar")


@dataclass(frozen=True)
class Block:
    meeting: Record
    start: datetime
    end: datetime
    lane: int
    """The block's column within its day, so that meetings which overlap stand side by side."""


@pages.get("/calendar")
def week() -> str:
    typed = request.args.get("day") or TODAY
    try:
        day, _ = period(typed, typed)
    except InvalidValue:
        abort(400, f'"{typed}" is not a date written YYYY-MM-DD.')
    monday = day - timedelta(days=day.weekday())
    try:
        meetings = meetings_between(current().store, monday, monday + timedelta(days=6))
    except InvalidValue:
        abort(400, f"The week of {monday} runs past the end of the calendar.")
    remember("event", {"day": str(day)})
    days = {monday + timedelta(days=offset): name for offset, name in enumerate(WEEKDAYS)}
    blocks = {each: _blocks(meetings, each) for each in days}
    every = [block for each in blocks.values() for block in each]
    ends = (-(-(60 * each.start.hour + each.start.minute + each.meeting["minutes"]) // 60) for each in every)
    return render_template(
        "calendar_week.html",
        monday=monday,
        week=timedelta(days=7),
        this_day=TODAY,
        days=[
            (each, name, blocks[each]) for each, name in days.items() if each.weekday() < 5 or blocks[each]
        ],
        hours=range(min([OPENS, *(each.start.hour for each in every)]), max([CLOSES, *ends])),
    )


@pages.get("/agenda")
def agenda() -> str:
    return render_template("calendar_agenda.html", results=search("event"), span=span, weekdays=WEEKDAYS)


def _blocks(meetings: Sequence[Record], day: date) -> list[Block]:
    blocks: list[Block] = []
    for meeting in meetings:
        start, end = span(meeting)
        if start.date() == day:
            busy = {each.lane for each in blocks if each.end > start}
            blocks.append(Block(meeting, start, end, min(set(range(len(busy) + 1)) - busy)))
    return blocks
