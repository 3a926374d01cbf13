"""Arranging an office's rows for a request, and finding them again as a search would."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from workarena_pp.portal.background.office_rows import working_days
from workarena_pp.portal.background.office_words import COLLEAGUES, EVERYONE
from workarena_pp.portal.office.calendar import CLOSES, OPENS, free_slots, meetings_between
from workarena_pp.portal.office.finder import find
from workarena_pp.portal.office.traffic import visits_behind
from workarena_pp.portal.schema import Record
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables.office import SOURCES
from workarena_pp.steps.office import ReadTraffic, Search
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l2.tagged import numbers
from workarena_pp.tasks.world import World


def first(name: str) -> str:
    return name.partition(" ")[0]


def people(world: World, count: int, team: str = "") -> list[str]:
    """Draws the full names of `count` colleagues."""
    return world.dice.sample(COLLEAGUES[team] if team else EVERYONE, count)


def search(store: Store, table: str, why: str = "", **criteria: object) -> Search:
    """The step that finds every row which meets the criteria."""
    return Search(table, criteria, store.get_many(table, find(store, table, criteria)), why=why)


def clear(world: World, table: str, **criteria: object) -> None:
    world.remove(table, find(world.store, table, criteria))


def choice_among(name: str, candidates: Sequence[Record], right: Sequence[Record]) -> Decision:
    """A decision among records, ordered by number because a search's order is often the rule itself."""
    return Decision(name, numbers(candidates), [each.name for each in right])


def add_meeting(world: World, day: date, **given: Any) -> Record:
    """Adds a meeting in a free slot of that day."""
    minutes = world.dice.pick((30, 30, 60))
    slots = free_slots(meetings_between(world.store, day, day), day, minutes)
    if not slots:
        raise Redraw(f"{day} is full.")
    return world.add("event", start=world.dice.pick(slots), minutes=minutes, **given)


def fill_day(world: World, day: date, participants: Sequence[str] = EVERYONE) -> None:
    """Gives the day new meetings: most of them back to back, and one long gap at any hour."""
    clear(world, "event", first_day=day, last_day=day)
    dice, start, closing = world.dice, datetime.combine(day, time(OPENS)), datetime.combine(day, time(CLOSES))
    waiting, long_gap = dice.shuffled(participants), dice.between(0, 4)
    for at in range(6):
        start += timedelta(minutes=dice.pick((90, 120) if at == long_gap else (0, 0, 0, 30, 60)))
        minutes = dice.pick((30, 60, 60, 90, 120))
        if start + timedelta(minutes=minutes) > closing:
            return
        world.add("event", start=start, minutes=minutes, participant=waiting.pop())
        start += timedelta(minutes=minutes)


def first_free_slot(store: Store, day: date, minutes: int) -> tuple[Search, str]:
    """The search that shows the day, and the slot's start."""
    looking = search(store, "event", first_day=day, last_day=day)
    slots = free_slots(looking.records, day, minutes)
    if not slots:
        raise Redraw(f"{day} has no {minutes} free minutes.")
    return looking, slots[0].isoformat(" ", "minutes")


def add_message(world: World, day: date, folder: str = "Inbox", **given: Any) -> Record:
    moment = datetime.combine(day, time(world.dice.between(8, 17), world.dice.between(0, 59)))
    return world.add("email", folder=folder, time=moment, **given)


def some_days(world: World, count: int, earliest: int, latest: int) -> list[date]:
    """Different working days, counted from today, in order."""
    days = working_days(earliest, latest)
    if len(days) < count:
        raise Redraw("The period has too few working days.")
    return sorted(world.dice.sample(days, count))


def total(store: Store, metric: str, first_day: date, last_day: date) -> int:
    return store.count("visit", visits_behind(metric, first_day, last_day))


def read_traffic(store: Store, metrics: Sequence[str], period: tuple[date, date], why: str) -> ReadTraffic:
    return ReadTraffic(*period, {metric: total(store, metric, *period) for metric in metrics}, why=why)


def steer(world: World, metric: str, period: tuple[date, date], target: int) -> None:
    """Adds or removes visits until a metric that counts them comes to `target` over the period."""
    dice, ids = world.dice, world.store.ids("visit", visits_behind(metric, *period))
    if target < 1:
        raise Redraw("A period needs some traffic.")
    world.remove("visit", dice.sample(ids, max(0, len(ids) - target)))
    source = metric.removesuffix(" visits")
    for _ in range(target - len(ids)):
        world.add(
            "visit",
            date=dice.day(period[0], 0, (period[1] - period[0]).days),
            source=source if source in SOURCES else dice.pick(SOURCES),
            engaged=metric == "Engaged visits" or dice.chance(0.5),
        )
