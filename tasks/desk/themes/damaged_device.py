"""Someone's laptop is broken."""

from typing import Any

from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given, Requester, Today
from workarena_pp.tasks.runbooks.part import DAY, TEXT, record_of
from workarena_pp.tasks.runbooks.parts.acting import Report
from workarena_pp.tasks.runbooks.parts.checking import MayAsk, NeedsApproval, NotYetDone
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import AttachmentLine, FieldOf, Records
from workarena_pp.tasks.runbooks.parts.precedent import AsBefore
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene

ESTIMATE = {"Parts": (120, 600), "Labor": (60, 240), "Courier": (15, 60)}


def _stage(scene: Scene) -> dict[str, Any]:
    vendor = common.add_vendor(scene)
    given = {"device_type": "Laptop", "state": "In use", "assigned_to": scene.requester()}
    return {"device": scene.add("hardware", vendor=vendor, **given), "needed": common.weekday(scene, 4, 25)}


def _runbook(d: Draft) -> Runbook:
    user, device = Requester(), Given("the device", record_of("hardware"), "device")
    needed = Given("the day on which the device is next needed", DAY, "needed")
    team: Any = common.IT_GROUPS
    if d.has("precedent"):
        history = Records("hardware", "vendor", FieldOf(device, "vendor"), {"state": "In repair"})
        team = d.let(
            "the repair team",
            AsBefore(
                device,
                "support_group",
                history,
                keys=("support_plan", "build", "acquisition_method"),
                options=common.IT_GROUPS,
            ),
        )
    charge = d.let(
        "the repair charge",
        AttachmentLine(
            "estimate.csv", d.value(("Parts", "Labor"), TEXT, "the line of the estimate"), ESTIMATE
        ),
    )
    is_out_of_warranty = d.below(FieldOf(device, "warranty_end"), Today())
    is_pressed = [d.below(needed, common.days_after(d, range(7, 19, 2))), common.is_vip(user)]
    loaners = common.open_orders(user, item="Talus Loaner Laptop")
    return d.compose(
        checks=[
            MayAsk(FieldOf(device, "assigned_to")),
            NeedsApproval(FieldOf(user, "manager")),
            NotYetDone(loaners),
        ],
        core=[
            d.update(device, state="In repair", substate=("With vendor", "In workshop"), support_group=team),
            d.create("incident", "Repair a laptop", caller=user, due_date=common.days_after(d, range(2, 10))),
        ],
        extras=[
            d.when(
                is_pressed, d.order("Talus Loaner Laptop", requested_for=user, shipping=common.SHIPPING[1:])
            ),
            d.when([is_out_of_warranty], common.post(d, charge, "Supplies")),
            d.when(
                [Is(FieldOf(device, "remotely_managed"), False)],
                d.order("Data Recovery", requested_for=user, charge_to=FieldOf(user, "department")),
            ),
            d.when(
                [Is(FieldOf(device, "encrypted"), False), common.is_privileged(d, user)],
                d.update(user, password_needs_reset=True),
            ),
            d.when(
                [d.above(charge, range(150, 301, 50)), common.is_temporary(d, user)],
                d.mail(FieldOf(user, "manager"), "Repair costs", "Equipment damage"),
            ),
            d.when(
                [common.is_away(d, user)],
                d.mail(user, "Sending it in", "Packing instructions"),
                d.mail(user, "Dropping it off", "Counter hours"),
            ),
        ],
        last=[Report(charge), Report(common.working_days_after(d, range(3, 10)))],
    )


THEME = Theme(
    name="damaged-device",
    title="Repair of computing equipment",
    covers="a laptop that is physically broken, and that its user still has",
    subjects=(
        "Oops",
        "Bad start to the week",
        "Help please",
        "My own fault",
        "Slightly embarrassing",
        "Not my day",
    ),
    requests=(
        "I knocked my laptop ({device}) off the table and the screen is in pieces. I next need it on {needed}.",
        "A full cup of coffee went into {device}, and half of the keys are dead. I have it here, "
        "and next need it on {needed}.",
        "The hinge of my laptop, {device}, has snapped. I can manage for now, but need it on {needed}.",
        "Someone sat on my bag, and {device} now has a cracked case. The next day that I need it is {needed}.",
    ),
    runbook=_runbook,
    stage=_stage,
    offers=["precedent"],
)
