"""The errand of buying a named product for a colleague."""

from functools import partial

from workarena_pp.portal.addresses import slug
from workarena_pp.portal.catalog import DELIVERY_FIELDS, PRODUCTS, options_of
from workarena_pp.portal.schema import Kind
from workarena_pp.steps import Order
from workarena_pp.tasks.l1.orders import FREE_TEXT
from workarena_pp.tasks.l2.errands.errand import Errand, ErrandCase, Rules, bullets, draw_entries, inline
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

DELIVERY = {field.name: field for field in DELIVERY_FIELDS if field.name not in ("quantity", "requested_for")}
# Free text is the requester's to give.
POOLS = {
    item: [*(each.field for each in options_of(item) if each.field.kind is not Kind.TEXT), *DELIVERY.values()]
    for item in PRODUCTS
}


def draw(item: str, world: World, rules: Rules) -> ErrandCase:
    dice, (recipient,) = world.dice, world.colleagues(1)
    names = [option.field.name for option in options_of(item)]
    given = Order(
        item,
        {"quantity": dice.between(1, 10), "requested_for": recipient},
        {name: dice.pick(FREE_TEXT[name]) for name in names if name in FREE_TEXT},
    )

    def attempt(rules: Rules) -> Order:
        delivery, options = dict(given.delivery), dict(given.options)
        for term in rules.terms[item]:
            (delivery if term.name in DELIVERY else options)[term.name] = term.value
        return Order(item, delivery, options)

    opening = dice.phrase(
        f'Our team has approval for a routine purchase of the "{item}". Please order it with:',
        f'Please buy the "{item}" for our team. It is a routine purchase, with these details:',
        f'We need the "{item}" from the catalog, as a routine team purchase:',
    )
    return ErrandCase(
        subject=dice.phrase(
            "Routine purchase for our team",
            "Team purchase from the catalog",
            "Something to buy for our team",
        ),
        request=opening + given.details(),
        procedure=(
            "In Self-service > Service catalog, open that product and fill in the details above.",
            f"Give the order these values as well:{bullets(rules.terms[item])}",
            "Leave the other options and fields as the form has them, and place the order.",
        ),
        attempt=attempt,
        gists=(
            "Place one order with the ticket's details and the values that a linked page lists for the "
            "product. If the form does not allow one of those, do not order.",
            f"The {item} takes {inline(rules.terms[item])}.",
        ),
    )


POLICY = Policy(("team-purchases", "purchasing-terms"), partial(draw_entries, POOLS))
ERRANDS = [
    Errand(f"order-{slug(item)}", "order", item, pool, POLICY, partial(draw, item), mark="withdrawn")
    for item, pool in POOLS.items()
]
