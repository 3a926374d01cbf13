"""Skins drawn from independent choices, and finding any skin by its name."""

import re
from functools import lru_cache
from typing import Any, get_args

from workarena_pp.common.dice import Dice
from workarena_pp.common.seeds import CURRICULUM_SEEDS
from workarena_pp.portal import skins, wording
from workarena_pp.portal.ordering import ShuffledOrder
from workarena_pp.portal.skins import SKINS, Skin
from workarena_pp.portal.state import THEMES

SHUFFLED = "shuffled"
HELD_OUT_NUMBERS = CURRICULUM_SEEDS
"""The shuffled skins that the held-out seeds draw from, and no other seed."""
LAYOUT = {
    "navigation": get_args(skins.Navigation),
    "choices": get_args(skins.Choices),
    "references": get_args(skins.References),
    "sections": get_args(skins.Sections),
    "builder": get_args(skins.Builder),
}
"""The choices that change how the portal is operated."""
TOUCHES = ("light_header", "labels_above", "pager_above", "stripes", "serif_headings", "other_menu")
MENU_WIDTHS = {"tree": (190, 240), "frames": (160, 220), "rail": (156, 196)}
PAGE_SIZES = (20, 25, 30, 40, 50)
"""The rows that a page may have. Budgets count on 20 at least."""


def check_skin(name: str) -> None:
    if not isinstance(name, str) or not (name in (*SKINS, SHUFFLED) or number_of(name) is not None):
        raise ValueError(
            f"skin must be {', '.join(map(repr, [*SKINS, SHUFFLED]))} or 'shuffled-N', where N is a whole number "
            f"of up to 9 digits with no leading zero, not {name!r}."
        )


def number_of(name: str) -> int | None:
    """The N of "shuffled-N"."""
    found = re.fullmatch(rf"{SHUFFLED}-(0|[1-9][0-9]{{0,8}})", name)
    return int(found[1]) if found else None


def drawn_name(name: str, task_id: str, seed: int) -> str:
    """The name itself, or for "shuffled" that of the skin which this episode draws."""
    check_skin(name)
    if name != SHUFFLED:
        return name
    numbers = HELD_OUT_NUMBERS if seed in CURRICULUM_SEEDS else range(HELD_OUT_NUMBERS.start)
    return f"{SHUFFLED}-{Dice('skin', task_id, seed).pick(numbers)}"


def skin_named(name: str) -> Skin:
    """A named or a numbered skin. Any other name is a KeyError."""
    number = number_of(name)
    return SKINS[name] if number is None else shuffled_skin(number)


def is_held_out(skin: Skin) -> bool:
    """Whether the layout is among the 17 of 72 held out, as `modern`'s is. The rest cover every pair of choices."""
    return sum(options.index(getattr(skin, choice)) for choice, options in LAYOUT.items()) % 4 == 1


@lru_cache(maxsize=256)
def shuffled_skin(number: int) -> Skin:
    dice = Dice("shuffled skin", number)
    while True:
        if is_held_out(skin := _draw(number, dice)) == (number in HELD_OUT_NUMBERS):
            return skin


def _draw(number: int, dice: Dice) -> Skin:
    layout: dict[str, Any] = {choice: dice.pick(options) for choice, options in LAYOUT.items()}
    has_rail = layout["navigation"] == "rail"
    worded = dice.pick(wording.WORDINGS)
    return Skin(
        f"{SHUFFLED}-{number}",
        **layout,
        form_panel=has_rail and dice.chance(0.5),
        look=dice.pick(get_args(skins.Appearance)),
        touches=tuple(each for each in (*TOUCHES, *["toasts"] * has_rail) if dice.chance(0.4)),
        rows_per_page=dice.pick(PAGE_SIZES),
        wording=wording.in_title_case(worded) if dice.chance(0.3) else worded,
        captions=_captions(dice, is_terse=worded is wording.abbreviated),
        order=ShuffledOrder(number),
        theme=dice.pick(THEMES),
        menu_width=dice.between(*MENU_WIDTHS[layout["navigation"]]),
        header_height=dice.between(50, 62),
        wrapper_depth=dice.between(0, 4),
        padding=dice.between(0, 199),
    )


def _captions(dice: Dice, *, is_terse: bool) -> dict[str, str]:
    drawn = {usual: dice.pick([usual, *others]) for usual, others in wording.OTHER_CAPTIONS.items()}
    short = {usual: caption for usual, caption in wording.SHORT_CAPTIONS.items() if dice.chance(0.5)}
    return drawn | short if is_terse else drawn
