"""The general articles, whose facts are drawn from the seed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from workarena_pp.answers import Codes, Day, Expected, Label, Number
from workarena_pp.common.dice import Dice
from workarena_pp.knowledge_base.pages import FOLDER, Page, load_page


@dataclass(frozen=True)
class Fact:
    page: Page
    name: str
    text: str
    """The fact as the article prints it."""
    expected: Expected
    questions: tuple[str, ...]


@cache
def general_pages() -> list[Page]:
    return [
        load_page(path) for path in sorted((FOLDER / "articles").glob("*.md"), key=lambda path: path.name)
    ]


def draw_facts(seed: int) -> list[Fact]:
    dice = Dice("facts", seed)
    return [
        Fact(page, name, *_draw(dice, spec), tuple(spec["ask"]))
        for page in general_pages()
        for name, spec in page.facts.items()
    ]


def _draw(dice: Dice, spec: Mapping[str, Any]) -> tuple[str, Expected]:
    if "one_of" in spec:
        name = dice.pick(spec["one_of"])
        return name, Label(name, spec["one_of"])
    if "code" in spec:
        code = dice.code(spec["code"])
        return code, Codes(spec["code"], [(code,)])
    if "date" in spec:
        first, last = spec["date"]
        day = Day(dice.day(first, 0, (last - first).days))
        return day.spellings()[1], day
    number = dice.between(*spec.get("number", spec.get("money")))
    return f"{'$' if 'money' in spec else ''}{number:,}", Number(number, limit=spec.get("limit"))
