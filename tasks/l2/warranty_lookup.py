"""Warranty lookup: work out the last day on which a colleague's laptop is covered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from workarena_pp.answers import Day
from workarena_pp.common.dice import Dice
from workarena_pp.portal.catalog import LAPTOPS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables.inventory import HARDWARE
from workarena_pp.steps import Answer, ReadList, ReadRecord, Step
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

# Each way of telling which laptop counts: the field, and its place in ascending order.
CRITERIA = {
    "the latest Purchased date": ("purchased", -1),
    "the earliest Purchased date": ("purchased", 0),
    "the highest Cost": ("cost", -1),
    "the lowest Cost": ("cost", 0),
}


@dataclass(frozen=True)
class Rules:
    criterion: str
    grace_days: Mapping[str, int]
    """The days of grace under each support plan."""


def draw_rules(dice: Dice) -> Rules:
    grace_days = {plan: dice.between(5, 45) for plan in HARDWARE["support_plan"].choices}
    return Rules(dice.pick(list(CRITERIA)), grace_days)


def _covered(laptops: Sequence[Record], rules: Rules) -> Record:
    field, place = CRITERIA[rules.criterion]
    return sorted(laptops, key=lambda laptop: laptop[field])[place]


def build(world: World, rules: Rules) -> Scenario[Rules]:
    dice, owner = world.dice, world.add("user", active=True)

    def issue(device_type: str, model: str) -> Record:
        dates = {"purchased": dice.day(TODAY, -1100, -400), "warranty_end": dice.day(TODAY, 10, 365)}
        cost = dice.between(900, 2900, 5)
        return world.add(
            "hardware",
            device_type=device_type,
            model=model,
            cost=cost,
            state="In use",
            assigned_to=owner,
            **dates,
        )

    models = dice.sample((model for model in LAPTOPS if "Loaner" not in model), 3)
    laptops = sorted((issue("Laptop", model) for model in models), key=lambda laptop: laptop.name)
    tablet = issue("Tablet", "Slate Pro Tablet")
    if any(len({laptop[field] for laptop in laptops}) < len(laptops) for field in ("purchased", "cost")):
        raise Redraw("Two laptops tie.")
    question = dice.phrase(
        f"What is the last day on which {owner}'s laptop is covered for repairs?",
        f"{owner} wants to know how long their laptop stays under warranty cover. What is its last day?",
        f"Until what date can we still claim a warranty repair for the laptop of {owner}?",
    )

    def last_day(device: Record, rules: Rules) -> date:
        return date.fromisoformat(device["warranty_end"]) + timedelta(
            rules.grace_days[device["support_plan"]]
        )

    def answer(day: date, why: str = "") -> Answer:
        return Answer(question, (Day(day),), why=why)

    def plan(rules: Rules) -> list[Step]:
        field, laptop = CRITERIA[rules.criterion][0], _covered(laptops, rules)
        compared = ", ".join(f"{each.show(field)} for {each.name}" for each in laptops)
        extension = (
            f'On {laptop.name}, the plan "{laptop["support_plan"]}" adds '
            f"{rules.grace_days[laptop['support_plan']]} days to "
            f"{laptop['warranty_end']}, which gives {last_day(laptop, rules)}."
        )
        return [
            ReadList(
                "hardware",
                Query(search=owner.name),
                [*laptops, tablet],
                ("device_type", "assigned_to"),
                why=f"First I need to know which laptops {owner} has.",
            ),
            *(
                ReadRecord(
                    each,
                    (field,),
                    ("warranty_end", "support_plan"),
                    why=f'I need "{HARDWARE[field].label}" on {each} to compare the laptops.',
                )
                for each in laptops
            ),
            ReadRecord(
                laptop,
                ("warranty_end", "support_plan"),
                why=(
                    f'"{HARDWARE[field].label}" is {compared}, so {laptop.name} has {rules.criterion} and '
                    "is the one covered."
                ),
            ),
            answer(last_day(laptop, rules), extension),
        ]

    covered = _covered(laptops, rules)
    others = {
        f"device {each.name}": last_day(each, rules) for each in (*laptops, tablet) if each is not covered
    }
    if last_day(covered, rules) in others.values():
        raise Redraw("Another device gives the same date.")
    others["without the grace period"] = date.fromisoformat(covered["warranty_end"])
    grace = "; ".join(f"{name}: {days}" for name, days in rules.grace_days.items())
    return Scenario(
        subject=dice.phrase(
            f"Warranty question from {owner}",
            f"Is {owner} still under warranty",
            f"Warranty cover for {owner}",
        ),
        request=question,
        procedure=(
            "In Hardware > All, find the records with Device type Laptop that are assigned to that person. "
            f"If there are several, only the one with {rules.criterion} is covered.",
            f"Take its Warranty end and add the calendar days of grace for its Support plan ({grace}). "
            "The result is the last day of cover.",
        ),
        plan=plan,
        gists=(
            f"Of the person's hardware with Device type Laptop, only the one with {rules.criterion} is covered. Reply "
            "with its Warranty end plus the days of grace that a linked page lists for its Support plan.",
            f"The days of grace are {grace}.",
        ),
        wrong={name: [answer(day)] for name, day in others.items()},
        decisions=[Decision("laptop", [laptop.name for laptop in laptops], [covered.name])],
    )


POLICY = Policy(("warranty-cover", "warranty-grace-periods"), draw_rules)
WORKFLOWS = [Workflow("warranty-lookup", "warranty-lookup", "retrieval", POLICY, build)]
