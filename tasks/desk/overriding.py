"""Drawing an override and wording it, and the waivers that carry one."""

from typing import Any

from workarena_pp.common.dice import Dice
from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.desk import wordings
from workarena_pp.tasks.runbooks.handbook import Amendable, Handbook, Override, Standing
from workarena_pp.tasks.runbooks.parameters import Term
from workarena_pp.tasks.runbooks.part import Condition, spell
from workarena_pp.tasks.runbooks.parts.checking import Passable
from workarena_pp.tasks.runbooks.runbook import Target
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.world import World

OTHERS_WAIVERS = 10


def another_value(dice: Dice, target: Target, *besides: Any) -> Any:
    if not isinstance(target, Term):
        return False
    others = [each for each in target.options if each != target.value]
    return dice.pick([each for each in others if each not in besides] or others or [target.value])


def ruling(dice: Dice, article: Amendable, override: Override) -> str:
    """A clause that says what is overridden, such as "step 3 of HB-120 is left out"."""
    target = override.target
    place = f"{article.steps[target]} of {article.number}"
    if override.restores:
        return dice.pick(wordings.RESTORATIONS).format(place=place)
    if isinstance(target, Passable):
        return dice.pick(wordings.FREEZES).format(place=place)
    if isinstance(target, Condition):
        return dice.pick(wordings.WIDENINGS).format(place=place)
    if not isinstance(target, Term):
        return dice.pick(wordings.SUSPENSIONS).format(place=place)
    return dice.pick(wordings.REPLACEMENTS).format(
        place=place, label=target.label, value=spell(override.value, target.type)
    )


def stage_waiver(scene: Scene, article: Amendable) -> None:
    """Gives the person concerned a waiver, which half of the time fails in one way."""
    dice, person = scene.dice, scene.person()
    override = draw_override(dice, article)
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
        if override := draw_override(dice, article):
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


def draw_override(dice: Dice, article: Amendable) -> Override | None:
    terms = [each for each in article.places if isinstance(each, Term)]
    targets = terms if terms and dice.chance(0.75) else list(article.places)
    return Override(target := dice.pick(targets), another_value(dice, target)) if targets else None
