"""Extracts: filter a list as the policy defines, export it, and mail the file to the person whom it names."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import partial

from workarena_pp.common.dice import Dice
from workarena_pp.portal import menu
from workarena_pp.portal.background import words
from workarena_pp.portal.background.office_rows import address_of
from workarena_pp.portal.background.office_words import EVERYONE
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import Condition
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Constrained, Filter, OneOf
from workarena_pp.steps.files import SKILL, MailExport
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World


@dataclass(frozen=True)
class Extract:
    table: str
    scope: str
    """The field whose value the request gives."""
    scopes: tuple[str, ...]
    whom: str


EXTRACTS = {
    "warranty": Extract("hardware", "location", tuple(words.LOCATIONS), "the {} office"),
    "backlog": Extract("incident", "assignment_group", words.GROUPS, "the {} group"),
    "spending": Extract("expense", "department", words.DEPARTMENTS, "the {} department"),
}


@dataclass(frozen=True)
class Rules:
    hardware_state: str
    warranty_before: date
    incident_category: str
    incident_state: str
    expense_state: str
    expense_over: int
    recipients: Mapping[str, str]

    def conditions(self, extract: str) -> tuple[Condition, Condition]:
        return {
            "warranty": (
                Condition("state", "is", self.hardware_state),
                Condition("warranty_end", "is before", str(self.warranty_before)),
            ),
            "backlog": (
                Condition("category", "is", self.incident_category),
                Condition("state", "is not", self.incident_state),
            ),
            "spending": (
                Condition("state", "is", self.expense_state),
                Condition("amount", "is more than", str(self.expense_over)),
            ),
        }[extract]


def draw_rules(dice: Dice) -> Rules:
    people = dice.sample(EVERYONE, len(EXTRACTS))
    return Rules(
        hardware_state=dice.pick(("In use", "In stock", "In repair")),
        warranty_before=dice.day(TODAY, 45, 480).replace(day=1),
        incident_category=dice.pick(TABLES["incident"]["category"].choices),
        incident_state=dice.pick(("Closed", "On hold", "Resolved")),
        expense_state=dice.pick(("Pending", "Approved", "Paid")),
        expense_over=dice.between(1500, 6000, 500),
        recipients=dict(zip(EXTRACTS, people, strict=True)),
    )


def build(world: World, rules: Rules, kind: str) -> Scenario[Rules]:
    dice, extract = world.dice, EXTRACTS[kind]
    scope = Condition(extract.scope, "is", dice.pick(extract.scopes))
    whom = extract.whom.format(scope.value)
    title, schema = f"{kind} extract for {whom}", TABLES[extract.table]

    def mail(rules: Rules) -> MailExport:
        values = {
            "correspondent": address_of(rules.recipients[kind]),
            "subject": Constrained(f"The {title}"),
            "body": Constrained(None),
            # Answering an earlier message is as good a way of writing to someone.
            "kind": OneOf(("New", "Reply")),
            "original": Constrained(None),
        }
        rows = Filter(extract.table, [scope, *rules.conditions(kind)])
        why = (
            f"So I filter {schema.plural} to {rows.query.describe(schema)[0]}, export that, and mail it to "
            f"{rules.recipients[kind]}."
        )
        return MailExport("email", values, rows=rows, why=why)

    rows = mail(rules).rows
    if world.store.count(extract.table, rows.query) < 2 or not rows.every_condition_matters(world.store):
        raise Redraw("The extract is all but empty, or one of its conditions changes nothing.")
    return Scenario(
        subject=dice.phrase(f"Send the {title}", f"Overdue: the {title}", f"Monthly {title}"),
        request=dice.phrase(
            f"The monthly {title} is due. Please send it out.",
            f"Nobody has sent this month's {title} yet. Could you take care of it?",
            f"Please prepare the {title} and get it to the person who should have it.",
        ),
        procedure=(
            f"In {menu.list_module(extract.table).path}, filter the list to the records that meet all of these "
            f"conditions:{rows.details()}",
            "Press Export CSV, which saves the list to Files.",
            f"In Mail > Compose, send one message to {rules.recipients[kind]} and nobody else, with that file "
            "uploaded as its attachment. Subject and text are up to you.",
        ),
        plan=lambda rules: [mail(rules)],
        gists=(
            f"The {kind} extract is the {schema.plural} list where {rows.query.describe(schema)[0]}. Export "
            "it as CSV, and mail the file only to the person whom a linked page names.",
            f"The {kind} extract goes to {rules.recipients[kind]}.",
        ),
    )


POLICY = Policy(("monthly-extracts", "extract-recipients"), draw_rules)
WORKFLOWS = [
    Workflow(f"export-{kind}", "export-list", SKILL, POLICY, partial(build, kind=kind), uploads=True)
    for kind in EXTRACTS
]
