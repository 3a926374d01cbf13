"""A team's supplies are to be topped up from stock."""

from typing import Any

from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.desk.names import invented
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given, Requester, Today
from workarena_pp.tasks.runbooks.part import COUNT, DAY, record_of
from workarena_pp.tasks.runbooks.parts.acting import Report
from workarena_pp.tasks.runbooks.parts.allocating import Allocate
from workarena_pp.tasks.runbooks.parts.checking import Eligible, NeedsApproval
from workarena_pp.tasks.runbooks.parts.computing import Difference, Product
from workarena_pp.tasks.runbooks.parts.finding import FieldOf
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    dice = scene.dice
    if "line" not in scene.shared:
        given = {"quantity": dice.between(16, 40), "counted": dice.day(TODAY, -40, -30)}
        scene.shared["line"] = scene.add("stock", stockroom=invented(dice, "stockroom"), **given)
    return {
        "line": scene.shared["line"],
        "units": dice.between(2, 12),
        "waiting": dice.between(2, 9),
        "needed": common.weekday(scene, 6, 25),
    }


def _runbook(d: Draft) -> Runbook:
    user, line = Requester(), Given("the stock line", record_of("stock"), "line")
    units = Given("the number of units asked for", COUNT, "units")
    waiting = Given("the number of people waiting", COUNT, "waiting")
    needed = Given("the day on which the units are needed", DAY, "needed")
    competes = d.has("scarcity")
    item = d.let("the stocked item", FieldOf(line, "item"))
    worth = d.let("the order's value", Product(FieldOf(item, "price"), units))
    is_dear = d.above(worth, range(400, 1201, 200))
    is_urgent = d.below(needed, common.days_after(d, range(10, 19, 2)))
    return d.compose(
        first=Allocate(line, "quantity", units, d.pick(None, units, waiting)) if competes else None,
        checks=[]
        if competes
        else [Eligible(common.is_staff(d, user)), NeedsApproval(FieldOf(user, "manager"))],
        core=[
            d.order(
                item,
                quantity=units,
                requested_for=user,
                shipping=common.SHIPPING,
                needed_by=common.days_before(d, range(1, 5), needed),
            )
        ],
        extras=[
            d.when([is_dear], common.post(d, worth, "Supplies")),
            d.when(
                [is_dear, d.above(units, range(5, 10))],
                d.mail(FieldOf(user, "manager"), "Stock issued", "Large draw", "Supplies charged"),
            ),
            d.when(
                [is_urgent, d.above(waiting, range(4, 8))],
                d.create(
                    "incident",
                    "Pick stock early",
                    caller=user,
                    assignment_group=("Procurement", "Workplace Services", "Field Services"),
                    urgency=common.LEVELS[:2],
                ),
            ),
            d.unless(
                [common.is_temporary(d, user)],
                d.create(
                    "expense",
                    "Supplies from stock",
                    submitted_by=user,
                    amount=common.percent(d, range(5, 26, 5), worth),
                    date=Today(),
                    category="Equipment",
                ),
            ),
            d.when(
                [common.is_away(d, user), is_urgent], d.mail(user, "Delivery details", "Receiving your order")
            ),
            None if competes else d.update(line, quantity=Difference(FieldOf(line, "quantity"), units)),
        ],
        last=[Report(worth), Report(common.days_after(d, range(2, 6)))],
        circumstances=[d.above(units, d.pick(5, 6, 8))],
    )


THEME = Theme(
    name="restocking",
    title="Replenishment from stores",
    covers="a request to top up a team's supplies from a stock line",
    subjects=(
        "Running low",
        "We are out again",
        "One for your list",
        "When you have a moment",
        "For our floor",
        "Small favor",
    ),
    requests=(
        "Our cupboard is bare. Could we have {units} units from {line}? We need them on {needed}, "
        "and {waiting} people are waiting.",
        "{waiting} people on my team are doing without. Please send {units} units from {line}; "
        "they are needed on {needed}.",
        "We have used up our spares, with {waiting} people still waiting. "
        "I would like {units} units from {line}, and need them on {needed}.",
        "Please refill our shelf with {units} units out of {line}. We need them on {needed}, "
        "as {waiting} colleagues are waiting.",
    ),
    runbook=_runbook,
    stage=_stage,
    offers=["scarcity"],
)
