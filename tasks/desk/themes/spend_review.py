"""A team has overspent with a vendor, and asks a fund for more."""

from decimal import Decimal
from typing import Any

from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given, Requester, Today
from workarena_pp.tasks.runbooks.part import MONEY, Action, Value, record_of
from workarena_pp.tasks.runbooks.parts.acting import Approve, Reject, Report
from workarena_pp.tasks.runbooks.parts.allocating import Allocate
from workarena_pp.tasks.runbooks.parts.checking import Eligible, NeedsApproval
from workarena_pp.tasks.runbooks.parts.computing import Count, Total
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import FieldOf, Records
from workarena_pp.tasks.runbooks.parts.statements import CardSpend
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    dice, fund = scene.dice, common.shared_fund(scene)
    vendor = common.add_vendor(scene)
    return {"fund": fund, "vendor": vendor, "extra": Decimal(dice.between(500, 4000, 100))}


def _runbook(d: Draft) -> Runbook:
    user, fund = Requester(), Given("the fund", record_of("fund"), "fund")
    vendor = Given("the vendor", record_of("vendor"), "vendor")
    extra = Given("the top-up asked for", MONEY, "extra")
    competes = d.has("scarcity")

    def lines_in(state: str) -> Records:
        return Records(
            "expense",
            "vendor",
            vendor,
            {"state": state},
            size=(1, 3),
            details=common.claimed_last_month,
            other_states=("Paid", "Rejected"),
        )

    spend = d.let(
        "the spend so far",
        CardSpend(vendor, d.rates()) if d.has("messy") else Total(lines_in("Approved"), "amount"),
    )
    pending = d.let("the pending lines", lines_in("Pending"))
    is_high = d.above(spend, range(1000, 2001, 250))

    def decide(line: Value) -> list[Action]:
        return d.when([d.below(FieldOf(line, "amount"), range(500, 1101, 100))], Approve(line), Reject(line))

    return d.compose(
        first=Allocate(fund, "available", extra, d.pick(None, extra)) if competes else None,
        checks=[]
        if competes
        else [Eligible(common.is_staff(d, user)), NeedsApproval(FieldOf(fund, "owner"))],
        core=[
            common.post(d, spend, "Software", "Supplies"),
            d.create(
                "expense",
                "Budget top-up",
                amount=extra,
                date=Today(),
                vendor=vendor,
                category=("Equipment", "Software", "Investment"),
            ),
        ],
        extras=[
            d.each(pending, "that line", decide),
            d.when(
                [is_high, d.above(extra, range(1500, 3001, 500))],
                d.mail(FieldOf(fund, "owner"), "Overspend", "Top-up granted", "Budget pressure"),
            ),
            d.unless(
                [Is(FieldOf(vendor, "rating"), "Preferred")],
                d.mail(
                    d.value("Procurement", record_of("group"), ""), "Supplier to review", "Compare prices"
                ),
            ),
            d.when(
                [is_high, common.is_temporary(d, user)],
                d.mail(FieldOf(user, "manager"), "Team spending", "Cost summary"),
            ),
            d.when(
                [is_high],
                d.order(
                    ("Project Planner", "Statistics Workbench"),
                    requested_for=user,
                    charge_to=FieldOf(user, "department"),
                ),
            ),
        ],
        last=[Report(spend), Report(Count(pending))],
        circumstances=[d.above(extra, d.pick(1500, 2000, 2500))],
    )


THEME = Theme(
    name="spend-review",
    title="Departmental overspending",
    covers="a team that has overspent with one vendor and asks a fund for a top-up",
    subjects=(
        "Budget question",
        "More than I thought",
        "Could you take a look?",
        "Awkward numbers",
        "Help please",
        "Before it gets worse",
    ),
    requests=(
        "We have blown our budget with {vendor}. Could you see what went out, "
        "and find us another {extra} from the {fund}?",
        "{vendor} is costing my team more than we planned. Please look at the figures; "
        "I am asking the {fund} for {extra} more.",
        "Our allowance for {vendor} is used up already. Would you go over it, "
        "and let us have a further {extra} out of the {fund}?",
        "I underestimated what we would pay {vendor}. Please check the damage. "
        "An extra {extra} from the {fund} would see us through.",
    ),
    runbook=_runbook,
    stage=_stage,
    offers=["messy", "scarcity"],
)
