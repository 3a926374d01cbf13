"""Someone is leaving the company."""

from typing import Any

from workarena_pp.portal.background.words import LOCATIONS
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given
from workarena_pp.tasks.runbooks.part import DAY, Action, Value
from workarena_pp.tasks.runbooks.parts.acting import Approve, Cancel, Reject, Report
from workarena_pp.tasks.runbooks.parts.checking import MayAsk, NeedsApproval
from workarena_pp.tasks.runbooks.parts.computing import Count, Total
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import FieldOf, Person, Records
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    return {"last_day": common.weekday(scene, 0, 15)}


def _runbook(d: Draft) -> Runbook:
    leaver, last_day = Person("the leaver"), Given("the leaver's last day", DAY, "last_day")
    manager = FieldOf(leaver, "manager")
    devices = d.let(
        "the devices", Records("hardware", "assigned_to", leaver, {"state": "In use"}, size=(1, 3))
    )
    claims = d.let(
        "the claims",
        Records(
            "expense", "submitted_by", leaver, {"state": "Pending"}, size=(1, 3), details=common.last_month
        ),
    )
    grants = d.let(
        "the grants",
        Records("role_grant", "user", leaver, {"state": "Active"}, size=(1, 2), details=common.another_role),
    )
    orders = common.open_orders(leaver, size=(1, 2))

    def collect(device: Value) -> list[Action]:
        return d.when(
            [Is(FieldOf(device, "condition"), "Poor"), d.below(FieldOf(device, "warranty_end"), last_day)],
            d.update(device, assigned_to=None, state="Retired", substate=("Donated", "Recycled", "Sold")),
            d.update(device, assigned_to=None, state="In stock", location=tuple(LOCATIONS)),
        )

    def settle(claim: Value) -> list[Action]:
        is_fine = [
            d.below(FieldOf(claim, "amount"), range(300, 1500, 100)),
            Is(FieldOf(claim, "category"), "Travel"),
        ]
        return d.when(is_fine, Approve(claim), Reject(claim))

    return d.compose(
        checks=[MayAsk(manager), NeedsApproval(FieldOf(manager, "manager"))],
        core=[
            d.update(leaver, access_profile=("Restricted", "Guest"), remote_access=False),
            d.each(
                grants,
                "that grant",
                lambda grant: d.update(grant, expires=common.days_after(d, range(1, 8), last_day)),
            ),
        ],
        extras=[
            d.each(devices, "that device", collect),
            d.each(claims, "that claim", settle),
            d.each(orders, "that requested item", Cancel),
            d.when(
                [common.is_vip(leaver), common.is_away(d, leaver)],
                d.create(
                    "incident",
                    "Check a leaver's accounts",
                    caller=leaver,
                    assignment_group=common.IT_GROUPS,
                    due_date=common.working_days_after(d, range(1, 6), last_day),
                ),
            ),
            d.unless(
                [common.is_temporary(d, leaver)],
                d.mail(manager, "Exit checklist", "Handover plan", "Departure"),
            ),
        ],
        last=[
            Report(Count(devices)),
            Report(common.working_days_after(d, range(1, 6), last_day)),
            Report(Total(claims, "amount")),
        ],
    )


THEME = Theme(
    name="leaver",
    title="Separations",
    covers="anyone who is leaving the company",
    person="the leaver",
    subjects=("Sad news", "Team update", "Admin needed", "Our loss", "Paperwork", "One for your list"),
    requests=(
        "{person} has handed in their notice and finishes on {last_day}. Could you wind things up?",
        "We are saying goodbye to {person}, whose final day with Norvale is {last_day}. Please do the usual.",
        "{person} has taken a job elsewhere, and will be with us up to and including {last_day}.",
        "{person} is retiring, and works for the company for the last time on {last_day}.",
    ),
    runbook=_runbook,
    stage=_stage,
)
