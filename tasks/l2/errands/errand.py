"""What all errands share, and the restrictions that alone tell an infeasible one from its twin."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Generic, Literal, TypeVar

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background import words
from workarena_pp.portal.catalog import DELIVERY_FIELDS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.schema import Field, Kind
from workarena_pp.portal.state import Mark
from workarena_pp.steps import Create, Filter, Order, ReportBlocker, Sort, Step
from workarena_pp.steps.values import describe
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l2.workflow import Scenario
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.runbooks.part import listed
from workarena_pp.tasks.world import World

T = TypeVar("T")
Obstacle = Literal["absent", "marked"]
OBSTACLES: tuple[Obstacle, ...] = ("absent", "marked")
PRESCRIBED = 3
"""How many fields a policy prescribes. These are the possible blockers: were it a field of the request, the
ticket and the form would give it away without the policy."""
RESTRICTED = 3
NAMES: Mapping[str, Sequence[str]] = {
    "department": words.DEPARTMENTS,
    "location": tuple(words.LOCATIONS),
    "group": words.GROUPS,
    "vendor": words.VENDORS,
}


@dataclass(frozen=True)
class Term(Generic[T]):
    """What a policy prescribes for one field: an entry, a condition or a sort key."""

    name: str
    text: str
    value: T


@dataclass(frozen=True)
class Rules:
    terms: Mapping[str, Sequence[Term[Any]]]
    """What is prescribed for each table or catalog item."""
    match_any: Sequence[str] = ()
    """The lists on which a record need meet only one condition."""


@dataclass(frozen=True)
class ErrandCase:
    subject: str
    request: str
    procedure: Sequence[str]
    attempt: Callable[[Rules], Create | Order | Filter | Sort]
    gists: Sequence[str]


@dataclass(frozen=True)
class Errand:
    name: str
    kind: str
    scope: str
    """The errand's table or catalog item."""
    pool: Sequence[Field]
    """The fields that some edition of the policy may prescribe, in the order of the page."""
    policy: Policy[Rules]
    draw: Callable[[World, Rules], ErrandCase]
    mark: Mark
    """How the errand's page says that a field is unusable."""


def draw_entries(pools: Mapping[str, Sequence[Field]], dice: Dice) -> Rules:
    """Prescribes a few fields of each table or catalog item."""
    terms = {
        scope: tuple(_draw_entry(dice, field) for field in dice.sample(pool, PRESCRIBED))
        for scope, pool in pools.items()
    }
    return Rules(terms)


def _draw_entry(dice: Dice, field: Field) -> Term[object]:
    """A value that an untouched form does not have, so that it cannot be had without the field."""
    value: object
    if field.kind is Kind.BOOLEAN:
        value = not field.initial
    elif field.kind is Kind.DATE:
        value = TODAY + timedelta(weeks=dice.between(2, 12))
    elif field.kind is Kind.TEXT:
        value = dice.code("BLK-####")
    else:
        value = dice.pick([each for each in field.choices or NAMES[field.target] if each != field.initial])
    return Term(field.name, f"{field.label}: {describe(field, value)}", value)


def bullets(terms: Sequence[Term[Any]]) -> str:
    return "".join(f"\n   - {term.text}" for term in terms)


def inline(terms: Sequence[Term[Any]]) -> str:
    return "; ".join(term.text for term in terms)


def _restrict(world: World, errand: Errand, field: Field, obstacle: Obstacle) -> None:
    world.restrict(errand.scope, field.name, "absent" if obstacle == "absent" else errand.mark)
    if errand.kind == "order" and field in DELIVERY_FIELDS:
        # Otherwise the order could be placed without the field, and edited afterwards.
        world.restrict("request", field.name, "absent" if obstacle == "absent" else "locked")


def build(errand: Errand, obstacle: Obstacle | None, world: World, rules: Rules) -> Scenario[Rules]:
    """The errand, with one of its prescribed fields absent or marked if there is an `obstacle`."""
    dice, case = world.dice, errand.draw(world, rules)
    fields = {field.name: field for field in errand.pool}

    def prescribed(rules: Rules) -> list[Field]:
        return [fields[term.name] for term in rules.terms[errand.scope]]

    # Both twins restrict as many fields, in the same ways, so only the policy tells whether one matters.
    needed = prescribed(rules)
    restricted = dice.shuffled(field for field in errand.pool if field not in needed)[:RESTRICTED]
    blocker, harmless_obstacle = dice.pick(needed), dice.pick(OBSTACLES)
    if obstacle:
        restricted[0] = blocker
    for field in restricted:
        _restrict(world, errand, field, obstacle or harmless_obstacle)

    def plan(rules: Rules) -> list[Step]:
        attempt, labels = case.attempt(rules), listed([field.label for field in prescribed(rules)])
        blockers = [field.label for field in prescribed(rules) if field in restricted]
        if len(blockers) > 1:
            raise Redraw("No single field blocks this edition.")
        why = f"Besides what the requester gave, I need {labels}. If one of those cannot be used, I must report it."
        return [ReportBlocker(attempt, blockers[0], why=why) if blockers else replace(attempt, why=why)]

    attempt = case.attempt(rules)
    others = (field for field in (*needed, *restricted) if not (obstacle and field is blocker))
    wrong: dict[str, Sequence[Step]] = {
        f"blaming {field.label}": [ReportBlocker(attempt, field.label)] for field in others
    }
    terms = [term for term in rules.terms[errand.scope] if term.name != blocker.name]
    wrong[f"doing without {blocker.label}"] = [case.attempt(replace(rules, terms={errand.scope: terms}))]
    on_page = [field.label for field in errand.pool if field in restricted]
    decisions = [
        Decision("blocker among the prescribed", [field.label for field in needed], [blocker.label]),
        Decision("blocker among the restricted", on_page, [blocker.label]),
    ]
    return Scenario(
        case.subject,
        case.request,
        case.procedure,
        plan,
        wrong=wrong,
        decisions=decisions if obstacle else (),
        gists=case.gists,
    )
