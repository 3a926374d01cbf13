"""Rows that a request points at by a tag, for the families that work on a batch of records."""

from collections.abc import Iterable
from typing import Any

from workarena_pp.common.dice import Dice
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables.service_desk import LEVELS, PRIORITIES
from workarena_pp.tasks.world import World

SIZES = ("small", "medium", "large")
OPEN_PROBLEM_STATES = ("New", "Under analysis", "Fix in progress")


def add_tagged(world: World, table: str, summary: str, tag: str, **given: Any) -> Record:
    """Adds a record whose field `summary` ends in the tag."""
    row = world.draw(table, **given)
    return world.add(table, **row | {summary: f"{row[summary]} {tag}"})


def rated(dice: Dice, priority: str) -> dict[str, str]:
    """An impact and an urgency from which the portal derives this priority."""
    rank = PRIORITIES.index(priority)
    impact = dice.between(max(0, rank - 2), min(2, rank))
    return {"impact": LEVELS[impact], "urgency": LEVELS[rank - impact]}


def numbers(records: Iterable[Record]) -> list[str]:
    """The records' numbers, in the order in which a list shows them."""
    return sorted(record.name for record in records)
