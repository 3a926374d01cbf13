"""Filter a list; sort a list."""

from datetime import date
from functools import partial
from typing import Literal

from workarena_pp.common.dice import Dice
from workarena_pp.portal.addresses import list_path
from workarena_pp.portal.query import Condition, SortKey
from workarena_pp.portal.schema import Field, Kind, Record
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Filter, Sort
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.l1.atomic import Atom, AtomicTask
from workarena_pp.tasks.world import World

LISTS = ("asset", "hardware", "change", "incident", "catalog_item", "user")
AND_ONLY = ("hardware", "user")
TRIES = 60


def draw_condition(world: World, field: Field, example: Record) -> Condition:
    """A condition on the field that `example` meets."""
    dice, value, shown = world.dice, example[field.name], example.show(field.name)
    if value is None:
        return Condition(field.name, "is empty")
    if field.kind is Kind.BOOLEAN:
        return Condition(field.name, "is", shown)
    if dice.chance(0.1):
        return Condition(field.name, "is not empty")
    if field.kind in (Kind.DATE, Kind.DATETIME):
        gap = dice.between(5, 120)
        operator, offset = dice.pick((("is before", gap), ("is after", -gap)))
        return Condition(field.name, operator, str(dice.day(date.fromisoformat(shown[:10]), offset, offset)))
    if field.kind in (Kind.INTEGER, Kind.MONEY):
        gap = dice.between(1, max(1, int(value) // 2))
        operator, offset = dice.pick((("is less than", gap + 1), ("is more than", -gap)))
        return Condition(field.name, operator, str(int(value) + offset))
    if field.kind is Kind.CHOICE and dice.chance(0.3):
        return Condition(field.name, "is not", dice.pick([each for each in field.choices if each != value]))
    words = [word for word in shown.split() if len(word) > 3 and word.isalpha()]
    if field.kind is not Kind.CHOICE and words and dice.chance(0.25 if field.target else 0.7):
        return Condition(field.name, "contains", dice.pick(words))
    return Condition(field.name, "is", shown)


def draw_filter(world: World, table: str, count: int, match: Literal["all", "any"]) -> Filter:
    """Draws `count` conditions on different fields, each of which changes the result."""
    dice, conditions = world.dice, list[Condition]()
    fields = [
        each for each in TABLES[table].fields if each.kind is not Kind.LONG_TEXT and not each.bookkeeping
    ]
    example = world.pick(table, 1)[0]
    for _ in range(TRIES):
        field = dice.pick([each for each in fields if each.name not in {taken.field for taken in conditions}])
        if match == "any":
            example = world.pick(table, 1)[0]
        longer = Filter(table, [*conditions, draw_condition(world, field, example)], match)
        # A result of one or two rows leaves nothing for later conditions to do.
        has_room = match == "any" or world.store.count(table, longer.query) > count - len(longer.conditions)
        if has_room and longer.every_condition_matters(world.store):
            conditions = list(longer.conditions)
            if len(conditions) == count:
                return Filter(table, dice.shuffled(conditions), match)
    raise Redraw(f"Found no {count} conditions that all matter.")


def draw_key(dice: Dice, name: str) -> SortKey:
    return SortKey(name, "ascending" if dice.chance(0.5) else "descending")


def draw_sort(world: World, table: str, count: int) -> Sort:
    """Draws `count` sort keys, each of which changes the order."""
    dice = world.dice
    fields = [each for each in TABLES[table].fields[1:] if each.kind is not Kind.LONG_TEXT]
    # Keys before the last must leave ties for the next to break.
    coarse = [each for each in fields if each.kind in (Kind.CHOICE, Kind.BOOLEAN, Kind.REFERENCE)]
    leading = dice.sample(coarse, count - 1)
    last = dice.pick([each for each in fields if each not in leading])
    step = Sort(table, [draw_key(dice, each.name) for each in (*leading, last)])
    if not step.every_key_matters(world.store):
        raise Redraw("A sort key changes nothing.")
    return step


def _filter(table: str, world: World) -> Atom:
    is_any = table not in AND_ONLY and world.dice.chance(0.5)
    return Atom(
        list_path(table), draw_filter(world, table, world.dice.between(2, 5), "any" if is_any else "all")
    )


def _sort(table: str, world: World) -> Atom:
    return Atom(list_path(table), draw_sort(world, table, world.dice.between(1, 3)))


TASKS = tuple(
    AtomicTask(f"{kind}-{table.replace('_', '-')}-list", kind, partial(draw, table), budget)
    for kind, draw, budget in (("filter", _filter, 42), ("sort", _sort, 17))
    for table in LISTS
)
