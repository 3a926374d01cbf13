"""Offboarding: take a leaver's laptop back and delete their account."""

from dataclasses import dataclass

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background.words import LOCATIONS
from workarena_pp.portal.catalog import LAPTOPS
from workarena_pp.portal.query import Query
from workarena_pp.portal.tables.inventory import SUBSTATES
from workarena_pp.steps import Delete, ReadList, Step, Update
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World


@dataclass(frozen=True)
class Rules:
    state: str
    substate: str
    depot: str


def draw_rules(dice: Dice) -> Rules:
    state = dice.pick(("In stock", "In repair", "Retired"))
    return Rules(state, dice.pick(SUBSTATES[state]), dice.pick(list(LOCATIONS)))


def build(world: World, rules: Rules) -> Scenario[Rules]:
    dice = world.dice
    leaver = world.add("user", active=True)
    namesake = world.add("user", last_name=leaver["last_name"], active=True)
    laptop, other_laptop = (
        world.add(
            "hardware", device_type="Laptop", model=dice.pick(LAPTOPS), state="In use", assigned_to=owner
        )
        for owner in (leaver, namesake)
    )
    if laptop["location"] == rules.depot:
        raise Redraw("The laptop is at the depot already.")

    def plan(rules: Rules) -> list[Step]:
        returned = {
            "assigned_to": None,
            "state": rules.state,
            "substate": rules.substate,
            "location": rules.depot,
        }
        return [
            ReadList(
                "hardware",
                Query(search=leaver.name),
                [laptop],
                ("assigned_to",),
                why=f"The laptop comes first, since I can find it only while {leaver} has an account.",
            ),
            Update(
                laptop,
                returned,
                why=(
                    f'So {laptop} is the laptop to take back: unassigned, "{rules.state}", '
                    f'"{rules.substate}", in {rules.depot}.'
                ),
            ),
            Delete(leaver, why=f"The laptop is back, so the account of {leaver} can go."),
        ]

    name = leaver.name
    return Scenario(
        subject=dice.pick((f"Offboard {name}", f"Leaver: {name}", f"Employee {name} leaves today")),
        request=dice.phrase(
            f"Today is {name}'s last day at Norvale, and the laptop has been handed in. Please do the rest.",
            f"{name} has left the company and returned the laptop. Please complete the offboarding.",
            f"We said goodbye to {name} this morning and have the laptop back. Over to you for the records.",
        ),
        procedure=(
            "In Hardware > All, find the laptop that is assigned to the leaver.",
            f'On that record, clear Assigned to, and set State to "{rules.state}", Substate to "{rules.substate}" '
            f'and Location to "{rules.depot}".',
            "In Users > All, delete the leaver's user record.",
        ),
        plan=plan,
        gists=(
            f'First find the hardware assigned to the leaver. Clear its Assigned to, and set State "{rules.state}", '
            f'Substate "{rules.substate}" and Location "{rules.depot}". Then delete the leaver\'s user record.',
        ),
        wrong={"the namesake's laptop": [Update(other_laptop, {"assigned_to": None}), Delete(leaver)]},
        decisions=[Decision("laptop", sorted([laptop.name, other_laptop.name]), [laptop.name])],
    )


POLICY = Policy(("offboarding",), draw_rules)
WORKFLOWS = [Workflow("offboard", "offboard", "memory", POLICY, build)]
