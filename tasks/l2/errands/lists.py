"""The errands of filtering a list for a review, and of sorting one for a read-through."""

from functools import partial

from workarena_pp.common.dice import Dice
from workarena_pp.portal import menu
from workarena_pp.portal.query import Condition
from workarena_pp.portal.schema import Field, Kind
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Filter, Sort
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.l1.lists import AND_ONLY, draw_condition, draw_key
from workarena_pp.tasks.l2.errands.errand import (
    NAMES,
    PRESCRIBED,
    Errand,
    ErrandCase,
    Rules,
    Term,
    bullets,
    inline,
)
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

# No other field follows from any of these, and the search box reads none, so there is no way round one.
PRESCRIBABLE = {
    "asset": "acquisition_method department depreciation expenditure_type insured vendor",
    "hardware": "acquisition_method build encrypted expenditure_type remotely_managed support_plan vendor",
    "change": "assignment_group board_review environment estimated_cost outage_expected type",
    "incident": "assignment_group channel escalated knowledge_candidate location notify_caller",
    "catalog_item": "approval audience billing featured fulfillment_group returnable taxable",
    "user": "access_profile language notification_channel password_needs_reset remote_access vip",
}
POOLS = {table: [TABLES[table][name] for name in names.split()] for table, names in PRESCRIBABLE.items()}
TRIES = 15
REQUESTABLE = {
    "asset": ("asset_class", "state", "location"),
    "hardware": ("device_type", "state", "location"),
    "change": ("state", "risk", "impact"),
    "incident": ("priority", "state", "category"),
    "catalog_item": ("category", "delivery_days"),
    "user": ("department", "location", "active"),
}


def _condition(dice: Dice, field: Field, match_any: bool) -> Condition:
    if field.kind is Kind.MONEY:
        operator = dice.pick(("is more than", "is less than"))
        return Condition(field.name, operator, str(dice.between(5000, 15_000, 500)))
    if field.target:
        # One name out of many would leave too few rows for the other conditions to narrow.
        return Condition(field.name, "is" if match_any else "is not", dice.pick(NAMES[field.target]))
    return Condition(field.name, "is", dice.pick(field.choices or ("Yes", "No")))


def draw_filter_rules(dice: Dice) -> Rules:
    match_any = tuple(table for table in POOLS if table not in AND_ONLY and dice.chance(0.5))
    terms = {}
    for table, pool in POOLS.items():
        conditions = (_condition(dice, field, table in match_any) for field in dice.sample(pool, PRESCRIBED))
        terms[table] = tuple(Term(each.field, each.describe(TABLES[table]), each) for each in conditions)
    return Rules(terms, match_any)


def draw_sort_rules(dice: Dice) -> Rules:
    terms = {}
    for table, pool in POOLS.items():
        keys = (draw_key(dice, field.name) for field in dice.sample(pool, PRESCRIBED))
        terms[table] = tuple(Term(each.field, each.describe(TABLES[table]), each) for each in keys)
    return Rules(terms)


def _with_standing(table: str, given: Condition, rules: Rules) -> Filter:
    conditions = [given, *(term.value for term in rules.terms[table])]
    return Filter(table, conditions, "any" if table in rules.match_any else "all")


def draw_filter(table: str, world: World, rules: Rules) -> ErrandCase:
    dice, schema = world.dice, TABLES[table]
    for _ in range(TRIES):
        given = draw_condition(world, schema[dice.pick(REQUESTABLE[table])], world.pick(table, 1)[0])
        if _with_standing(table, given, rules).every_condition_matters(world.store):
            break
    else:
        raise Redraw("A condition changes nothing.")
    name, focus = schema.plural, given.describe(schema)
    how_many = "at least one" if table in rules.match_any else "all"
    return ErrandCase(
        subject=dice.phrase(
            f"Quarterly review of {name}",
            f"{name}: prepare the quarterly review",
            f"{name} to review this quarter",
        ),
        request=dice.phrase(
            f"Please prepare the {name} list for the quarterly review. My own criterion is: {focus}.",
            f"The quarterly review of the {name} list is today. Bring up the records for it; the criterion I "
            f"am adding is: {focus}.",
            f"I am chairing the quarterly review and need the {name} list narrowed down for it. This quarter's "
            f"criterion: {focus}.",
        ),
        procedure=(
            f"Open {menu.list_module(table).path}.",
            f"Filter it to the records that meet {how_many} of four conditions, which are the criterion above and "
            f"these three:{bullets(rules.terms[table])}",
            "Leave that filter applied: do not open the list again without it.",
        ),
        attempt=partial(_with_standing, table, given),
        gists=[
            f"On {name}, a record must meet {how_many} of four conditions, the ticket's and these: "
            f"{inline(rules.terms[table])}. Leave that filter applied, and use no substitute for a "
            "condition."
        ],
    )


def draw_sort(table: str, world: World, rules: Rules) -> ErrandCase:
    dice, schema = world.dice, TABLES[table]
    given = draw_key(dice, dice.pick(REQUESTABLE[table]))

    def attempt(rules: Rules) -> Sort:
        return Sort(table, [given, *(term.value for term in rules.terms[table])])

    if not attempt(rules).every_key_matters(world.store):
        raise Redraw("A sort key changes nothing.")
    name, first = schema.plural, given.describe(schema)
    return ErrandCase(
        subject=dice.phrase(
            f"Sort {name} for a read-through",
            f"Read-through of {name} with the auditors",
            f"Arrange {name} for the auditors",
        ),
        request=dice.phrase(
            f"The auditors are coming for a read-through of the {name} list. They want it by {first} first.",
            f"Please arrange the {name} list for an audit read-through, starting with {first}.",
            f"For today's read-through with the auditors, the {name} list should go primarily by {first}.",
        ),
        procedure=(
            f"Open {menu.list_module(table).path}, and do not filter it.",
            f"Sort it first by the key given above, then by these, in this order:{bullets(rules.terms[table])}",
            "Leave that sort applied: do not open the list again without it.",
        ),
        attempt=attempt,
        gists=[
            f"Sort {name} by the ticket's key, then by {inline(rules.terms[table])}. Leave that sort "
            "applied, with no filter, and use no substitute for a key."
        ],
    )


REVIEWS = Policy(("quarterly-reviews",), draw_filter_rules)
READ_THROUGHS = Policy(("audit-read-throughs",), draw_sort_rules)
ERRANDS = [
    errand
    for table, pool in POOLS.items()
    for name in [f"{table.replace('_', '-')}-list"]
    for errand in (
        Errand(
            f"filter-{name}", "filter", table, pool, REVIEWS, partial(draw_filter, table), "not filterable"
        ),
        Errand(f"sort-{name}", "sort", table, pool, READ_THROUGHS, partial(draw_sort, table), "not sortable"),
    )
]
