"""Someone is transferring to another department."""

from typing import Any

from workarena_pp.portal.background.words import DEPARTMENTS
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given
from workarena_pp.tasks.runbooks.part import DAY, Action, Ref, Value, record_of
from workarena_pp.tasks.runbooks.parts.acting import Cancel, Report
from workarena_pp.tasks.runbooks.parts.checking import Eligible, MayAsk, NeedsApproval
from workarena_pp.tasks.runbooks.parts.computing import Count, Total
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import FieldOf, Person, Records
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    # A namesake in the new department would make the ticket unclear.
    taken = {str(scene.reader.cell(each, "department")) for each in scene.cast if each.table == "user"}
    department = scene.dice.pick([each for each in DEPARTMENTS if each not in taken])
    return {
        "department": Ref("department", department),
        "boss": scene.someone(department, is_lead=True),
        "handover": common.weekday(scene, 4, 30),
    }


def _runbook(d: Draft) -> Runbook:
    mover = Person("the mover")
    department = Given("the new department", record_of("department"), "department")
    boss = Given("the new manager", record_of("user"), "boss")
    handover = Given("the last day of the handover", DAY, "handover")
    former = d.let("the former manager", FieldOf(mover, "manager"))
    grants = d.let(
        "the old grants",
        Records("role_grant", "user", mover, {"state": "Active"}, size=(1, 3), details=common.another_role),
    )
    devices = d.let(
        "the devices",
        Records(
            "hardware",
            "assigned_to",
            mover,
            {"state": "In use"},
            size=(1, 2),
            details=_charged,
            other_states=("In repair", "On order"),
        ),
    )
    orders = d.let("the open orders", common.open_orders(mover, size=(1, 2)))

    def wind_down(grant: Value) -> list[Action]:
        return d.when(
            [Is(FieldOf(FieldOf(grant, "role"), "sensitive"), False)],
            d.update(grant, expires=common.days_after(d, range(2, 15, 2), handover)),
            d.update(grant, state=("Suspended", "Revoked")),
        )

    return d.compose(
        checks=[MayAsk(FieldOf(mover, "manager")), NeedsApproval(boss), Eligible(common.is_staff(d, mover))],
        core=[
            d.update(mover, department=department, manager=boss),
            d.create(
                "role_grant",
                user=mover,
                role=common.STARTER_ROLES,
                expires=common.days_after(d, range(60, 361, 60)),
            ),
        ],
        extras=[
            d.each(grants, "that grant", wind_down),
            d.each(
                devices, "that device", lambda each: d.update(each, department=department, managed_by=boss)
            ),
            d.each(orders, "that order", d.pick(Cancel, lambda each: d.update(each, charge_to=department))),
            d.unless(
                [Is(FieldOf(mover, "work_arrangement"), "Remote")],
                d.order(("Desk Move", "Ergonomic Review"), requested_for=mover, needed_by=handover),
            ),
            d.when(
                [common.is_vip(mover), common.is_privileged(d, mover)],
                d.create(
                    "incident",
                    "Check a mover's access",
                    caller=mover,
                    assignment_group=common.IT_GROUPS,
                    due_date=handover,
                ),
            ),
            d.when(
                [d.above(handover, common.days_after(d, range(10, 22, 3)))],
                d.mail(former, "Handover plan", "Transfer recorded"),
                d.mail(boss, "Arriving shortly", "New team member"),
            ),
        ],
        last=[Report(Count(grants)), Report(Total(devices, "cost"))],
    )


def _charged(scene: Scene) -> dict[str, object]:
    return {"department": scene.reader.cell(scene.person(), "department")}


THEME = Theme(
    name="mover",
    title="Internal transfers",
    covers="an employee who is changing from one department to another",
    person="the mover",
    subjects=(
        "Team update",
        "A change of scene",
        "Admin needed",
        "Our loss",
        "Paperwork",
        "One for your list",
    ),
    requests=(
        "{person} is switching over to {department}, under {boss}. The handover ends on {handover}. "
        "Please make the switch now.",
        "{boss} has poached {person} for {department}, and will be their boss. Please put it through today; "
        "they finish handing over on {handover}.",
        "{person} is staying with Norvale but going across to {department}, to report to {boss}. "
        "The last day of the handover is {handover}.",
        "Could you sort out a reshuffle? {person} goes to {department}, with {boss} as line manager, "
        "and hands over the old work up to and including {handover}.",
    ),
    runbook=_runbook,
    stage=_stage,
)
