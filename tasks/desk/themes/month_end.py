"""A vendor's account is to be closed for the month."""

from typing import Any

from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given, Requester
from workarena_pp.tasks.runbooks.part import Value, record_of
from workarena_pp.tasks.runbooks.parts.acting import Report
from workarena_pp.tasks.runbooks.parts.checking import Eligible, NeedsApproval
from workarena_pp.tasks.runbooks.parts.computing import Count, Total
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import Extreme, FieldOf, Records
from workarena_pp.tasks.runbooks.parts.statements import CardSpend, Settled
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    return {"vendor": common.add_vendor(scene)}


def _runbook(d: Draft) -> Runbook:
    vendor = Given("the vendor", record_of("vendor"), "vendor")
    size = (4, 5) if d.has("messy") else (1, 3)
    owed = d.let(
        "the open lines",
        Records(
            "expense", "vendor", vendor, {"state": "Approved"}, size=size, details=common.claimed_last_month
        ),
    )
    lines: Value = owed
    amount: Value = Total(owed, "amount")
    if d.has("messy") and d.pick(True, False):
        lines = d.let("the settled lines", Settled(owed))
        amount = Total(lines, "amount")
    elif d.has("messy"):
        amount = d.let("the card spend", CardSpend(vendor, d.rates()))
    is_notable = [d.above(amount, range(1000, 3000, 250)), Is(FieldOf(vendor, "rating"), "On watch")]
    largest = d.let("the largest line", Extreme(owed, "amount", is_highest=True))
    return d.compose(
        checks=[
            Eligible(common.is_staff(d, Requester())),
            NeedsApproval(FieldOf(Requester(), "manager")),
        ],
        core=[
            common.post(d, amount, "Supplies", "Software"),
            d.each(lines, "that line", lambda line: d.update(line, state="Paid")),
        ],
        extras=[
            d.when(
                is_notable,
                d.mail(FieldOf(Requester(), "manager"), "Supplier close", "Period summary", "Large posting"),
            ),
            d.when(
                [d.above(Count(lines), (2, 3))],
                d.mail(d.value("Procurement", record_of("group"), ""), "Frequent supplier", "Combine orders"),
            ),
            d.mail(FieldOf(largest, "submitted_by"), "Receipt wanted", "Spot check", "Audit sample"),
            d.when(
                [d.below(FieldOf(vendor, "contract_end"), common.days_after(d, range(60, 181, 30)))],
                d.mail(Requester(), "Agreement ending", "Renewal ahead"),
            ),
            d.unless(
                [Is(FieldOf(vendor, "rating"), "Preferred")],
                d.create(
                    "incident",
                    "Check a supplier's invoices",
                    caller=Requester(),
                    vendor=vendor,
                    assignment_group="Procurement",
                    urgency=common.LEVELS[:2],
                ),
            ),
        ],
        last=[Report(Count(lines)), Report(amount)],
    )


THEME = Theme(
    name="month-end",
    title="Period close for suppliers",
    covers="closing the books on one vendor at the end of a month",
    subjects=(
        "Nearly there",
        "On my checklist",
        "Last one on my list",
        "For the books",
        "Before Friday if possible",
        "Tidying up",
    ),
    requests=(
        "Could you square away February for {vendor}? Then I can sign the month off.",
        "{vendor} is still open on my month-end checklist. Please finish it for me.",
        "The February books cannot be shut until {vendor} is done. Would you take care of it?",
        "Please wrap up last month's account with {vendor}, so that Finance can lock the ledger.",
    ),
    runbook=_runbook,
    stage=_stage,
    offers=["messy"],
)
