"""Onboarding: create a new hire's account, order their laptop and register it."""

from collections.abc import Mapping
from dataclasses import dataclass

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background.words import DEPARTMENTS
from workarena_pp.portal.catalog import LAPTOPS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Create, Order, Step
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

PERSONAL_DETAILS = ("first_name", "last_name", "user_id", "email", "job_title", "department", "start_date")


@dataclass(frozen=True)
class Rules:
    laptops: Mapping[str, str]
    access_profile: str
    shipping: str
    support_plan: str


def draw_rules(dice: Dice) -> Rules:
    models = [model for model in LAPTOPS if "Loaner" not in model]
    return Rules(
        laptops={department: dice.pick(models) for department in DEPARTMENTS},
        access_profile=dice.pick(("Standard", "Elevated", "Restricted", "Guest")),
        shipping=dice.pick(TABLES["request"]["shipping"].choices),
        support_plan=dice.pick(TABLES["hardware"]["support_plan"].choices),
    )


def build(world: World, rules: Rules) -> Scenario[Rules]:
    dice = world.dice
    person = world.draw("user", department=dice.pick(DEPARTMENTS), start_date=dice.day(TODAY, 7, 45))
    details = {name: person[name] for name in PERSONAL_DETAILS}
    name, department = f"{person['first_name']} {person['last_name']}", person["department"]
    laptop = world.draw("hardware")
    reserved = {"asset_tag": laptop["asset_tag"], "serial_number": laptop["serial_number"]}

    def plan(rules: Rules) -> list[Step]:
        model = rules.laptops[department]
        return [
            Create("user", details | {"access_profile": rules.access_profile}),
            Order(
                model,
                {"quantity": 1, "requested_for": name, "shipping": rules.shipping},
                why=f'{name} joins {department}, whose laptop is the {model}, and it ships "{rules.shipping}".',
            ),
            Create(
                "hardware",
                reserved | {"model": model, "assigned_to": name, "support_plan": rules.support_plan},
                why=(
                    f"The {model} is ordered, so it is registered to {name}, under the reserved tag and "
                    f'serial number and with Support plan "{rules.support_plan}".'
                ),
            ),
        ]

    opening = dice.phrase(
        f"{name} is joining Norvale and needs to be set up as a new hire.",
        f"We have a new employee, {name}, who needs everything ready for the first day.",
        f"Please onboard {name}, who has just signed with us.",
    )
    models = "; ".join(f"{each}: {model}" for each, model in rules.laptops.items())
    return Scenario(
        subject=dice.pick((f"Onboard {name}", f"New hire: {name}", f"First day for new employee {name}")),
        request=(
            f"{opening} Personal details:{Create('user', details).details()}\n"
            f"Reserved for the laptop:{Create('hardware', reserved).details()}"
        ),
        procedure=(
            f"In Users > Create new, create the user with the personal details above and "
            f'Access profile "{rules.access_profile}".',
            f"In Self-service > Service catalog, order one laptop with the new hire as Requested for, Shipping "
            f'"{rules.shipping}" and the default options. The model depends on the department ({models}).',
            f"In Hardware > Create new, register the laptop with the reserved Asset tag and Serial number, the ordered "
            f'laptop as Model, the new hire in Assigned to and Support plan "{rules.support_plan}".',
            "In all three, leave any field that is not mentioned as the form has it.",
        ),
        plan=plan,
        gists=(
            f'Create the user with the ticket\'s details and Access profile "{rules.access_profile}". Order one laptop '
            f'for them with Shipping "{rules.shipping}", in the model that a linked page lists for their department. '
            f"Then register it as hardware: the reserved tag and serial number, that Model, the hire in Assigned to, "
            f'and Support plan "{rules.support_plan}".',
            f"{department}, which {name} joins, gets the {rules.laptops[department]}.",
        ),
    )


POLICY = Policy(("onboarding", "standard-laptops"), draw_rules)
WORKFLOWS = [Workflow("onboard", "onboard", "memory", POLICY, build, max_steps=54)]
