"""Create a record from a list of values."""

from collections.abc import Collection
from functools import partial

from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Create
from workarena_pp.tasks.l1.atomic import Atom, AtomicTask
from workarena_pp.tasks.world import World

# The most fields that a goal asks for, and the budget that takes.
FORMS = {"incident": (20, 51), "change": (17, 42), "problem": (9, 24), "hardware": (26, 63), "user": (17, 39)}
FEWEST_FIELDS = 5


def draw_creation(world: World, table: str, count: int, without: Collection[str] = ()) -> Create:
    """A new record with `count` requested fields: the mandatory ones, and others not named in `without`."""
    schema, row = TABLES[table], world.draw(table)
    names = [each.name for each in schema.fields if each.starred or each.name == schema.chooser]
    names = [name for name in names if name not in without]
    for field in world.dice.shuffled(schema.fields):
        wanted = [name for name in (field.depends_on, field.name) if name and name not in names]
        usable = field.editable and row.get(field.name) is not None and not set(wanted) & set(without)
        if usable and len(names) + len(wanted) <= count:
            names += wanted
    values = {name: row[name] for name in world.dice.shuffled(names)}
    parents = {field.depends_on for field in schema.fields}
    clearable = [
        name
        for name in values
        if not (schema[name].mandatory or name in parents or row[name] in (True, False))
    ]
    if clearable and table != "user" and world.dice.chance(0.7):
        values[world.dice.pick(clearable)] = None
    return Create(table, values)


def _create(table: str, world: World) -> Atom:
    step = draw_creation(world, table, world.dice.between(FEWEST_FIELDS, FORMS[table][0]))
    return Atom(f"new/{table}", step)


TASKS = tuple(
    AtomicTask(f"create-{table}", "form", partial(_create, table), FORMS[table][1]) for table in FORMS
)
