"""One episode's articles: the general ones, and three editions of every policy."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby

from workarena_pp.common.dice import Dice
from workarena_pp.knowledge_base.facts import draw_facts
from workarena_pp.knowledge_base.pages import Page
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.library import Article


@dataclass(frozen=True)
class Edition:
    """A policy's pages with one set of parameters."""

    pages: Sequence[Page]
    values: Mapping[str, object]
    region: str
    superseded: bool = False

    @cached_property
    def bodies(self) -> list[str]:
        return [page.render({**self.values, "region": self.region}) for page in self.pages]


def write_articles(seed: int, editions: Sequence[Edition]) -> list[Article]:
    dice = Dice("articles", seed)
    numbers = _numbers(dice)
    articles = []
    for page, body in _general_bodies(seed):
        updated = str(dice.day(TODAY, -60, -1))
        articles.append(_article(page, next(numbers), body, updated=updated, version=dice.between(1, 6)))
    for edition in editions:
        # A superseded edition is older than its successor; neither date nor version tells regions apart.
        version = dice.between(1, 3) if edition.superseded else dice.between(4, 7)
        updated = str(dice.day(TODAY, -700, -250) if edition.superseded else dice.day(TODAY, -240, -5))
        own = {page.name: next(numbers) for page in edition.pages}
        for page, text in zip(edition.pages, edition.bodies, strict=True):
            article = _article(page, own[page.name], _link(text, own), updated=updated, version=version)
            articles.append(replace(article, region=edition.region, superseded=edition.superseded))
    return articles


def _article(page: Page, number: str, body: str, *, updated: str, version: int) -> Article:
    return Article(number, page.title, page.category, page.summary, body, updated, version)


@lru_cache(maxsize=4)
def _general_bodies(seed: int) -> list[tuple[Page, str]]:
    """The general articles' texts, cached since a run's next task usually has the same seed."""
    by_page = groupby(draw_facts(seed), key=lambda fact: fact.page)
    return [(page, page.render({fact.name: fact.text for fact in facts})) for page, facts in by_page]


def _numbers(dice: Dice) -> Iterator[str]:
    taken = set()
    while True:
        number = f"KB{dice.between(10_000, 99_999):07}"
        if number not in taken:
            taken.add(number)
            yield number


def _link(body: str, numbers: Mapping[str, str]) -> str:
    """Points each `[text](other-page.md)` at the same edition of that page."""
    return re.sub(r"\]\(([\w-]+)\.md\)", lambda link: f"]({numbers[link[1]]})", body)
