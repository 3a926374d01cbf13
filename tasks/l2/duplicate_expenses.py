"""Duplicate expenses: of the lines that repeat a claim, keep the one that a ladder of rules picks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import partial

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background.words import EXPENSES
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record
from workarena_pp.steps import AnyOf, Delete, ReadList, Step, Update
from workarena_pp.tasks.drawing import Decision
from workarena_pp.tasks.l2.tagged import SIZES, numbers
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.runbooks.part import listed
from workarena_pp.tasks.world import World

CLAIMS = [
    (category, text) for category, texts in EXPENSES.items() if category != "Investment" for text in texts
]
COLUMNS = ("short_description", "linked_change", "date", "amount")


@dataclass(frozen=True)
class Rules:
    date: str
    amount: str
    code: str


def draw_rules(dice: Dice) -> Rules:
    return Rules(dice.pick(("earliest", "latest")), dice.pick(("highest", "lowest")), dice.code("AUD-####"))


def _ranks(dice: Dice, rung: str, count: int) -> list[tuple[int, int]]:
    """How each duplicate ranks by date and by amount, 0 being best. The first wins, but only by `rung`."""

    def first_loses() -> list[int]:
        ranks = dice.shuffled(range(1, count))
        ranks.insert(dice.between(1, count - 1), 0)
        return ranks

    if rung == "by-link":
        return list(zip(first_loses(), first_loses(), strict=True))
    if rung == "by-date":
        return list(enumerate(first_loses()))
    if rung == "by-amount":
        # Those that are out by their date have the better amounts.
        out = count // 2 - 1
        return [*((0, rank) for rank in range(out, count)), *((1 + rank, rank) for rank in range(out))]
    return [(0, 0)] * count


def _keepers(lines: Sequence[Record], rules: Rules) -> tuple[list[Record], str]:
    """The lines that may be kept, and why."""
    if linked := [each for each in lines if each["linked_change"]]:
        return linked, f"Only {linked[0].name} is linked to a change."
    day = (min if rules.date == "earliest" else max)(each["date"] for each in lines)
    dated = [each for each in lines if each["date"] == day]
    if len(dated) == 1:
        return dated, f"None is linked to a change, and {dated[0].name} has the {rules.date} date, {day}."
    amount = (max if rules.amount == "highest" else min)(each["amount"] for each in dated)
    left = sorted((each for each in dated if each["amount"] == amount), key=lambda each: each.name)
    verdict = (
        f"of those, {left[0].name} has the {rules.amount} amount, {left[0].show('amount')}"
        if len(left) == 1
        else "their amounts are equal too, so any one may stay"
    )
    return (
        left,
        f"None is linked to a change and {listed(numbers(dated))} share the {rules.date} date, {day}; {verdict}.",
    )


def build(world: World, rules: Rules, *, rung: str, count: int) -> Scenario[Rules]:
    dice, tag = world.dice, world.tag()
    (claimant,) = world.colleagues(1)
    days = [TODAY - timedelta(days=ago) for ago in dice.sample(range(2, 90), 2 * count)]
    amounts = [cents / 100 for cents in dice.sample(range(10_000, 1_000_000, 995), 2 * count)]

    def add(claim: tuple[str, str], day: date, amount: float, linked: bool) -> Record:
        entered = datetime.combine(day, time(17))
        return world.add(
            "expense",
            category=claim[0],
            short_description=f"{claim[1]} {tag}",
            date=day,
            amount=amount,
            linked_change=world.pick("change", 1)[0] if linked else None,
            state="Pending",
            submitted_by=claimant,
            department=claimant["department"],
            created=entered,
            updated=entered,
        )

    repeated, *single = dice.sample(CLAIMS, count + 1)
    best_days = sorted(days[:count], reverse=rules.date == "latest")
    best_amounts = sorted(amounts[:count], reverse=rules.amount == "highest")
    copies = [
        add(repeated, best_days[by_date], best_amounts[by_amount], rung == "by-link" and at == 0)
        for at, (by_date, by_amount) in enumerate(_ranks(dice, rung, count))
    ]
    copies.sort(key=lambda each: each.name)
    distinct = [
        add(*each, dice.chance(0.3)) for each in zip(single, days[count:], amounts[count:], strict=True)
    ]

    def keep(line: Record, rules: Rules, reason: str = "") -> list[Step]:
        why = (
            f"{listed(numbers(copies))} have the same description. {reason} I keep {line.name}, with Notes "
            f'"{rules.code}".'
        )
        return [
            Update(line, {"notes": rules.code}, why=why),
            *(
                Delete(each, why=f"{each} duplicates {line}, so it goes.")
                for each in copies
                if each is not line
            ),
        ]

    def plan(rules: Rules) -> list[Step]:
        keepers, reason = _keepers(copies, rules)
        return [
            ReadList(
                "expense",
                Query(search=tag),
                [*copies, *distinct],
                COLUMNS,
                why=f"First I need the lines tagged {tag}, to see which are alike.",
            ),
            AnyOf([keep(each, rules, reason) for each in keepers]),
        ]

    right = numbers(_keepers(copies, rules)[0])
    wrong = {f"{each.name} kept instead": keep(each, rules) for each in copies if each.name not in right}
    wrong["every copy deleted"] = [Delete(each) for each in copies]
    wrong["a distinct line deleted too"] = [*plan(rules), Delete(distinct[0])]
    return Scenario(
        subject=dice.phrase(
            "Expense claimed more than once", "Duplicate expense lines", "Clean up a repeated expense claim"
        ),
        request=dice.phrase(
            f"One claim appears more than once among the expense lines with {tag} in their short description. "
            "Please clean that up.",
            f"The expense lines tagged {tag} contain duplicates, and we must not pay twice. Please deal with them.",
            f"{claimant.name} entered the same expense more than once. Can you remove the duplicates from the "
            f"lines tagged {tag}?",
        ),
        procedure=(
            f"In Expenses > All, find the lines tagged {tag}. Those with the same Short description are duplicates, "
            "even if their dates or amounts differ. Leave the other lines alone.",
            "Choose one duplicate to keep. If one has a Linked change, keep that one. Otherwise keep the one with the "
            f"{rules.date} Date. If several share that date, keep the one of them with the {rules.amount} Amount. If "
            "that still leaves several, keep any one of them.",
            f'On the line that you keep, set Notes to exactly "{rules.code}".',
            "Delete the other duplicates.",
        ),
        plan=plan,
        gists=(
            "Tagged lines with the same Short description are duplicates. Keep the one with a Linked change, else the "
            f"one with the {rules.date} Date, of those the one with the {rules.amount} Amount, else any. Set its Notes "
            f'to "{rules.code}", and delete the other duplicates.',
        ),
        wrong=wrong,
        decisions=[Decision("line to keep", numbers(copies), right)],
    )


POLICY = Policy(("duplicate-expenses",), draw_rules)
WORKFLOWS = [
    Workflow(
        f"duplicate-expenses-{rung}-{size}",
        "duplicate-expenses",
        "reasoning",
        POLICY,
        partial(build, rung=rung, count=count),
    )
    for rung in ("by-link", "by-date", "by-amount", "keep-any")
    for size, count in zip(SIZES, (2, 4, 6), strict=True)
]
