"""CRM requests: add, delete, reassign and update customers."""

from functools import partial
from typing import Any

from workarena_pp.portal.background.office_rows import customer_address
from workarena_pp.portal.background.words import FIRST_NAMES
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.office.finder import find
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables.office import PRODUCTS, STATUSES
from workarena_pp.steps import Create, Delete, Dictated, Update
from workarena_pp.steps.office import Search
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.l2.office.staging import clear, first, people, search
from workarena_pp.tasks.l2.office.template import Domain, Request
from workarena_pp.tasks.l2.office.terms import days_ago
from workarena_pp.tasks.world import World

OPEN_STATUSES = STATUSES[:3]


def prospect(world: World) -> tuple[str, str]:
    """A name and an address that no customer has."""
    name = " ".join(world.new_name())
    if find(world.store, "customer", {"words": name}):
        raise Redraw(f"{name} is a customer already.")
    return name, customer_address(world.dice, name)


def new_customer(name: str, email: str, owner: str, status: str, product: str) -> Create:
    values = {"name": Dictated(name), "email": Dictated(email), "owner": owner, "status": status}
    return Create("customer", values | {"product_interest": product})


def _one(world: World, **given: Any) -> tuple[Record, Record, Search]:
    """Adds a customer and another with the same last name, and returns them with the search for the first."""
    name, _ = prospect(world)
    other = world.dice.pick([each for each in FIRST_NAMES if each != first(name)])
    customer, namesake = (
        world.add("customer", name=each, **given) for each in (name, f"{other} {name.split()[1]}")
    )
    return customer, namesake, search(world.store, "customer", words=name)


def add(world: World) -> Request:
    dice, (name, email), (owner,) = world.dice, prospect(world), people(world, 1, "Sales")
    status, product, who = dice.pick(OPEN_STATUSES), dice.pick(PRODUCTS), first(owner)
    return Request(
        (
            f'Add {name} ({email}) to the CRM with the status "{status}", the product interest "{product}" '
            f"and {who} as owner.",
            f"{who} has a new customer, {name}, whose email is {email}. Enter them in the CRM with {who} as owner, "
            f'the status "{status}" and the product interest "{product}".',
            f'Create a customer named {name}. Email: {email}. Owner: {who}. Status: "{status}". '
            f'Product interest: "{product}".',
        ),
        [new_customer(name, email, owner, status, product)],
        terms=["Leave the other fields empty."],
    )


def delete(world: World) -> Request:
    customer, namesake, found = _one(world)
    name = customer["name"]
    return Request(
        (
            f"Delete the customer {name} from the CRM.",
            f"{name} has asked to be erased from the CRM. Please delete the record.",
            f"Remove the customer record of {name} for good.",
        ),
        [found, Delete(customer)],
        wrong={"the namesake": [Delete(namesake)]},
    )


def reassign(world: World) -> Request:
    owner, heir = people(world, 2, "Sales")
    customer, namesake, found = _one(world, owner=owner)
    name, who = customer["name"], first(heir)
    return Request(
        (
            f"Make {who} the owner of the customer {name}.",
            f"{who} is taking over the customer {name}. Please change the owner in the CRM.",
            f"In the CRM, reassign {name} to {who}.",
        ),
        [found, Update(customer, {"owner": heir})],
        wrong={"the namesake": [Update(namesake, {"owner": heir})]},
    )


def set_status(world: World) -> Request:
    before = world.dice.between(0, 2)
    status = world.dice.pick(STATUSES[before + 1 :])
    customer, namesake, found = _one(world, status=STATUSES[before])
    name = customer["name"]
    return Request(
        (
            f'Set the status of the customer {name} to "{status}".',
            f'The customer {name} should now be shown as "{status}". Please update the status.',
            f'In the CRM, move {name} to the status "{status}".',
        ),
        [found, Update(customer, {"status": status})],
        wrong={"the namesake": [Update(namesake, {"status": status})]},
    )


def _portfolio(world: World, owner: str, statuses: list[str]) -> tuple[str, Search, Record]:
    """Adds an owner's customers for one product: their description, their search, and one in another status."""
    dice, product = world.dice, world.dice.pick(PRODUCTS)
    scope = {"product_interest": product}
    clear(world, "customer", owner=owner, **scope)
    for status in [*statuses, *(dice.pick(statuses) for _ in range(dice.between(2, 5) - len(statuses)))]:
        world.add("customer", owner=owner, status=status, **scope)
    others = [status for status in STATUSES if status not in statuses]
    strays = [world.add("customer", owner=owner, status=status, **scope) for status in dice.sample(others, 2)]
    found = search(world.store, "customer", owner=first(owner), **scope)
    either = " or ".join(f'"{status}"' for status in statuses)
    return (
        f'all of {first(owner)}\'s customers whose product interest is "{product}" and whose status is {either}',
        Search("customer", found.criteria, [each for each in found.records if each["status"] in statuses]),
        strays[0],
    )


def reassign_many(statuses: int, world: World) -> Request:
    owner, heir = people(world, 2, "Sales")
    what, found, stray = _portfolio(world, owner, world.dice.sample(OPEN_STATUSES, statuses))
    steps, who = [Update(customer, {"owner": heir}) for customer in found.records], first(heir)
    return Request(
        (
            f"Reassign {what} to {who}.",
            f"{who} is taking over {what}. Please change their owner.",
            f"Make {who} the owner of {what}.",
        ),
        [found, *steps],
        wrong={"another status too": [*steps, Update(stray, {"owner": heir})]},
    )


def delete_many(world: World) -> Request:
    what, found, stray = _portfolio(world, people(world, 1, "Sales")[0], [world.dice.pick(("Lead", "Lost"))])
    steps = [Delete(customer) for customer in found.records]
    return Request(
        (f"Delete {what}.", f"Please tidy the CRM by deleting {what}.", f"Find {what}, and delete them."),
        [found, *steps],
        wrong={"another status too": [*steps, Delete(stray)]},
    )


def close_stale(world: World) -> Request:
    dice, days = world.dice, world.dice.between(21, 49)
    scope, cutoff = {"status": "Proposal", "product_interest": dice.pick(PRODUCTS)}, days_ago(days + 1)
    clear(world, "customer", contact_until=cutoff, **scope)
    for _ in range(dice.between(2, 6)):
        world.add("customer", last_contact=dice.day(TODAY, -days - 20, -days - 1), **scope)
    borderline = world.add("customer", last_contact=days_ago(days), **scope)
    why = f"More than {days} days ago means {cutoff} or earlier."
    found = search(world.store, "customer", why, contact_until=cutoff, **scope)
    steps = [Update(customer, {"status": "Lost"}) for customer in found.records]
    what = f'every stale proposal whose product interest is "{scope["product_interest"]}"'
    return Request(
        (
            f'In the CRM, set the status of {what} to "Lost".',
            f'We are giving up on {what}. Please change their status to "Lost".',
            f'Find {what}, and mark those customers as "Lost".',
        ),
        [found, *steps],
        terms=[
            f'A stale proposal is a customer in the status "Proposal" whose last contact was more than {days} days '
            f"before today; exactly {days} days is not stale yet."
        ],
        wrong={"the borderline one too": [*steps, Update(borderline, {"status": "Lost"})]},
    )


CRM = Domain("crm")
CRM.add("edit-customer", "add-customer", add)
CRM.add("edit-customer", "delete-customer", delete)
CRM.add("edit-customer", "reassign-customer", reassign)
CRM.add("edit-customer", "set-customer-status", set_status)
CRM.add("edit-customers", "reassign-customers", partial(reassign_many, 1))
CRM.add("edit-customers", "reassign-customers-of-two-statuses", partial(reassign_many, 2))
CRM.add("edit-customers", "delete-customers", delete_many)
CRM.add("edit-customers", "close-stale-proposals", close_stale)
WORKFLOWS = CRM.workflows
