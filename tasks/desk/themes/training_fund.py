"""Someone asks a fund to pay for a course."""

from decimal import Decimal
from typing import Any

from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given, Requester, Today
from workarena_pp.tasks.runbooks.part import COUNT, DAY, MONEY, record_of
from workarena_pp.tasks.runbooks.parts.acting import Report
from workarena_pp.tasks.runbooks.parts.allocating import Allocate
from workarena_pp.tasks.runbooks.parts.checking import NeedsApproval
from workarena_pp.tasks.runbooks.parts.computing import Product
from workarena_pp.tasks.runbooks.parts.finding import FieldOf
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    dice, fund = scene.dice, common.shared_fund(scene)
    return {
        "fund": fund,
        "fee": Decimal(dice.between(150, 900, 25)),
        "places": dice.between(2, 6),
        "starts": common.weekday(scene, 8, 40),
    }


def _runbook(d: Draft) -> Runbook:
    user, fund = Requester(), Given("the fund", record_of("fund"), "fund")
    places = Given("the number of places", COUNT, "places")
    starts = Given("the course's first day", DAY, "starts")
    price = Product(Given("the fee for one place", MONEY, "fee"), places)
    competes = d.has("scarcity")
    total = d.let("the full price", price)
    share = common.percent(d, range(40, 96, 5), total)
    return d.compose(
        first=Allocate(fund, "available", price, d.pick(None, places)) if competes else None,
        checks=[]
        if competes
        else [NeedsApproval(FieldOf(fund, "owner")), NeedsApproval(FieldOf(user, "manager"))],
        core=[
            d.create(
                "expense",
                "Course fees",
                submitted_by=user,
                amount=share,
                date=d.pick(Today(), starts),
                category="Training",
            ),
            d.mail(user, "Places confirmed", "Your course", "Funding agreed"),
        ],
        extras=[
            d.when(
                [d.above(places, range(3, 6))],
                d.order(
                    ("Notebook Pack", "Whiteboard Kit", "Event Support"), requested_for=user, needed_by=starts
                ),
            ),
            d.when(
                [common.is_temporary(d, user), d.above(total, range(1500, 3500, 500))],
                d.mail(FieldOf(user, "manager"), "Course booked", "Study leave"),
            ),
            d.when(
                [common.is_away(d, user)],
                d.order(("Headset", "Webcam"), requested_for=user, shipping=common.SHIPPING[1:3]),
            ),
            d.when(
                [d.below(starts, common.days_after(d, range(14, 29, 7)))],
                d.mail(FieldOf(fund, "owner"), "Short notice", "Early payment"),
            ),
            d.unless(
                [common.is_temporary(d, user)],
                d.create(
                    "role_grant",
                    user=user,
                    role=("Travel booker", "Lab booker"),
                    expires=common.days_after(d, range(7, 29, 7), starts),
                ),
            ),
        ],
        last=[
            Report(common.working_days_after(d, range(2, 8))),
            Report(total),
            Report(common.days_before(d, range(2, 7), starts)),
        ],
        circumstances=[d.above(price, d.pick(1500, 2000, 2500))],
    )


THEME = Theme(
    name="training-fund",
    title="Sponsored learning",
    covers="a request that a fund pay for places on a course",
    subjects=(
        "Worth doing, I think",
        "Can we go?",
        "Budget question",
        "Found a good one",
        "Before it fills up",
        "Small favor",
    ),
    requests=(
        "I would like {places} seats on a workshop that starts on {starts}, at {fee} a head, out of the {fund}.",
        "A class that would suit {places} of us starts on {starts}. It is {fee} each. Could the {fund} cover it?",
        "Could the {fund} send {places} of us on a seminar? It begins on {starts} and costs {fee} a person.",
        "A certification program opens on {starts}, at {fee} a seat. I am asking the {fund} for {places} seats.",
    ),
    runbook=_runbook,
    stage=_stage,
    offers=["scarcity"],
)
