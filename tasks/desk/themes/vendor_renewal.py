"""The contract with a vendor is to be extended."""

from typing import Any

from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given, Requester
from workarena_pp.tasks.runbooks.part import TEXT, record_of
from workarena_pp.tasks.runbooks.parts.acting import Report
from workarena_pp.tasks.runbooks.parts.checking import Eligible, MayAsk, NeedsApproval
from workarena_pp.tasks.runbooks.parts.computing import Converted, Difference
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import AttachmentLine, FieldOf, Only, Records
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene

QUOTE = {"Basic": (8000, 14_000), "Standard": (15_000, 22_000), "Premium": (23_000, 30_000)}


def _stage(scene: Scene) -> dict[str, Any]:
    ends = scene.dice.day(TODAY, 70, 150)
    return {"vendor": common.add_vendor(scene, contract_end=ends)}


def _running_out(scene: Scene) -> dict[str, object]:
    dice, seats = scene.dice, scene.dice.between(60, 200, 5)
    return {
        "short_description": dice.pick(
            ("Design software seats", "Survey tool seats", "Monitoring subscription")
        ),
        "ends": scene.reader.cell(scene.fact("vendor"), "contract_end"),
        "owner": scene.someone(is_lead=True),
        "annual_cost": dice.between(8000, 28_000, 100),
        "seats": seats,
        "seats_in_use": seats - dice.between(2, 40),
    }


def _runbook(d: Draft) -> Runbook:
    vendor = Given("the vendor", record_of("vendor"), "vendor")
    active = Records(
        "contract",
        "vendor",
        vendor,
        {"state": "Active"},
        details=_running_out,
        other_states=("Under review", "Notice given"),
    )
    contract = d.let("the current contract", Only(active))
    owner, ends, in_use = (FieldOf(contract, name) for name in ("owner", "ends", "seats_in_use"))
    cost = d.let(
        "the present cost",
        Converted(FieldOf(contract, "annual_cost"), FieldOf(contract, "currency"), d.rates()),
    )
    spare = d.let("the number of spare seats", Difference(FieldOf(contract, "seats"), in_use))
    quoted = AttachmentLine("quote.csv", d.value(tuple(QUOTE), TEXT, "the line of the quote"), QUOTE)
    is_dear = d.above(cost, range(10_000, 20_001, 2500))
    return d.compose(
        checks=[
            MayAsk(owner),
            NeedsApproval(FieldOf(Requester(), "manager")),
            Eligible(Is(FieldOf(vendor, "rating"), "On watch", negated=True)),
        ],
        core=[
            d.update(
                contract,
                state="Renewing",
                term=("12 months", "24 months", "36 months"),
                review_date=common.days_before(d, range(14, 57, 7), ends),
            )
        ],
        extras=[
            d.when([d.above(spare, range(10, 31, 5))], d.update(contract, seats=in_use)),
            d.update(contract, annual_cost=quoted),
            d.unless(
                [Is(FieldOf(contract, "renews_automatically"))],
                common.post(d, common.percent(d, range(10, 31, 5), cost), "Software"),
            ),
            d.when(
                [is_dear, d.above(spare, range(10, 31, 5))],
                d.mail(d.value("Procurement", record_of("group"), ""), "Terms to negotiate", "Renewal ahead"),
            ),
            d.unless(
                [Is(FieldOf(vendor, "rating"), "Preferred")],
                d.create(
                    "incident",
                    "Check a supplier",
                    caller=owner,
                    vendor=vendor,
                    assignment_group=common.IT_GROUPS,
                ),
            ),
            d.when(
                [Is(FieldOf(contract, "currency"), "USD", negated=True), is_dear],
                d.mail(owner, "Renewal under way", "Check the terms"),
            ),
        ],
        last=[Report(cost), Report(spare)],
    )


THEME = Theme(
    name="vendor-renewal",
    title="Extension of supplier agreements",
    covers="extending a contract with a vendor before it runs out",
    subjects=(
        "Before it is too late",
        "They have been in touch",
        "On my checklist",
        "That time of year",
        "Keep going?",
        "Paperwork",
    ),
    requests=(
        "Our deal with {vendor} runs out in a few months, and we want to carry on. Could you start that off?",
        "{vendor} asked whether we are signing up again. We are, so please do what is needed.",
        "We would be stuck if our subscription with {vendor} lapsed. Please see that it continues.",
        "Please roll what we have with {vendor} over for another term.",
    ),
    runbook=_runbook,
    stage=_stage,
)
