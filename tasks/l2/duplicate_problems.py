"""Duplicate problems: find the two that share a statement, and link one to the other."""

from dataclasses import dataclass
from functools import partial

from workarena_pp.common.dice import Dice
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables.service_desk import PRIORITIES
from workarena_pp.steps import AnyOf, ReadList, Step, Update
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l2.tagged import OPEN_PROBLEM_STATES, SIZES, add_tagged, numbers, rated
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

CRITICAL = PRIORITIES[0]
WORDS = ("Merged", "Redundant", "Absorbed", "Consolidated", "Repeat", "Withdrawn")


@dataclass(frozen=True)
class Rules:
    marked: str
    """Which of two problems with different priorities is the duplicate."""
    code: str
    word: str


def draw_rules(dice: Dice) -> Rules:
    return Rules(dice.pick(("less urgent", "more urgent")), dice.code("DUP-####"), dice.pick(WORDS))


def _priorities(dice: Dice, case: str) -> list[str]:
    if case == "different-priority":
        return dice.sample(PRIORITIES, 2)
    return 2 * [CRITICAL if case == "both-critical" else dice.pick(PRIORITIES[1:])]


def build(world: World, rules: Rules, *, case: str, count: int) -> Scenario[Rules]:
    dice, tag = world.dice, world.tag()

    def add(priority: str, **given: object) -> Record:
        given |= {"state": dice.pick(OPEN_PROBLEM_STATES), "work_notes": None, **rated(dice, priority)}
        return add_tagged(world, "problem", "problem_statement", tag, **given)

    drawn = world.draw("problem")
    shared = {name: drawn[name] for name in ("problem_statement", "category", "subcategory", "service")}
    pair = [add(priority, **shared) for priority in _priorities(dice, case)]
    others = [add(dice.pick(PRIORITIES)) for _ in range(count - 2)]
    problems = [*pair, *others]
    if len({each["problem_statement"] for each in problems}) != count - 1:
        raise Redraw("More than two problems share a statement.")
    calmer, sharper = sorted(pair, key=lambda each: (each["priority"], each.name), reverse=True)

    def directions(rules: Rules) -> list[tuple[Record, Record]]:
        """Each permitted duplicate, with its original."""
        both = [(calmer, sharper), (sharper, calmer)]
        return [both[rules.marked == "more urgent"]] if case == "different-priority" else both

    def mark(duplicate: Record, original: Record, rules: Rules, *, reword: bool) -> Update:
        reason = (
            f'{duplicate.name} is "{duplicate["priority"]}" against "{original["priority"]}", and the '
            f"{rules.marked} one is the duplicate."
            if case == "different-priority"
            else f'Both are "{duplicate["priority"]}", so either may be the duplicate and I take {duplicate.name}.'
        )
        description = (
            f'Both being critical, its Description becomes "{rules.word}"'
            if reword
            else "They are not both critical, so its Description stays"
        )
        outcome = f'It gets Work notes "{rules.code}" and a link to {original.name}. {description}.'
        values = {"work_notes": rules.code, "duplicate_of": original.name}
        return Update(
            duplicate,
            values | ({"description": rules.word} if reword else {}),
            why=f"{' and '.join(numbers(pair))} have the same statement. {reason} {outcome}",
        )

    critical = case == "both-critical"

    def plan(rules: Rules) -> list[Step]:
        return [
            ReadList(
                "problem",
                Query(search=tag),
                problems,
                ("problem_statement", "priority"),
                why=f"First I need the problems tagged {tag}, to see which two are alike.",
            ),
            AnyOf([[mark(*each, rules, reword=critical)] for each in directions(rules)]),
        ]

    duplicate, original = directions(rules)[0]
    right, backward = (
        mark(*each, rules, reword=critical) for each in ((duplicate, original), (original, duplicate))
    )
    wrong = {
        "each a duplicate of the other": [right, backward],
        "linked to an unrelated problem": [mark(duplicate, others[0], rules, reword=critical)],
        "the description rule misapplied": [mark(duplicate, original, rules, reword=not critical)],
    }
    if case == "different-priority":
        wrong["the other direction"] = [backward]
    return Scenario(
        subject=dice.phrase(
            "Same problem logged twice", "Duplicate problem records", "Two problems look like duplicates"
        ),
        request=dice.phrase(
            f"One of the problems with {tag} in the statement was logged twice. Please sort out the duplicate.",
            f"Two of the problems tagged {tag} are about the same fault. Please deal with the duplicate.",
            f"Our review turned up a duplicate among the problems whose statement ends in {tag}. Can you "
            "take care of it?",
        ),
        procedure=(
            f"In Problems > All, find the two problems tagged {tag} whose Problem statement is the same word for word.",
            f"If their priorities differ, the {rules.marked} one is the duplicate (1 is the most urgent priority, 5 "
            "the least). If they are equal, choose either one as the duplicate. The other is the original and "
            "stays as it is.",
            f'On the duplicate, set Work notes to exactly "{rules.code}". Only if both problems have priority '
            f'"{CRITICAL}", also replace its whole Description with the single word "{rules.word}". Save it.',
            'On the duplicate, use the "Mark as duplicate" action and give the number of the original. Do not change '
            "its State.",
        ),
        plan=plan,
        gists=(
            f"The pair are the tagged problems with the same Problem statement. The {rules.marked} one is "
            "the duplicate (priority 1 is the most urgent), or either if they are equal. Set its Work "
            f'notes to "{rules.code}", and only if both are "{CRITICAL}" its Description to "{rules.word}". '
            "Save, then mark it as a duplicate of the other.",
        ),
        wrong=wrong,
        decisions=[Decision("duplicate", numbers(problems), [each.name for each, _ in directions(rules)])],
    )


POLICY = Policy(("duplicate-problems",), draw_rules)
WORKFLOWS = [
    Workflow(
        f"duplicate-problems-{case}-{size}",
        "duplicate-problems",
        "planning",
        POLICY,
        partial(build, case=case, count=count),
    )
    for case in ("equal-priority", "different-priority", "both-critical")
    for size, count in zip(SIZES, (4, 6, 8), strict=True)
]
