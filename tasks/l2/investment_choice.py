"""Investment choice: a 0/1 knapsack over proposals, one of which the policy rules out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from workarena_pp.answers import Codes, Expected, Number
from workarena_pp.common.dice import Dice
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record
from workarena_pp.steps import Answer, Delete, DeleteOneOf, ReadList, Step
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l2.tagged import numbers
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

PROPOSALS = {
    "Equipment": ("Second climate chamber", "Automated test rig", "Packing robot", "Laser marking station"),
    "Software": ("Demand forecasting tool", "Quoting engine", "Contract analytics", "Field service app"),
    "Training": ("Sales academy", "Installer certification", "Lean workshop series", "Firmware boot camp"),
    "Travel": ("Distributor roadshow", "Trade fair tour", "Key account visits", "Supplier audit trips"),
}
LINES = {"small": (3, 5), "medium": (6, 8), "large": (9, 12)}
"""The fewest and the most eligible proposals at each size."""
DELIVERABLES = {
    "total": "Reply with the total expected return of the proposals to fund, and the funding code.",
    "lines": "Reply with the expense line numbers of the proposals to fund, and the funding code.",
    "both": "Reply with the total expected return of the proposals to fund, their expense line numbers, and the "
    "funding code.",
    "delete": "Keep the lines to fund, delete all the other tagged lines, and reply with the funding code.",
}
CODE = "FND-####"
Selection = tuple[int, ...]
"""Positions in a list of offers."""


class Offer(NamedTuple):
    cost: int
    gain: int


@dataclass(frozen=True)
class Rules:
    budget: int
    barred: str
    """The category that is not eligible."""
    code: str


def draw_rules(dice: Dice) -> Rules:
    return Rules(dice.between(90_000, 240_000, 10_000), dice.pick(list(PROPOSALS)), dice.code(CODE))


def _best(offers: Sequence[Offer], eligible: Sequence[int], budget: int) -> list[Selection]:
    """Every affordable selection that has the highest return."""
    affordable: list[tuple[int, int, Selection]] = [(0, 0, ())]
    for at in eligible:
        cost, gain = offers[at]
        affordable += [(c + cost, g + gain, (*taken, at)) for c, g, taken in affordable if c + cost <= budget]
    most = max(gain for _, gain, _ in affordable)
    return [taken for _, gain, taken in affordable if gain == most]


def _draw_offers(dice: Dice, kind: str, count: int, fitting: int, budget: int) -> list[Offer]:
    """Draws `count` offers, and last the ineligible one, which would be funded if it were eligible."""

    def cost(above: float, up_to: float) -> int:
        return 100 * dice.between(int(above // 100) + 1, int(up_to // 100))

    gains = dice.sample(range(75_000, 115_001, 100), count + 1)
    if kind.startswith("identical"):
        each, (usual, better) = cost(budget / (fitting + 1), budget / fitting), sorted(gains[:2])
        return [*[Offer(each, usual)] * count, Offer(each, better)]
    costs = {
        "general": (budget / (2 * count), budget / 2),
        "all-fit": (budget / (3 * count), budget / (count + 1)),
        "one-fits": (budget / 2, budget),
    }
    offers = [Offer(cost(*costs[kind]), gain) for gain in gains]
    tempting, *tied = _best(offers, range(count + 1), budget)
    offers.append(offers.pop(dice.pick(tempting)))
    chosen, *also_tied = _best(offers, range(count), budget)
    if tied or also_tied or (kind == "general" and len(chosen) == count):
        raise Redraw("The best selection is tied, or is simply everything.")
    return offers


def _add_lines(world: World, tag: str, offers: Sequence[Offer], barred: str) -> list[Record]:
    dice = world.dice
    eligible = [
        (category, name) for category, names in PROPOSALS.items() if category != barred for name in names
    ]
    named = [*dice.sample(eligible, len(offers) - 1), (barred, dice.pick(PROPOSALS[barred]))]
    lines = []
    for (category, name), offer in zip(named, offers, strict=True):
        entered = dice.moment(TODAY, -30, -3)
        given = {"category": category, "state": "Pending", "created": entered, "updated": entered}
        text = f"{name}, expected return ${offer.gain:,} {tag}"
        lines.append(
            world.add("expense", short_description=text, amount=offer.cost, linked_change=None, **given)
        )
    return lines


def _added(amounts: Sequence[int]) -> str:
    return " + ".join(f"${each:,}" for each in amounts) + f" = ${sum(amounts):,}" * (len(amounts) > 1)


def build(world: World, rules: Rules, *, kind: str, deliverable: str, size: str) -> Scenario[Rules]:
    dice, tag = world.dice, world.tag()
    fitting = 1 if kind == "identical-one-fits" else 2 if size == "small" else 3
    drawn = _draw_offers(dice, kind, dice.between(*LINES[size]), fitting, rules.budget)
    listed = sorted(
        zip(_add_lines(world, tag, drawn, rules.barred), drawn, strict=True), key=lambda each: each[0].name
    )
    lines, offers = [line for line, _ in listed], [offer for _, offer in listed]
    everything = range(len(lines))

    def eligible(rules: Rules) -> list[int]:
        return [at for at in everything if lines[at]["category"] != rules.barred]

    def names(selection: Sequence[int]) -> list[str]:
        return numbers(lines[at] for at in selection)

    def deliver(best: Sequence[Selection], rules: Rules) -> list[Step]:
        chosen, out = best[0], [at for at in everything if at not in eligible(rules)]
        costs, gains = ([offers[at][side] for at in chosen] for side in (0, 1))
        total = sum(gains)
        why = (
            f"{rules.barred} is not eligible, which rules out {', '.join(names(out))}. Of the rest, funding "
            f"{', '.join(names(chosen))} costs {_added(costs)} of the ${rules.budget:,} "
            f"budget and returns {_added(gains)}. No affordable selection returns more."
        )
        expected: list[Expected] = [Number(total)] if deliverable in ("total", "both") else []
        if deliverable in ("lines", "both"):
            expected.append(
                Codes("EXP#######", [names(each) for each in best], names(everything), "line numbers")
            )
        expected.append(Codes(CODE, [(rules.code,)], noun="funding code"))
        question = f"{DELIVERABLES[deliverable]} The budget is ${rules.budget:,}."
        if deliverable != "delete":
            return [Answer(question, expected, why=why)]
        # Lines that only some best selections fund are identical, so it is their number that counts.
        spare = [at for at in everything if 0 < sum(at in each for each in best) < len(best)]
        among, surplus = [lines[at] for at in spare], [at for at in spare if at not in chosen]
        steps: list[Step] = []
        for at in (at for at in everything if at not in chosen):
            reason = (
                "" if steps else f"{why} "
            ) + f"{lines[at]} is not {'funded' if at in eligible(rules) else 'eligible'}, so it goes."
            steps.append(
                DeleteOneOf(lines[at], among, surplus.index(at) + 1, why=reason)
                if at in surplus
                else Delete(lines[at], why=reason)
            )
        return [
            *steps,
            Answer(
                question,
                expected,
                why=f"Only the funded lines are left, and the funding code is {rules.code}.",
            ),
        ]

    def plan(rules: Rules) -> list[Step]:
        best = _best(offers, eligible(rules), rules.budget)
        if best == [()]:
            raise Redraw("The budget pays for nothing.")
        columns = ("short_description", "amount", "category")
        return [
            ReadList(
                "expense",
                Query(search=tag),
                lines,
                columns,
                why=f"First I need the cost, return and category of the lines tagged {tag}.",
            ),
            *deliver(best, rules),
        ]

    def greedy(order: Sequence[int]) -> Selection:
        taken: list[int] = []
        for at in order:
            if sum(offers[each].cost for each in (*taken, at)) <= rules.budget:
                taken.append(at)
        return tuple(sorted(taken))

    allowed = eligible(rules)
    best = _best(offers, allowed, rules.budget)
    near = {
        "eligibility ignored": _best(offers, everything, rules.budget)[0],
        "budget ignored": tuple(allowed),
        "every line": tuple(everything),
        "highest returns first": greedy(sorted(allowed, key=lambda at: -offers[at].gain)),
        "best ratios first": greedy(sorted(allowed, key=lambda at: offers[at].cost / offers[at].gain)),
    }
    opening = dice.phrase(
        f"The expense lines with {tag} in their short description are this round's investment proposals. Please "
        "decide which to fund.",
        f"We need to choose among the investment proposals that are entered as expense lines tagged {tag}.",
        f"Which of the investment proposals should get funding? They are the expense lines tagged {tag}.",
    )
    return Scenario(
        subject=dice.phrase(
            "Which proposals should we fund?",
            "Investment proposals need a decision",
            "Pick this round's investments",
        ),
        request=f"{opening} {DELIVERABLES[deliverable]}",
        procedure=(
            f"In Expenses > All, find the lines tagged {tag}. A line's Amount is its cost. Its Short description gives "
            "its expected return, which is already net of that cost.",
            f'Lines whose Category is "{rules.barred}" are not eligible and are never funded.',
            f"Of the others, fund the selection with the highest total expected return whose total cost is at most "
            f"${rules.budget:,}. A proposal is funded in full, once, or not at all. If several selections tie, "
            "choose any one of them.",
            f"The funding code is {rules.code}. Do not edit the funded lines.",
        ),
        plan=plan,
        gists=(
            "A tagged line's Amount is its cost, and its Short description gives its return. Category "
            f'"{rules.barred}" is not eligible. Of the rest, fund the selection with the highest total '
            "return within the budget on a linked page, and report with that page's funding code. If asked "
            "to delete, delete the ineligible lines too.",
            f"The budget is ${rules.budget:,}, and the funding code {rules.code}.",
        ),
        also_right={"another best selection": deliver(best[-1:], rules)} if len(best) > 1 else {},
        wrong={name: deliver([each], rules) for name, each in near.items() if each not in best},
        decisions=[
            Decision("funded line", names(everything), {name for each in best for name in names(each)})
        ],
    )


POLICY = Policy(("investment-choice", "investment-budget"), draw_rules)
WORKFLOWS = [
    Workflow(
        f"investment-choice-{kind}-{deliverable}-{size}",
        "investment-choice",
        "reasoning",
        POLICY,
        partial(build, kind=kind, deliverable=deliverable, size=size),
        max_steps=70 if (deliverable, size) == ("delete", "large") else 50,
    )
    for kind in ("general", "all-fit", "one-fits", "identical-one-fits", "identical-some-fit")
    for deliverable in DELIVERABLES
    for size in LINES
    if (kind, deliverable) != ("all-fit", "delete")
]
