"""Copy an order: find what a colleague got from the catalog, and order the same for someone else."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from workarena_pp.common.dice import Dice
from workarena_pp.portal.addresses import slug
from workarena_pp.portal.background.words import DEPARTMENTS
from workarena_pp.portal.catalog import PRODUCTS, options_text
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import Query
from workarena_pp.portal.tables.inventory import REQUEST
from workarena_pp.steps import Order, ReadList, ReadRecord, Step
from workarena_pp.tasks.drawing import Decision
from workarena_pp.tasks.l1.orders import draw_options
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

# Each way of telling which order to copy: the field, and its place in ascending order.
CRITERIA = {
    "the latest Created date": ("created", -1),
    "the earliest Created date": ("created", 0),
    "the largest Quantity": ("quantity", -1),
}
PAST_ORDERS = 3


@dataclass(frozen=True)
class Rules:
    criterion: str
    shipping: str
    payer: str


def draw_rules(dice: Dice) -> Rules:
    return Rules(dice.pick(list(CRITERIA)), dice.pick(REQUEST["shipping"].choices), dice.pick(DEPARTMENTS))


def build(product: str, world: World, rules: Rules) -> Scenario[Rules]:
    dice, (recipient,) = world.dice, world.colleagues(1)
    colleague, quantity = world.add("user", active=True), dice.between(1, 10)
    history: dict[str, list[Any]] = {
        "created": [dice.moment(TODAY, -days, -days) for days in dice.sample(range(40, 240), PAST_ORDERS)],
        "quantity": dice.sample(range(1, 7), PAST_ORDERS),
    }

    def to_copy(rules: Rules) -> int:
        field, place = CRITERIA[rules.criterion]
        return history[field].index(sorted(history[field])[place])

    items = dice.sample((each for each in PRODUCTS if each != product), PAST_ORDERS - 1)
    items.insert(to_copy(rules), product)
    options = [draw_options(world, item) for item in items]
    orders = [
        world.add(
            "request",
            item=item,
            options=options_text(item, options[at]),
            requested_for=colleague,
            state="Delivered",
            **{field: values[at] for field, values in history.items()},
        )
        for at, item in enumerate(items)
    ]
    listed = sorted(orders, key=lambda order: order.name)

    def copy_of(at: int, rules: Rules) -> Order:
        delivery = {"quantity": quantity, "requested_for": recipient}
        return Order(
            items[at], delivery | {"shipping": rules.shipping, "charge_to": rules.payer}, options[at]
        )

    def plan(rules: Rules) -> list[Step]:
        at, field = to_copy(rules), CRITERIA[rules.criterion][0]
        original = orders[at]
        return [
            ReadList(
                "request",
                Query(search=colleague.name),
                listed,
                ("item", "requested_for", field),
                why=f"First I need to know what {colleague} has ordered.",
            ),
            ReadRecord(
                original,
                ("item", "options") if options[at] else ("item",),
                why=f"{original.name} has {rules.criterion}, {original.show(field)}, so I need its Item and Options.",
            ),
            replace(
                copy_of(at, rules),
                why=(
                    f"The copy has the same options. It is {quantity} for {recipient}, with Shipping "
                    f'"{rules.shipping}" and Charge to "{rules.payer}".'
                ),
            ),
        ]

    right = to_copy(rules)
    return Scenario(
        subject=dice.phrase(
            f"Same device as {colleague}",
            f"Repeat an order of {colleague}",
            f"A copy of what {colleague} ordered",
        ),
        request=dice.phrase(
            f"{recipient} would like the same device that {colleague} ordered. Quantity needed: {quantity}.",
            f"Please repeat an earlier order of {colleague}, this time for {recipient} and with a quantity of "
            f"{quantity}.",
            f"What {colleague} got from the catalog has worked well. Get {quantity} of the same for {recipient}.",
        ),
        procedure=(
            f"In Requests > All, find the requested items whose Requested for is {colleague}. If there are "
            f"several, the one to copy is the one with {rules.criterion}. Open it to see its Item and Options.",
            "In Self-service > Service catalog, order that item with exactly the same options, free text included.",
            f'Use the quantity given above, {recipient} as Requested for, Shipping "{rules.shipping}" and Charge to '
            f'"{rules.payer}". Copy nothing else: leave the other fields as the form has them.',
        ),
        plan=plan,
        gists=(
            f"Of the requested items for the colleague, copy the one with {rules.criterion}. Order its Item "
            f'with the same Options, the ticket\'s quantity and recipient, Shipping "{rules.shipping}" and '
            f'Charge to "{rules.payer}".',
        ),
        wrong={
            f"a copy of {orders[at].name}": [copy_of(at, rules)] for at in range(PAST_ORDERS) if at != right
        },
        decisions=[Decision("order", [order.name for order in listed], [orders[right].name])],
    )


POLICY = Policy(("repeat-orders",), draw_rules)
WORKFLOWS = [
    Workflow(f"copy-order-{slug(product)}", "copy-order", "retrieval", POLICY, partial(build, product))
    for product in PRODUCTS
]
