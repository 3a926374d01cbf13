"""Whom a notice applies to."""

from functools import cache

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background.words import DEPARTMENTS, LOCATIONS
from workarena_pp.tasks.runbooks.handbook import EVERYONE, Amendable, Procedure, covers

Sites = tuple[str, ...]
SITES = tuple(LOCATIONS)


def draw_scope(dice: Dice, article: Amendable, *, is_wide: bool = False) -> str:
    """Draws whom a notice applies to. A wide scope is a region or everyone, with one exception at most."""
    sites = sites_of(article)
    whole = dice.pick((EVERYONE, LOCATIONS[dice.pick(sites)][1]))
    match dice.between(0, 1 if is_wide else 5):
        case 0:
            return whole
        case 1:
            return f"{whole} except {dice.pick(dice.pick((_within(sites, whole), DEPARTMENTS)))}"
        case 2 | 3:
            return ", ".join(dice.sample(sites, dice.between(1, 2)))
        case 4:
            return ", ".join(dice.shuffled([dice.pick(sites), dice.pick(DEPARTMENTS)]))
        case _:
            return ", ".join(dice.sample(DEPARTMENTS, dice.between(1, 3)))


def exemptible(article: Amendable, scope: str) -> Sites:
    """The sites at which a notice applies to someone, if there are several."""
    sites = _covered(sites_of(article), scope)
    return sites if len(sites) > 1 else ()


@cache
def _covered(sites: Sites, scope: str) -> Sites:
    groups = () if " except " in scope else DEPARTMENTS
    return tuple(each for each in sites if covers(scope, {EVERYONE, LOCATIONS[each][1], each, *groups}))


def sites_of(article: Amendable) -> Sites:
    """The sites for which the article is written."""
    return _within(SITES, article.region if isinstance(article, Procedure) else "")


@cache
def _within(sites: Sites, whole: str) -> Sites:
    return tuple(each for each in sites if whole in ("", EVERYONE, LOCATIONS[each][1]))
