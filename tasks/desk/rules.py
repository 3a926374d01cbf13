"""Drawing one seed's handbook: its procedures, and the general rules around them."""

from collections.abc import Sequence
from decimal import Decimal

from workarena_pp.portal.background.office_rows import working_days
from workarena_pp.portal.background.words import DEPARTMENTS, LOCATIONS
from workarena_pp.portal.tables.organization import REGIONS, USER
from workarena_pp.tasks.desk.articles import reserve_numbers
from workarena_pp.tasks.desk.dial import Setting
from workarena_pp.tasks.desk.overriding import another_value
from workarena_pp.tasks.desk.pools import Pool
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.runbooks.cascades import draw_save_rules
from workarena_pp.tasks.runbooks.corrections import WORDINGS
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.handbook import Handbook, LocalRule, Override, Procedure, article_numbers
from workarena_pp.tasks.runbooks.parameters import Fixed, ThisTicket
from workarena_pp.tasks.runbooks.part import DAY, Condition
from workarena_pp.tasks.runbooks.parts.conditions import Compare, Is
from workarena_pp.tasks.runbooks.parts.finding import FieldOf, Person
from workarena_pp.tasks.world import World

SHAPE_DRAWS = 12
PRECEDENCES = (
    ("waiver", "site guide", "notice"),
    ("waiver", "notice", "site guide"),
    ("notice", "waiver", "site guide"),
)
PERSON = Person("the person")


def draw_handbook(world: World, setting: Setting, themes: Sequence[Theme]) -> Handbook:
    dice, mechanisms = world.dice, setting.mechanisms
    leads = [name for people in world.staff.values() for name in people[:5]]
    book = Handbook(
        mechanisms=mechanisms,
        free_numbers=article_numbers(dice),
        draw_owner=lambda: dice.pick(leads),
        precedence=dice.pick(PRECEDENCES),
        owners_may_mail=setting.regional,
        lagging=[each for each in WORDINGS if dice.chance(setting.lagging)],
        holidays={site: sorted(dice.sample(working_days(1, 30), 3)) for site in LOCATIONS},
        bank_fee=Decimal(dice.between(6, 18)),
        fees_count=dice.chance(0.5),
        lead=_add_desk_lead(world) if "planted" in mechanisms else "",
        save_rules=draw_save_rules(dice) if "cascade" in mechanisms else (),
        in_batches=bool(setting.batch),
    )
    reserve_numbers(book)
    pool = Pool(world.seed)
    for theme in themes:
        for region in REGIONS if setting.regional else ("",):
            for _ in range(SHAPE_DRAWS):
                runbook = theme.runbook(Draft(dice, book, extras=setting.extras, nesting=setting.nesting))
                if pool.has_shape(theme.name, runbook.shape):
                    number, owner = next(book.free_numbers), book.draw_owner()
                    procedure = Procedure(
                        number,
                        theme.title,
                        owner,
                        runbook.places,
                        theme=theme.name,
                        region=region,
                        runbook=runbook,
                    )
                    book.procedures[theme.name, region] = procedure
                    book.publish(procedure)
                    break
    if "exception" in mechanisms:
        book.local_rules = {
            site: _local_rules(world, book, region) for site, (_, region) in LOCATIONS.items()
        }
    return book


def _add_desk_lead(world: World) -> str:
    """Adds the desk lead as a new person, who therefore has no everyday entries, and returns their name."""
    given = {"department": "IT", "manager": world.staff["IT"][0], "employment_type": "Full-time"}
    return world.put("user", job_title="Service Desk Lead", active=True, locked_out=False, **given)[1]


def _local_rules(world: World, book: Handbook, region: str) -> list[LocalRule]:
    dice, rules = world.dice, []
    for procedure in book.procedures.values():
        if procedure.region in ("", region) and procedure.places and dice.chance(0.6):
            target = dice.pick(list(procedure.places))
            condition = dice.pick([*procedure.runbook.circumstances[:2], *_circumstances(world)])
            rules.append(
                LocalRule(Override(target, another_value(dice, target)), dice.maybe([condition], 0.85))
            )
    return rules


def _circumstances(world: World) -> list[Condition]:
    dice = world.dice
    opened = Fixed(dice.pick(working_days(-6, -3)), DAY)
    return [
        *(
            Is(FieldOf(PERSON, name), dice.pick(USER[name].choices), negated=dice.chance(0.5))
            for name in ("employment_type", "work_arrangement")
        ),
        Is(FieldOf(PERSON, "department"), dice.pick(DEPARTMENTS), negated=True),
        Compare(FieldOf(ThisTicket(), "opened"), opened, is_above=dice.chance(0.5), or_equal=True),
    ]
