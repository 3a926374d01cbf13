"""Change scheduling: fit a batch of changes into a window, under rules that many schedules meet."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from itertools import combinations, pairwise, product
from typing import NamedTuple

from workarena_pp.common.dice import Dice
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables.service_desk import LEVELS
from workarena_pp.steps import Constrained, ReadList, Rule, Step, Update
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l2.tagged import add_tagged, numbers
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

HOUR, MINUTE, NO_TIME = timedelta(hours=1), timedelta(minutes=1), timedelta()
TOLERANCE = 0.05
TIGHT, RELAXED = 1, 24
# Whether impact sets the order, the longest gap in hours, and whether the risks vary.
RULE_SETS = {
    "basic-uniform": (False, RELAXED, False),
    "basic-varied": (False, RELAXED, True),
    "impact-uniform": (True, RELAXED, False),
    "impact-varied": (True, RELAXED, True),
    "tight-uniform": (False, TIGHT, False),
    "tight-impact-varied": (True, TIGHT, True),
}


@dataclass(frozen=True)
class Rules:
    hours: Mapping[str, int]
    """How long a change of each risk takes."""
    max_gap: int
    by_impact: bool
    first: str
    """The impact that goes first, where impact sets the order."""
    runbook: str


class Slot(NamedTuple):
    start: datetime
    end: datetime
    change: Record


def draw_rules(dice: Dice) -> Rules:
    return Rules(
        {
            "High": dice.between(60, 78, 6),
            "Moderate": dice.between(36, 54, 6),
            "Low": dice.between(12, 30, 6),
        },
        dice.pick((TIGHT, RELAXED)),
        dice.chance(0.5),
        dice.pick(("highest", "lowest")),
        dice.code("RBK-####"),
    )


def _text(moment: datetime) -> str:
    return moment.isoformat(" ", "minutes")


def _in_order(changes: Sequence[Record], rules: Rules) -> list[Record]:
    if not rules.by_impact:
        return sorted(changes, key=lambda each: each.name)
    return sorted(changes, key=lambda each: each["impact"], reverse=rules.first == "lowest")


def _requirements(
    changes: Sequence[Record], opens: datetime, closes: datetime, rules: Rules
) -> Iterator[Rule]:
    """Yields the rules of a schedule. They use the original risk and impact, so editing those does not help."""

    def lasts_right(slot: Slot) -> bool:
        due = rules.hours[slot.change["risk"]] * HOUR
        return abs(slot.end - slot.start - due) <= due * TOLERANCE

    def rule(requirement: str, holds: Callable[[list[Slot]], bool] = lambda slots: True) -> Rule:
        def problem(store: Store) -> str | None:
            slots = []
            for change in changes:
                now = store.get("change", change.id)
                if not (now and now["planned_start"] and now["planned_end"]):
                    return f"{change.name} {'lacks a planned date' if now else 'was deleted'}."
                start, end = (datetime.fromisoformat(now[name]) for name in ("planned_start", "planned_end"))
                slots.append(Slot(start, end, change))
            slots.sort(key=lambda slot: slot.start)
            found = "; ".join(
                f"{each.change.name} {_text(each.start)} to {_text(each.end)}" for each in slots
            )
            # Slots that are too short would meet every other rule at no cost, and earn progress for it.
            if not all(map(lasts_right, slots)):
                return f"Not every change has the time that its risk needs. The schedule is {found}."
            return None if holds(slots) else f"The schedule is {found}."

        return Rule(requirement, problem)

    yield rule(
        "Stay within the window", lambda slots: all(opens <= s.start and s.end <= closes for s in slots)
    )
    yield rule("Give each change the time that its risk needs")
    yield rule(
        "Let no changes overlap", lambda slots: all(a.end <= b.start for a, b in combinations(slots, 2))
    )
    yield rule(
        f"Leave at most {rules.max_gap} h between changes",
        lambda slots: all(b.start - a.end <= rules.max_gap * HOUR for a, b in pairwise(slots)),
    )
    if rules.by_impact:
        order = [each.id for each in _in_order(changes, rules)]
        yield rule(f"Put the {rules.first} impact first", lambda slots: [s.change.id for s in slots] == order)


def _add_changes(world: World, tag: str, risks: Sequence[str], clash_at: datetime | None) -> list[Record]:
    dice, changes = world.dice, []
    for risk, impact in zip(risks, dice.sample(LEVELS, len(risks)), strict=True):
        given: dict[str, object] = {"type": "Normal", "state": "New", "backout_plan": None}
        if clash_at:
            # All overlap, and all are too short for any risk, so that each change needs new dates.
            start, end = (clash_at + dice.between(*hours) * HOUR for hours in ((4, 6), (8, 11)))
            given |= {"state": "In review", "planned_start": start, "planned_end": end}
        changes.append(
            add_tagged(world, "change", "short_description", tag, risk=risk, impact=impact, **given)
        )
    return changes


def build(
    world: World, rules: Rules, *, count: int, slack: int, clashing: bool, varied: bool
) -> Scenario[Rules]:
    dice, tag = world.dice, world.tag()
    risks = ["High", "Moderate", dice.pick(("High", "Moderate"))][:count] if varied else ["Low"] * count
    opens = dice.moment(TODAY, 7, 45).replace(minute=0)
    spare = timedelta(days=slack)
    closes = opens + sum(rules.hours[risk] for risk in risks) * HOUR + spare
    changes = _add_changes(world, tag, risks, opens if clashing else None)

    def book(
        order: Sequence[Record],
        rules: Rules,
        start: datetime = opens,
        gap: timedelta = NO_TIME,
        stretch: float = 1,
    ) -> list[Step]:
        steps: list[Step] = []
        for change in order:
            hours = rules.hours[change["risk"]]
            end = start + hours * HOUR * stretch
            place = (
                "comes next, straight after the one before" if steps else "goes first, when the window opens"
            )
            if rules.by_impact:
                place = f'has the {rules.first} impact{" left" if steps else ""}, "{change["impact"]}", so it {place}'
            values = {"planned_start": Constrained(_text(start)), "planned_end": Constrained(_text(end))}
            why = (
                f"{change.name} {place}. {change['risk']} risk takes {hours} hours, so it runs from "
                f'{_text(start)} to {_text(end)}, with Backout plan "{rules.runbook}".'
            )
            steps.append(Update(change, {"backout_plan": rules.runbook, **values}, why=why))
            start = end + gap
        return steps

    def plan(rules: Rules) -> list[Step]:
        if opens + sum(rules.hours[risk] for risk in risks) * HOUR > closes:
            raise Redraw("The changes do not fit into the window.")
        return [
            ReadList(
                "change",
                Query(search=tag),
                changes,
                ("risk", "impact"),
                why=f"First I need the changes tagged {tag}, with their Risk and Impact.",
            ),
            *book(_in_order(changes, rules), rules),
            *_requirements(changes, opens, closes, rules),
        ]

    order, longest_gap = _in_order(changes, rules), rules.max_gap * HOUR
    booked = partial(book, order, rules)
    also_right = {
        "ending as the window closes": booked(opens + spare),
        "the longest gaps": booked(gap=longest_gap),
        "the shortest slots": booked(stretch=1 - TOLERANCE),
        "the longest slots": booked(stretch=1 + TOLERANCE),
    }
    wrong = {
        "starting too early": booked(opens - MINUTE),
        "ending too late": booked(opens + spare + MINUTE),
        "overlapping": booked(gap=-MINUTE),
        "gaps too long": booked(gap=longest_gap + MINUTE),
        "slots too short": booked(stretch=0.94),
        "slots too long": booked(stretch=1.06),
    }
    (wrong if rules.by_impact else also_right)["the reverse order"] = book(order[::-1], rules)
    trouble = "have planned dates that clash" if clashing else "have no planned dates yet"
    opening = dice.phrase(
        f"The change requests with {tag} in their short description {trouble}. Please schedule them.",
        f"Please work out a schedule for the changes tagged {tag}, which {trouble}.",
        f"Our changes tagged {tag} {trouble}. Could you book them into the maintenance window?",
    )
    durations = "; ".join(f"{risk}: {hours} hours" for risk, hours in rules.hours.items())
    return Scenario(
        subject=dice.phrase(
            "Schedule a batch of changes",
            "Planned dates for our change requests",
            "Changes for the maintenance window",
        ),
        request=f"{opening} The window opens at {_text(opens)} and closes at {_text(closes)}.",
        procedure=(
            f"In Changes > All, find the change requests tagged {tag}. Set Planned start and Planned end on each one's "
            "Schedule tab, by the rules below. Times are on a 24-hour clock, and nights and weekends count.",
            "No change may start before the window opens or end after it closes. Exactly at either time is allowed.",
            f"From start to end, each change lasts as long as its Risk requires, give or take 5% ({durations}).",
            "These changes must not overlap each other, though one may start at the minute at which another ends. "
            "Changes without the tag do not matter.",
            f"At most {rules.max_gap} {'hour' if rules.max_gap == 1 else 'hours'} may pass between the end of one "
            "change and the start of the next.",
            f"Run them in order of Impact, the {rules.first} impact first ({LEVELS[0]} is the highest, {LEVELS[-1]} "
            "the lowest)."
            if rules.by_impact
            else "They may run in any order.",
            f'Set Backout plan on each to exactly "{rules.runbook}". Leave State, Risk and Impact as they are.',
        ),
        plan=plan,
        gists=(
            "Set Planned start and Planned end on each tagged change, within the window and without overlap, leaving "
            f"at most {rules.max_gap} h between them. "
            + (
                f"The {rules.first} Impact goes first ({LEVELS[0]} is the highest). "
                if rules.by_impact
                else "Any order will do. "
            )
            + f'A linked page gives each Risk\'s duration. Also set Backout plan to "{rules.runbook}".',
            f"The durations by Risk are {durations}.",
        ),
        also_right=also_right,
        wrong=wrong,
        decisions=[Decision("first change", numbers(changes), [order[0].name])] if rules.by_impact else (),
    )


POLICY = Policy(("change-scheduling", "change-durations"), draw_rules)
WORKFLOWS = [
    Workflow(
        f"change-scheduling-{name}-{size}-{window}-{dates}",
        "change-scheduling",
        "planning",
        POLICY,
        partial(build, count=count, slack=slack, clashing=dates == "clashing", varied=varied),
        fixed={"by_impact": by_impact, "max_gap": max_gap},
    )
    for name, (by_impact, max_gap, varied) in RULE_SETS.items()
    for (size, count), (window, slack), dates in product(
        (("two", 2), ("three", 3)), (("narrow", 2), ("wide", 14)), ("blank", "clashing")
    )
]
