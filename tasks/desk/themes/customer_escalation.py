"""A customer is unhappy."""

from decimal import Decimal
from typing import Any

from workarena_pp.portal.background.office_words import COLLEAGUES
from workarena_pp.portal.tables.office import BOARDS
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given, Requester
from workarena_pp.tasks.runbooks.part import DAY, MONEY, record_of
from workarena_pp.tasks.runbooks.parts.acting import New, Report
from workarena_pp.tasks.runbooks.parts.checking import Eligible, NeedsApproval
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import FieldOf
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    dice, name = scene.dice, " ".join(scene.world.new_name())
    customer = scene.add(
        "customer", name=name, status=dice.pick(("Qualified", "Proposal", "Won")), follow_up_date=None
    )
    return {
        "customer": customer,
        "name": name,
        "back": common.weekday(scene, 1, 40),
        "loss": Decimal(dice.between(400, 4000, 50)),
    }


def _runbook(d: Draft) -> Runbook:
    customer = Given("the customer", record_of("customer"), "customer")
    back = Given("the customer's first day back", DAY, "back")
    loss = Given("the loss that the customer claims", MONEY, "loss")
    owner = d.let("the account owner", FieldOf(customer, "owner"))
    is_won, is_costly = Is(FieldOf(customer, "status"), "Won"), d.above(loss, range(1000, 3001, 500))
    is_neglected = d.below(FieldOf(customer, "last_contact"), common.days_before(d, range(14, 43, 7)))
    problem = d.create(
        "problem", "A customer's complaint", impact=common.LEVELS[:2], assignment_group=common.PLATFORM_GROUPS
    )
    task = d.create(
        "project_task",
        "Look into a complaint",
        board=BOARDS,
        assignee=COLLEAGUES["Product"],
        due_date=common.days_after(d, range(3, 15), back),
    )
    return d.compose(
        checks=[Eligible(common.is_staff(d, Requester())), NeedsApproval(FieldOf(Requester(), "manager"))],
        core=[common.meet(d, owner, back, "Recovery plan", "Account review", "Complaint debrief")],
        extras=[
            d.when(
                [
                    Is(FieldOf(customer, "product_interest"), d.pick("Sensors", "Gateways", "Cloud plan")),
                    is_costly,
                ],
                task,
            ),
            d.when(
                [is_won, is_costly],
                [
                    problem,
                    d.create(
                        "incident",
                        "A customer's complaint",
                        caller=Requester(),
                        problem=New(problem),
                        escalated=True,
                    ),
                ],
            ),
            d.when(
                [is_neglected, is_won],
                d.mail(customer, "Our apologies", "We are looking into it", "Your complaint"),
            ),
            d.update(customer, follow_up_date=common.days_after(d, range(5, 22, 2), back)),
            d.unless(
                [is_costly],
                common.post(d, common.percent(d, range(20, 81, 10), loss), "Shipping", "Supplies"),
            ),
            d.when([is_neglected, is_costly], d.mail(owner, "Account at risk", "Please call them")),
        ],
        last=[
            Report(common.working_days_after(d, range(5, 11), back)),
            Report(loss),
        ],
        circumstances=[d.above(loss, d.pick(1500, 2000, 2500))],
    )


THEME = Theme(
    name="customer-escalation",
    title="Client complaints",
    covers="a complaint by one of the company's customers",
    subjects=(
        "Awkward call",
        "This needs care",
        "Urgent",
        "Not a good morning",
        "Passing this on",
        "Heads up",
    ),
    requests=(
        "{name} ({customer}) rang me, furious with us, and says we have cost them {loss}. They are away now, "
        "and back on {back}.",
        "I have had an angry letter from {name} ({customer}), who buys from us and puts the damage at {loss}. "
        "Their first day back at work is {back}.",
        "{name} ({customer}) feels let down and may take their business elsewhere. "
        "They claim to be {loss} out of pocket, and are back in the office on {back}.",
        "We have upset a buyer: {name} ({customer}) says that our mistakes lost them {loss}. "
        "They are traveling, and are back at their desk on {back}.",
    ),
    runbook=_runbook,
    stage=_stage,
)
