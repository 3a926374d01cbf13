"""Someone has lost a laptop."""

from typing import Any

from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given, Requester
from workarena_pp.tasks.runbooks.part import DAY, TEXT
from workarena_pp.tasks.runbooks.parts.acting import Post, Report
from workarena_pp.tasks.runbooks.parts.checking import NeedsApproval, NotYetDone, Quoted
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import FieldOf, Only, Records
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene

WRITE_OFF_ACCOUNTS = ("Expenses:Sundry", "Expenses:Admin:Supplies", "Expenses:Operations:Supplies")


def _stage(scene: Scene) -> dict[str, Any]:
    return {"trip": scene.dice.day(TODAY, 2, 20)}


def _runbook(d: Draft) -> Runbook:
    user, trip = Requester(), Given("the first day of the requester's next trip", DAY, "trip")
    held = Records("hardware", "assigned_to", user, {"device_type": "Laptop", "state": "In use"})
    laptop = d.let("the lost laptop", Only(held))
    cost = Quoted(FieldOf(laptop, "cost"), "I believe it cost {}.")
    is_exposed = [Is(FieldOf(laptop, "encrypted"), False), common.is_privileged(d, user)]
    is_urgent = [d.below(trip, common.working_days_after(d, range(3, 9))), common.is_vip(user)]
    incident = d.create(
        "incident",
        "Laptop missing",
        caller=user,
        urgency=common.LEVELS[:2],
        assignment_group=common.IT_GROUPS,
    )
    replacement = d.order(
        common.standard_laptop(d, FieldOf(user, "department")),
        requested_for=user,
        deliver_to=FieldOf(user, "location"),
    )
    loaner = d.order("Talus Loaner Laptop", requested_for=user, shipping=common.SHIPPING[1:])
    write_off = Post(
        common.percent(d, range(30, 90, 10), cost),
        d.value(WRITE_OFF_ACCOUNTS, TEXT, "the account to debit"),
        d.value("Assets:Bank:Purchasing", TEXT, ""),
    )
    return d.compose(
        checks=[
            NeedsApproval(FieldOf(user, "manager")),
            NotYetDone(common.open_orders(user, item="Talus Loaner Laptop")),
        ],
        core=[
            d.update(
                laptop,
                state="Retired",
                assigned_to=None,
                department=("IT", "Finance", "Operations"),
                support_group=common.IT_GROUPS,
            )
        ],
        extras=[
            d.when(is_exposed, incident),
            d.when(is_urgent, loaner, replacement),
            d.when(
                [*is_exposed, Is(FieldOf(laptop, "remotely_managed"), False)],
                d.update(user, password_needs_reset=True),
            ),
            d.when([d.above(cost, range(1000, 2200, 200))], write_off),
            d.when(
                [common.is_temporary(d, user), common.is_away(d, user)],
                d.mail(FieldOf(user, "manager"), "Equipment loss", "Missing asset", "Loss report"),
            ),
            d.order(
                ("Laptop Backpack", "Docking Station", "Portable Drive"),
                requested_for=user,
                charge_to=FieldOf(user, "department"),
            ),
        ],
        last=[Report(common.working_days_after(d, range(2, 10))), Report(cost)],
    )


THEME = Theme(
    name="lost-device",
    title="Missing computing equipment",
    covers="a laptop that its user has lost or had stolen",
    subjects=(
        "Bad start to the week",
        "Not my day",
        "Slightly embarrassing",
        "Help please",
        "Oops",
        "Urgent",
    ),
    requests=(
        "My bag was taken from under the table at lunch, with my work laptop in it. My next trip starts on {trip}.",
        "I left my work laptop in a taxi, and the firm has not found it. I next travel on {trip}.",
        "I have turned the house upside down and my laptop is nowhere. I fly out on {trip}.",
        "Our car was broken into, and the thieves got my company laptop. My next trip begins on {trip}.",
    ),
    runbook=_runbook,
    stage=_stage,
)
