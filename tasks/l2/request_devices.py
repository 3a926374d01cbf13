"""Chart, then orders: reward each agent who resolved many incidents with a device."""

from dataclasses import dataclass
from functools import partial
from typing import Final

from workarena_pp.common.dice import Dice
from workarena_pp.portal.addresses import slug
from workarena_pp.portal.catalog import PRODUCTS
from workarena_pp.portal.tables.inventory import REQUEST
from workarena_pp.steps import Order, Step
from workarena_pp.tasks.l2.charting import CUTOFFS, Statistic, add_team_chart, for_each_chosen
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

SIDE: Final = "at or above"
DEVICES = (*PRODUCTS, "Wren 8 Phone")


@dataclass(frozen=True)
class Rules:
    statistic: Statistic
    shipping: str
    reference: str


def draw_rules(dice: Dice) -> Rules:
    return Rules(dice.pick(CUTOFFS[SIDE]), dice.pick(REQUEST["shipping"].choices), dice.code("AWD-####"))


def build(device: str, world: World, rules: Rules) -> Scenario[Rules]:
    team = add_team_chart(world, SIDE, rules.statistic)

    def award(rules: Rules, agent: str) -> Step:
        delivery = {"quantity": 1, "shipping": rules.shipping, "order_reference": rules.reference}
        return Order(device, delivery | {"requested_for": agent})

    report = f'the report "{team.chart.title}"'
    return for_each_chosen(
        team,
        SIDE,
        rules,
        award,
        subject=world.dice.phrase(
            "Reward the top performers of the shift",
            "Recognition for the shift's best agents",
            "Awards for our top performers",
        ),
        request=world.dice.phrase(
            f'We want to reward the top performers in {report}. This time the award is the "{device}".',
            f'The agents who did best in {report} have each earned the "{device}". Please see to it.',
            f'Please get the "{device}" for those who deserve recognition, going by {report}.',
        ),
        gist=(
            "For each, place a separate order with Quantity 1, the agent as Requested for, Shipping "
            f'"{rules.shipping}" and Order reference "{rules.reference}".'
        ),
        instruction=(
            "In Self-service > Service catalog, place a separate order of that device for each agent who "
            f'qualifies, with Quantity 1, the agent as Requested for, Shipping "{rules.shipping}" and Order '
            f'reference "{rules.reference}". Leave the options and the other fields as the form has them.'
        ),
    )


POLICY = Policy(("recognition-awards",), draw_rules)
WORKFLOWS = [
    Workflow(
        f"request-devices-{statistic.value}-{slug(device)}",
        "request-devices",
        statistic.skill,
        POLICY,
        partial(build, device),
        fixed={"statistic": statistic},
        max_steps=60,
    )
    for statistic in CUTOFFS[SIDE]
    for device in DEVICES
]
