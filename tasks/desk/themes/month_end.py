"""A vendor's account is to be closed for the month."""

from typing import Any

from workarena_pp.portal.background.ledger import EXPENSE_ACCOUNTS, SPENDING_ACCOUNTS
from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.desk.names import invented
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given, Requester
from workarena_pp.tasks.runbooks.part import TEXT, Value, record_of
from workarena_pp.tasks.runbooks.parts.acting import Post, Report
from workarena_pp.tasks.runbooks.parts.checking import Eligible, NeedsApproval
from workarena_pp.tasks.runbooks.parts.computing import Count, Total
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import Extreme, FieldOf, Records
from workarena_pp.tasks.runbooks.parts.statements import CardSpend, Settled
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    return {"vendor": scene.add("vendor", name=invented(scene.dice, "vendor"))}


def _recent(scene: Scene) -> dict[str, object]:
    dice = scene.dice
    amount = dice.between(8000, 150_000) / 100
    return {"amount": amount, "date": dice.day(TODAY, -44, -16), "submitted_by": scene.someone()}


def _runbook(d: Draft) -> Runbook:
    vendor = Given("the vendor", record_of("vendor"), "vendor")
    size = (4, 5) if d.has("messy") else (1, 3)
    owed = d.let("the open lines", Records("expense", "vendor", vendor, {"state": "Approved"}, size, _recent))
    lines: Value = owed
    amount: Value = Total(owed, "amount")
    if d.has("messy") and d.pick(True, False):
        lines = d.let("the settled lines", Settled(owed))
        amount = Total(lines, "amount")
    elif d.has("messy"):
        amount = d.let("the card spend", CardSpend(vendor, d.rates()))
    debit = d.value(
        (*EXPENSE_ACCOUNTS["Supplies"], *EXPENSE_ACCOUNTS["Software"]), TEXT, "the account to debit"
    )
    credit = d.value(tuple(SPENDING_ACCOUNTS.values()), TEXT, "the account to credit")
    is_notable = [d.above(amount, range(1000, 3000, 250)), Is(FieldOf(vendor, "rating"), "On watch")]
    largest = d.let("the largest line", Extreme(owed, "amount", is_highest=True))
    return d.compose(
        checks=[
            Eligible(
                Is(FieldOf(Requester(), "employment_type"), d.pick("Intern", "Contractor"), negated=True)
            ),
            d.when(is_notable, NeedsApproval(FieldOf(Requester(), "manager"))),
        ],
        core=[Post(amount, debit, credit)],
        extras=[
            d.each(lines, "that line", lambda line: d.update(line, state="Paid")),
            d.when(
                is_notable,
                d.mail(FieldOf(Requester(), "manager"), "Supplier close", "Period summary", "Large posting"),
            ),
            d.mail(FieldOf(largest, "submitted_by"), "Receipt wanted", "Spot check", "Audit sample"),
            d.when(
                [d.below(FieldOf(vendor, "contract_end"), common.days_after(d, range(60, 181, 30)))],
                d.mail(Requester(), "Agreement ending", "Renewal ahead"),
            ),
        ],
        last=[Report(Count(lines)), Report(amount)],
    )


THEME = Theme(
    name="month-end",
    title="Period close for suppliers",
    covers="closing the books on one vendor at the end of a month",
    subjects=("February", "Last one on my list", "For the books", "Before Friday if possible", "Tidying up"),
    requests=(
        "Could you square away February for {vendor}? Then I can sign the month off.",
        "{vendor} is still open on my month-end checklist. Please finish it for me.",
    ),
    runbook=_runbook,
    stage=_stage,
    offers=["messy"],
)
