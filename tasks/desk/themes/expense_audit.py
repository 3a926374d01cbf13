"""Someone's expense claims are to be checked."""

from typing import Any

from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given
from workarena_pp.tasks.runbooks.part import DAY, Action, Value
from workarena_pp.tasks.runbooks.parts.acting import Approve, Delete, Reject, Report
from workarena_pp.tasks.runbooks.parts.checking import MayAsk, NeedsApproval
from workarena_pp.tasks.runbooks.parts.computing import Count, Total
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import Extreme, FieldOf, Person, Records
from workarena_pp.tasks.runbooks.parts.statements import Settled
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    return {"deadline": common.weekday(scene, 8, 30)}


def _runbook(d: Draft) -> Runbook:
    claimant, deadline = Person("the claimant"), Given("the requester's deadline", DAY, "deadline")
    manager = FieldOf(claimant, "manager")

    def claims_in(state: str, size: tuple[int, int]) -> Records:
        return Records(
            "expense",
            "submitted_by",
            claimant,
            {"state": state},
            size=size,
            details=common.last_month,
            other_states=("Paid",),
        )

    pending = d.let("the pending claims", claims_in("Pending", (2, 3)))
    refused = d.let("the lines already refused", claims_in("Rejected", (1, 2)))
    largest = d.let("the largest claim", Extreme(pending, "amount", is_highest=True))
    approved = d.let("the approved claims", claims_in("Approved", (4, 5)))
    settled = d.let("the reimbursed claims", Settled(approved))
    total = d.let("the pending total", Total(pending, "amount"))
    booked = Total(settled if d.has("messy") else pending, "amount")

    def decide(claim: Value) -> list[Action]:
        is_fine = [
            d.below(FieldOf(claim, "amount"), range(500, 1300, 100)),
            Is(FieldOf(claim, "category"), d.pick("Meals", "Equipment"), negated=True),
        ]
        return d.when(is_fine, Approve(claim), Reject(claim))

    is_heavy = d.above(total, range(1250, 2501, 250))
    return d.compose(
        checks=[MayAsk(manager), NeedsApproval(FieldOf(manager, "manager"))],
        core=[common.post(d, booked, "Travel", "Meals")],
        extras=[
            d.each(pending, "that claim", decide),
            d.each(refused, "that line", Delete),
            d.each(settled, "that claim", lambda each: d.update(each, state="Paid"))
            if d.has("messy")
            else None,
            d.when(
                [d.above(FieldOf(largest, "amount"), range(800, 1301, 100))],
                d.mail(claimant, "Receipt wanted", "Spot check", "Audit sample"),
            ),
            d.when(
                [is_heavy, common.is_temporary(d, claimant)],
                d.mail(manager, "Claims summary", "Spending pattern"),
            ),
            d.unless(
                [is_heavy],
                d.create(
                    "role_grant",
                    user=claimant,
                    role=("Expense submitter", "Travel booker"),
                    expires=common.days_after(d, range(90, 361, 90)),
                ),
            ),
        ],
        last=[Report(total), Report(Count(pending)), Report(common.days_before(d, range(1, 5), deadline))],
    )


THEME = Theme(
    name="expense-audit",
    title="Examination of staff claims",
    covers="a check of the expenses that one person has claimed",
    person="the claimant",
    subjects=(
        "A second pair of eyes",
        "Probably nothing",
        "For the books",
        "Could you take a look?",
        "On my checklist",
        "In confidence",
    ),
    requests=(
        "{person} has been putting in a lot of receipts. Could you go through them by {deadline}?",
        "{person} is due a spot check on what they have asked to be paid back. I need it by {deadline}.",
        "I cannot follow the out-of-pocket spending of {person}. Please look into it; my deadline is {deadline}.",
        "Please go over the reimbursements of {person}. I have to answer for them by {deadline}.",
    ),
    runbook=_runbook,
    stage=_stage,
    offers=["messy"],
)
