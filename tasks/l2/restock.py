"""Chart, then one order: bring the scarcest product in a device cage up to a target level."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from workarena_pp.common.dice import Dice
from workarena_pp.portal.addresses import slug
from workarena_pp.portal.background.words import DEPARTMENTS, LOCATIONS
from workarena_pp.portal.catalog import PRODUCTS
from workarena_pp.portal.charts import chart_of
from workarena_pp.portal.query import where
from workarena_pp.portal.tables.inventory import REQUEST
from workarena_pp.steps import Order, ReadChart, Step
from workarena_pp.tasks.drawing import Decision
from workarena_pp.tasks.l2.charting import AVERAGES, STYLES, Statistic
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

TARGETS = (Statistic.MAXIMUM, *AVERAGES)
CHARTED = 6
"""The number of products on the chart. With fewer, the median and the mode could hardly differ."""


@dataclass(frozen=True)
class Rules:
    statistic: Statistic
    shipping: str
    payers: Mapping[str, str]
    """The department that pays for each product."""


def draw_rules(dice: Dice) -> Rules:
    payers = {product: dice.pick(DEPARTMENTS) for product in PRODUCTS}
    return Rules(dice.pick(TARGETS), dice.pick(REQUEST["shipping"].choices), payers)


def _draw_levels(dice: Dice) -> list[int]:
    """Stock levels in ascending order, with one lowest, a mode, and a different target for every statistic."""
    while True:
        levels = sorted(dice.between(1, 20) for _ in range(CHARTED))
        targets = {statistic.of(levels) for statistic in TARGETS}
        if levels[0] < levels[1] and len(set(levels)) < CHARTED and len(targets) == len(TARGETS):
            return levels


def build(scarce: str, world: World, rules: Rules) -> Scenario[Rules]:
    dice, tag, (keeper,) = world.dice, world.tag(), world.colleagues(1)
    cage = f"{dice.pick(list(LOCATIONS))} device cage"
    products = [scarce, *dice.sample((each for each in PRODUCTS if each != scarce), CHARTED - 1)]
    levels = _draw_levels(dice)
    for product, level in zip(products, levels, strict=True):
        world.add("stock", item=product, stockroom=cage, quantity=level)
    report = world.add_report(
        f"Units in stock, {cage} {tag}",
        dice.pick(STYLES),
        "stock",
        "item",
        sum_of="quantity",
        query=where(stockroom=cage),
    )
    chart = chart_of(world.store, report)

    def order(rules: Rules) -> Order:
        target = rules.statistic.of(levels)
        delivery = {
            "quantity": target - levels[0],
            "requested_for": keeper,
            "shipping": rules.shipping,
            "charge_to": rules.payers[scarce],
        }
        why = (
            f"For the target, {rules.statistic.working(levels)}. The {scarce} is scarcest, so I need "
            f'{target} - {levels[0]} = {target - levels[0]} more, for {keeper}, shipped "{rules.shipping}" '
            f"and charged to {rules.payers[scarce]}."
        )
        return Order(scarce, delivery, why=why)

    def plan(rules: Rules) -> list[Step]:
        return [
            ReadChart(
                chart,
                search=tag,
                why=f'What is scarcest is in the report "{chart.title}", which {tag} will find.',
            ),
            order(rules),
        ]

    right, named = order(rules), f'the report "{chart.title}"'
    wrong = {f"the {each.value}": [order(replace(rules, statistic=each))] for each in TARGETS}
    del wrong[f"the {rules.statistic.value}"]
    wrong["the whole target"] = [Order(scarce, {**right.delivery, "quantity": rules.statistic.of(levels)})]
    wrong["the second scarcest"] = [Order(products[1], right.delivery)]
    payers = "; ".join(f"{product}: {payer}" for product, payer in rules.payers.items())
    return Scenario(
        subject=dice.phrase(f"Restock the {cage}", f"The {cage} is running low", f"Replenish the {cage}"),
        request=dice.phrase(
            f"The {cage} needs restocking; the latest count is in {named}. Its keeper is {keeper}.",
            f"{keeper}, who keeps the {cage}, says that it is running low. Please restock it, going by {named}.",
            f"Please replenish the {cage} for its keeper, {keeper}. See {named} for what is on the shelves.",
        ),
        procedure=(
            f'In Reports > All, open "{chart.title}". The target level is {rules.statistic.definition}. '
            "Every product on the chart counts toward it, the scarcest included.",
            "In Self-service > Service catalog, place one order for the product with the fewest units. Its "
            "Quantity is the target level minus the units that product has in stock.",
            f'On that order, put the keeper in Requested for, "{rules.shipping}" in Shipping, and in Charge to the '
            f"department that pays for the product ({payers}). Leave the options and the other fields as the form "
            "has them, and do not edit the stock lines.",
        ),
        plan=plan,
        gists=(
            f"The target level is {rules.statistic.definition}. Order only the product with the fewest "
            "units: the target minus its stock as Quantity, the keeper as Requested for, Shipping "
            f'"{rules.shipping}", and as Charge to the department that a linked page lists for the product.',
            f"The departments that pay are {payers}.",
        ),
        wrong=wrong,
        decisions=[Decision("product", chart.labels, [scarce])],
    )


POLICY = Policy(("device-cages", "device-cage-budgets"), draw_rules)
WORKFLOWS = [
    Workflow(
        f"restock-{statistic.value}-{slug(product)}",
        "restock",
        statistic.skill,
        POLICY,
        partial(build, product),
        fixed={"statistic": statistic},
    )
    for statistic in TARGETS
    for product in PRODUCTS
]
