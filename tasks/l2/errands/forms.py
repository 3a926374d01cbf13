"""The errand of entering a record for a colleague."""

from functools import partial

from workarena_pp.portal import menu
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Create
from workarena_pp.tasks.l1.forms import draw_creation
from workarena_pp.tasks.l2.errands.errand import Errand, ErrandCase, Rules, bullets, draw_entries, inline
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

# None of these is starred, a chooser or the parent of a dependent select.
PRESCRIBABLE = {
    "incident": "channel impact urgency assignment_group escalated notify_caller knowledge_candidate",
    "change": "risk impact assignment_group environment outage_expected board_review",
    "problem": "impact urgency assignment_group review_date major_problem known_error",
    "hardware": "acquisition_method expenditure_type depreciation support_group support_plan build encrypted",
    "user": "employment_type work_arrangement notification_channel access_profile password_needs_reset "
    "remote_access",
}
POOLS = {table: [TABLES[table][name] for name in names.split()] for table, names in PRESCRIBABLE.items()}
# Nobody asks for a new record that is finished or shut already.
NOT_FOR_NEW_RECORDS = (
    *("state", "resolution_code", "resolved_by", "resolution_notes", "close_code", "close_notes"),
    *("due_date", "planned_start", "planned_end", "review_date", "active", "locked_out"),
)
NOUNS = {
    "incident": "an incident",
    "change": "a change request",
    "problem": "a problem",
    "hardware": "an unregistered hardware asset",
    "user": "a user record for an existing employee",
}


def draw(table: str, world: World, rules: Rules) -> ErrandCase:
    dice, noun, singular = world.dice, NOUNS[table], TABLES[table].singular
    without = (*PRESCRIBABLE[table].split(), *NOT_FOR_NEW_RECORDS)
    given = draw_creation(world, table, dice.between(4, 7), without)
    path = next(module.path for module in menu.MODULES if module.page == f"new/{table}")
    opening = dice.phrase(
        f"Please enter {noun} on my behalf. These are the details that I have:",
        f"I cannot get to the portal today and need you to key in {noun} for me, with:",
        f"Could you do some data entry for me? It is {noun}, and this is what I know:",
    )
    return ErrandCase(
        subject=dice.phrase(
            f"Enter one {singular} on my behalf",
            f"Data entry: one {singular}",
            f"Key in this {singular} for me",
        ),
        request=opening + given.details(),
        procedure=(
            f"In {path}, fill in one new {singular} with the details above.",
            f"Give it these values as well:{bullets(rules.terms[table])}",
            "Leave the other fields as the form has them, and submit it.",
        ),
        gists=[
            f"Create one {singular} with the ticket's details and with {inline(rules.terms[table])}. If the "
            "form does not allow one of those, do not submit it."
        ],
        attempt=lambda rules: Create(
            table, {**given.values, **{term.name: term.value for term in rules.terms[table]}}
        ),
    )


POLICY = Policy(("data-entry",), partial(draw_entries, POOLS))
ERRANDS = [
    Errand(f"create-{table}", "form", table, pool, POLICY, partial(draw, table), mark="locked")
    for table, pool in POOLS.items()
]
