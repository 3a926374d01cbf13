"""Order an item from the catalog."""

from functools import partial

from workarena_pp.portal import catalog
from workarena_pp.portal.addresses import slug
from workarena_pp.portal.schema import Kind
from workarena_pp.steps import Order
from workarena_pp.tasks.l1.atomic import Atom, AtomicTask
from workarena_pp.tasks.world import World

FREE_TEXT = {
    "Additional software": (
        "Diagram Studio",
        "Statistics Workbench",
        "Screen Recorder and Password Vault",
        "Project Planner",
        "Database Client",
        "Video Editor and Font Library",
        "Circuit Designer",
        "Translation Assistant",
    ),
    "Reason for loan": (
        "Own laptop is in repair",
        "Customer workshop abroad",
        "Trade fair demo",
        "Visiting contractor",
        "Training room setup",
        "Waiting for a replacement",
    ),
}


def draw_options(world: World, item: str) -> dict[str, object]:
    """A value for each of the item's options."""
    return {
        field.name: world.dice.chance(0.5)
        if field.kind is Kind.BOOLEAN
        else world.dice.pick(field.choices or FREE_TEXT[field.name])
        for field in (option.field for option in catalog.options_of(item))
    }


def _order(item: str, world: World) -> Atom:
    delivery = {"quantity": world.dice.between(1, 10), "requested_for": world.agent}
    return Atom("catalog", Order(item, delivery, draw_options(world, item)))


TASKS = tuple(
    AtomicTask(f"order-{slug(item)}", "catalog", partial(_order, item)) for item in catalog.PRODUCTS
)
