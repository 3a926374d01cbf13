"""Calendar requests: cancel, rename, postpone and book meetings."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from workarena_pp.answers import Day
from workarena_pp.portal.background.office_words import EVERYONE, MEETING_TITLES, NEW_MEETING_TITLES
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.office.calendar import free_slots, meetings_between, span
from workarena_pp.steps import Answer, Create, Delete, Dictated, Step, Update
from workarena_pp.steps.office import Search
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.l2.office.staging import (
    add_meeting,
    choice_among,
    clear,
    fill_day,
    first,
    first_free_slot,
    people,
    search,
    some_days,
)
from workarena_pp.tasks.l2.office.template import Domain, Request, branch_decision
from workarena_pp.tasks.l2.office.terms import CANCEL, FREE, YESTERDAY, days_ago, last_days, spoken
from workarena_pp.tasks.world import World


def _series(world: World, by: str) -> tuple[str, Search, Step]:
    """Coming meetings with one person or title: what a request calls them, their search, and a past one."""
    if by == "person":
        (person,) = people(world, 1)
        name = first(person)
        given, criteria, called = {"participant": person}, {"participant": name}, f"with {name}"
    else:
        title = world.dice.pick(MEETING_TITLES)
        given, criteria, called = {"title": title}, {"words": title}, f'titled "{title}"'
    clear(world, "event", first_day=TODAY, **criteria)
    for day in some_days(world, world.dice.between(2, 6), 1, 35):
        add_meeting(world, day, **given)
    past = add_meeting(world, some_days(world, 1, -6, -1)[0], **given)
    return called, search(world.store, "event", first_day=TODAY, **criteria), Delete(past)


def _busy_day(world: World) -> tuple[date, Search]:
    (day,) = some_days(world, 1, 1, 20)
    fill_day(world, day)
    return day, search(world.store, "event", first_day=day, last_day=day)


def _cancelling(what: str, plural: bool = False) -> tuple[str, str, str]:
    return (
        f"Cancel {what}.",
        f"Please call off {what}.",
        f"{what[0].upper()}{what[1:]} can no longer take place. Cancel {'them' if plural else 'it'}.",
    )


def cancel_next(by: str, world: World) -> Request:
    called, coming, past = _series(world, by)
    meeting, later = coming.records[:2]
    return Request(
        _cancelling(f"the next meeting {called}"),
        [coming, Delete(meeting, why=f"{meeting.name} is the earliest that is still to come.")],
        terms=[CANCEL],
        wrong={"the one after": [Delete(later)], "a past one": [past]},
        decisions=[choice_among("meeting", coming.records, [meeting])],
    )


def cancel_first_of_day(world: World) -> Request:
    day, shown = _busy_day(world)
    meeting = shown.records[0]
    return Request(
        _cancelling(f"the first meeting on {spoken(day)}"),
        [shown, Delete(meeting, why=f"{meeting.name} starts first.")],
        terms=[CANCEL],
        wrong={"the last one": [Delete(shown.records[-1])]},
        decisions=[choice_among("meeting", shown.records, [meeting])],
    )


def cancel_all(by: str, world: World) -> Request:
    called, coming, past = _series(world, by)
    deletions = [Delete(meeting) for meeting in coming.records]
    return Request(
        _cancelling(f"all future meetings {called}", plural=True),
        [coming, *deletions],
        terms=[CANCEL],
        wrong={"a past one too": [*deletions, past]},
    )


def cancel_before(world: World) -> Request:
    day, shown = _busy_day(world)
    if len(shown.records) < 3:
        raise Redraw("The day has too few meetings.")
    count = world.dice.between(2, len(shown.records) - 1)
    hour = shown.records[count]["start"][-5:]
    deletions = [Delete(each, why=f"{each.name} starts before {hour}.") for each in shown.records[:count]]
    return Request(
        _cancelling(f"all meetings on {spoken(day)} that start before {hour}", plural=True),
        [shown, *deletions],
        terms=[CANCEL],
        wrong={"the one on the hour too": [*deletions, Delete(shown.records[count])]},
    )


def _renaming(world: World, what: str, shown: Search, at: int, why: str) -> Request:
    title, meeting = Dictated(world.dice.pick(NEW_MEETING_TITLES)), shown.records[at]
    return Request(
        (
            f'Change the title of {what} to "{title}".',
            f'Rename {what}: it should be called "{title}".',
            f'Please edit {what} so that its title is "{title}".',
        ),
        [shown, Update(meeting, {"title": title}, why=f"{meeting.name} {why}.")],
        wrong={"another one": [Update(shown.records[-1 - at], {"title": title})]},
        decisions=[choice_among("meeting", shown.records, [meeting])],
    )


def rename_next(world: World) -> Request:
    called, coming, _ = _series(world, "person")
    return _renaming(world, f"the next meeting {called}", coming, 0, "is the earliest that is still to come")


def rename_last_of_day(world: World) -> Request:
    day, shown = _busy_day(world)
    return _renaming(world, f"the last meeting on {spoken(day)}", shown, -1, "starts last")


def postpone(world: World) -> Request:
    called, coming, _ = _series(world, "person")
    meeting, delay = coming.records[0], world.dice.pick((30, 60, 90, 120))
    start = span(meeting)[0] + timedelta(minutes=delay)
    others = [
        each for each in meetings_between(world.store, start.date(), start.date()) if each.id != meeting.id
    ]
    if start not in free_slots(others, start.date(), meeting["minutes"]):
        raise Redraw("The later time is taken.")
    moved = start.isoformat(" ", "minutes")
    why = f"{meeting.name} is the next one, and {delay} minutes after {meeting['start']} is {moved}."
    return Request(
        (
            f"Postpone the next meeting {called} by {delay} minutes.",
            f"The next meeting {called} has to start {delay} minutes later. Please move it.",
            f"Push the next meeting {called} back, so that it begins {delay} minutes later than planned.",
        ),
        [coming, Update(meeting, {"start": moved}, why=why)],
        terms=["Edit the existing meeting, and keep its length."],
        decisions=[choice_among("meeting", coming.records, [meeting])],
    )


def booking(title: str, person: str, start: str, minutes: int, why: str = "") -> Create:
    values = {"title": Dictated(title), "participant": person, "start": start, "minutes": minutes}
    return Create("event", values, why=why)


def create(world: World) -> Request:
    dice, (person,), (day,) = world.dice, people(world, 1), some_days(world, 1, 1, 25)
    title, minutes = dice.pick(NEW_MEETING_TITLES), dice.pick((30, 60, 90, 120))
    slots = free_slots(meetings_between(world.store, day, day), day, minutes)
    if not slots:
        raise Redraw("The day is full.")
    start = dice.pick(slots)
    name, when = first(person), f"on {spoken(day)} at {start:%H:%M}"
    stamp = start.isoformat(" ", "minutes")
    return Request(
        (
            f'Book a {minutes}-minute meeting titled "{title}" with {name} {when}.',
            f'Put a meeting with {name} in the calendar {when}. Call it "{title}" and allow {minutes} minutes.',
            f'{name} has agreed to meet {when}, for {minutes} minutes. Add the meeting with the title "{title}".',
        ),
        [
            booking(
                title,
                person,
                stamp,
                minutes,
                f"The request gives everything: {minutes} minutes with {name}, starting at {stamp}.",
            )
        ],
    )


def catch_up(world: World, overdue: bool) -> Request:
    dice, (person,), (day,) = world.dice, people(world, 1), some_days(world, 1, 1, 8)
    days, title, minutes = dice.between(7, 24), dice.pick(NEW_MEETING_TITLES), dice.pick((30, 60, 90))
    (met,) = some_days(world, 1, -days - 20, -days - 1) if overdue else some_days(world, 1, -days, -1)
    name = first(person)
    clear(world, "event", participant=name, first_day=met, last_day=TODAY)
    fill_day(world, day, [each for each in EVERYONE if each != person])
    add_meeting(world, met, participant=person)
    history = search(
        world.store,
        "event",
        f"Past meetings are those up to yesterday, {YESTERDAY}.",
        participant=name,
        last_day=YESTERDAY,
    )
    looking, start = first_free_slot(world.store, day, minutes)
    finding = (
        f"The last meeting was on {met}, and the last {days} days begin on {days_ago(days)}, so "
        f"{'one' if overdue else 'none'} is due."
    )
    looking = replace(looking, why=finding)
    meeting = booking(title, person, start, minutes, f"The first {minutes} free minutes start at {start}.")
    question = f"Either way, report the date of the most recent past meeting with {name}."
    answer = Answer(question, [Day(met)], why=f"The last meeting was on {met}." if overdue else finding)
    branches: dict[bool, Sequence[Step]] = {True: [looking, meeting, answer], False: [answer]}
    slot = f"the first free slot of that length on {spoken(day)}"
    book = f'book a {minutes}-minute meeting titled "{title}" with {name} in {slot}'
    return Request(
        (
            f"If there was no meeting with {name} in the last {days} days, {book}.",
            f"Unless the calendar shows a meeting with {name} in the last {days} days, {book}.",
            f"Was there a meeting with {name} in the last {days} days? Only if there was none, {book}.",
        ),
        [history, *branches[overdue]],
        terms=[last_days(days), FREE, question],
        wrong={"the other branch": branches[not overdue]},
        decisions=[branch_decision(overdue)],
    )


CALENDAR = Domain("calendar")
CALENDAR.add("cancel-meeting", "cancel-first-meeting-of-day", cancel_first_of_day)
for _by in ("person", "title"):
    CALENDAR.add("cancel-meeting", f"cancel-next-meeting-by-{_by}", partial(cancel_next, _by))
    CALENDAR.add("cancel-meetings", f"cancel-future-meetings-by-{_by}", partial(cancel_all, _by))
CALENDAR.add("cancel-meetings", "cancel-meetings-before-hour", cancel_before)
CALENDAR.add("rename-meeting", "rename-next-meeting", rename_next)
CALENDAR.add("rename-meeting", "rename-last-meeting-of-day", rename_last_of_day)
CALENDAR.add("postpone-meeting", "postpone-next-meeting", postpone)
CALENDAR.add("book-meeting", "book-meeting", create)
CALENDAR.add_conditional("book-meeting", "book-meeting-unless-recent", catch_up)
WORKFLOWS = CALENDAR.workflows
