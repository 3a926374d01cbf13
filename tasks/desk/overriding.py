"""An override's new value, and its wording."""

from typing import Any

from workarena_pp.common.dice import Dice
from workarena_pp.tasks.desk import wordings
from workarena_pp.tasks.runbooks.handbook import Amendable, Override
from workarena_pp.tasks.runbooks.parameters import Term
from workarena_pp.tasks.runbooks.part import Condition, spell
from workarena_pp.tasks.runbooks.parts.checking import Passable
from workarena_pp.tasks.runbooks.runbook import Target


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
