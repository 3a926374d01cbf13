"""The waivers of the people whom tickets concern, and of others."""

from workarena_pp.common.dice import Dice
from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.desk import wordings
from workarena_pp.tasks.desk.overriding import another_value, ruling
from workarena_pp.tasks.runbooks.handbook import Amendable, Handbook, Override
from workarena_pp.tasks.runbooks.meanings import Standing
from workarena_pp.tasks.runbooks.parameters import Term
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.world import World

OTHERS_WAIVERS = 10


def stage_waiver(scene: Scene, article: Amendable) -> None:
    """Gives the person concerned a waiver, which half of the time fails in one way."""
    dice, person = scene.dice, scene.person()
    override = _draw_override(dice, article)
    if override is None:
        return
    flaw = dice.pick(("state", "expired", "revoked", "revoked")) if dice.chance(0.5) else ""
    text = dice.pick(wordings.WAIVERS).format(ruling=ruling(dice, article, override))
    scene.book.meanings[text], decider = override, scene.someone(is_lead=True)
    waiver = scene.add(
        "waiver",
        person=person,
        article=article.number,
        state=dice.phrase("Requested", "Refused") if flaw == "state" else "Granted",
        valid_until=dice.day(TODAY, *((-20, -1) if flaw == "expired" else (0, 120))),
        decided_by=decider,
        text=text,
    )
    if flaw == "revoked" or dice.chance(0.3):
        author = decider if flaw == "revoked" else scene.someone()
        scene.note(waiver, author, dice.pick(wordings.WITHDRAWALS), Standing(stands=False), days_ago=(2, 30))


def add_others_waivers(world: World, book: Handbook) -> None:
    """Waivers of people whom no ticket concerns."""
    dice = world.dice
    for _ in range(OTHERS_WAIVERS):
        article, department = dice.pick(list(book.procedures.values())), dice.pick(list(world.staff))
        if override := _draw_override(dice, article):
            created = dice.moment(TODAY, -240, -45)
            world.put(
                "waiver",
                person=world.member_of(department),
                article=article.number,
                state=dice.phrase("Granted", "Granted", "Granted", "Requested", "Refused"),
                valid_until=dice.day(TODAY, -20, 120),
                decided_by=world.lead_of(department),
                text=dice.pick(wordings.WAIVERS).format(ruling=ruling(dice, article, override)),
                created=created,
                updated=created,
            )


def _draw_override(dice: Dice, article: Amendable) -> Override | None:
    terms = [each for each in article.places if isinstance(each, Term)]
    targets = terms if terms and dice.chance(0.75) else list(article.places)
    return Override(target := dice.pick(targets), another_value(dice, target)) if targets else None
