"""Incident assignment: give each new incident to a person on the roster who may take it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from workarena_pp.common.dice import Dice
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables.service_desk import PRIORITIES
from workarena_pp.steps import OneOf, ReadRecord, Step, Update
from workarena_pp.tasks.drawing import Decision
from workarena_pp.tasks.l2.tagged import SIZES, rated
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

GROUPS = {
    "Hardware": ("Deskside Support", "Field Services", "Service Desk", "Workplace Services"),
    "Software": ("Application Support", "Deskside Support", "Release Management", "Service Desk"),
    "Network": ("Cloud Platform", "Field Services", "Network Operations", "Security Operations"),
    "Database": ("Application Support", "Cloud Platform", "Data Services", "Release Management"),
}
CREWS = ("Amber", "Blue", "Green")
BANDS = (0, 0, 1, 2, 2)
"""Each priority's band. The priorities of one band share a crew."""


@dataclass(frozen=True)
class Rules:
    groups: Mapping[str, str]
    """The assignment group of each category."""
    crews: Mapping[str, str]
    """The crew that takes each priority."""


def draw_rules(dice: Dice) -> Rules:
    crews = dice.shuffled(CREWS)
    return Rules(
        {category: dice.pick(groups) for category, groups in GROUPS.items()},
        {priority: crews[band] for priority, band in zip(PRIORITIES, BANDS, strict=True)},
    )


def build(world: World, rules: Rules, *, by_crew: bool, categories: int, count: int) -> Scenario[Rules]:
    dice = world.dice
    covered, seats = dice.sample(GROUPS, categories), len(CREWS) if by_crew else 2
    staff = world.pick("user", categories * seats, department="IT", active=True, locked_out=False)
    roster = {name: [each.name for each in staff[at::categories]] for at, name in enumerate(covered)}
    kinds = dice.shuffled([*covered, *(dice.pick(covered) for _ in range(count - categories))])[:count]
    priorities = dice.shuffled(PRIORITIES[::2]) if by_crew else [dice.pick(PRIORITIES) for _ in kinds]
    waiting = {"state": "New", "assigned_to": None, "assignment_group": None}
    incidents = [
        world.add("incident", **waiting | rated(dice, priority) | {"category": category})
        for category, priority in zip(kinds, priorities, strict=True)
    ]

    def permitted(incident: Record, rules: Rules) -> list[str]:
        people = roster[incident["category"]]
        return [people[CREWS.index(rules.crews[incident["priority"]])]] if by_crew else people

    def assign(incident: Record, people: list[str], rules: Rules) -> Update:
        category, priority = incident["category"], incident["priority"]
        group = rules.groups[category]
        who = (
            f'Priority "{priority}" goes to the {rules.crews[priority]} crew, which for {category} is {people[0]}.'
            if by_crew
            else f"The roster has {' and '.join(people)} for {category}, and either will do."
        )
        return Update(
            incident,
            {"assignment_group": group, "assigned_to": OneOf(people)},
            why=f"{category} incidents such as {incident.name} go to {group}. {who}",
        )

    def look_at(at: int) -> ReadRecord:
        incident, *others = (each.name for each in incidents[at:])
        rest = f"Still unassigned after it: {', '.join(others)}." if others else "It is the last one."
        why = f"Who gets {incident} depends on its Category{' and Priority' * by_crew}. {rest}"
        return ReadRecord(incidents[at], ("category", "priority"), why=why)

    def plan(rules: Rules) -> list[Step]:
        return [
            step
            for at, each in enumerate(incidents)
            for step in (look_at(at), assign(each, permitted(each, rules), rules))
        ]

    def rostered(people: list[str]) -> str:
        return ", ".join(f"{name} ({CREWS[at]} crew)" if by_crew else name for at, name in enumerate(people))

    everyone, first = [name for people in roster.values() for name in people], incidents[0]
    batch = ", ".join(each.name for each in incidents)
    opening = dice.phrase(
        f"These new incidents have no owner yet: {batch}. Please assign them.",
        f"Please dispatch {batch}, which are waiting unassigned in the incident queue.",
        f"Nobody has picked up the incidents {batch}. Can you get each one to the right person?",
    )
    groups = "; ".join(f"{category}: {group}" for category, group in rules.groups.items())
    crews = "; ".join(f"{priority}: {crew}" for priority, crew in rules.crews.items())
    whom = (
        f"the person whom the roster lists for its Category in the crew that takes its Priority ({crews})"
        if by_crew
        else "any one of the people whom the roster lists for its Category. One person may take several"
    )
    return Scenario(
        subject=dice.phrase(
            "Unassigned incidents need owners",
            "Dispatch the waiting incidents",
            "Assign incidents to the duty roster",
        ),
        request=f"{opening} Today's roster:"
        + "".join(f"\n- {category}: {rostered(people)}" for category, people in roster.items()),
        procedure=(
            "In Incidents > All, open each of these incidents.",
            f"Set its Assignment group by its Category ({groups}).",
            f"In Assigned to, put {whom}. Leave State as it is.",
        ),
        plan=plan,
        gists=(
            "Set each incident's Assignment group by its Category, as a linked page lists. In Assigned to, put "
            + (
                "the roster's person for that Category whose crew takes its Priority."
                if by_crew
                else "anyone whom the roster lists for that Category."
            )
            + " Leave State alone.",
            f"The groups are {'; '.join(f'{each}: {rules.groups[each]}' for each in covered)}."
            + f" The crews are {crews}." * by_crew,
        ),
        wrong={
            f"{first.name} given to {name}": [assign(first, [name], rules), *plan(rules)[2:]]
            for name in everyone
            if name not in permitted(first, rules)
        },
        decisions=[Decision("assignee", everyone, permitted(each, rules)) for each in incidents],
    )


POLICY = Policy(("incident-assignment", "incident-routing"), draw_rules)
WORKFLOWS = [
    Workflow(
        f"incident-assignment-{rule}-{size}",
        "incident-assignment",
        "planning",
        POLICY,
        partial(build, by_crew=by_crew, categories=categories, count=count),
        max_steps=max(50, 14 * count + 6),
    )
    for rule, by_crew, counts in (("by-expertise", False, (3, 5, 7)), ("by-priority", True, (3, 3, 3)))
    for size, categories, count in zip(SIZES, (2, 3, 4), counts, strict=True)
]
