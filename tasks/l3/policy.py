"""A family's rule as a policy, with a superseded edition and a look-alike to tell it from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from workarena_pp.common.dice import Dice
from workarena_pp.knowledge_base.editions import Edition
from workarena_pp.knowledge_base.pages import FOLDER, Page, load_page
from workarena_pp.portal.tables.organization import REGIONS

Rules = TypeVar("Rules")
"""A frozen dataclass of a policy's parameters. Its fields are the variables of the policy's pages."""


@dataclass(frozen=True)
class Policy(Generic[Rules]):
    pages: Sequence[str | Path | Page]
    """Markdown files, or the names of built-in ones. Search finds the first, which links to the others."""
    draw: Callable[[Dice], Rules]

    def load(self) -> list[Page]:
        return [
            each
            if isinstance(each, Page)
            else load_page(each if isinstance(each, Path) else FOLDER / "policies" / f"{each}.md")
            for each in self.pages
        ]

    def editions(self, dice: Dice, current: Rules, superseded: Rules, look_alike: Rules) -> list[Edition]:
        pages, (region, elsewhere) = self.load(), dice.sample(REGIONS, 2)
        return [
            Edition(pages, vars(current), region),
            Edition(pages, vars(superseded), region, superseded=True),
            Edition(pages, vars(look_alike), elsewhere),
        ]

    def unused_editions(self, seed: int) -> list[Edition]:
        """The policy's editions as they stand in the instances of other families."""
        dice = Dice("policy", self.load()[0].name, seed)
        return self.editions(dice, self.draw(dice), self.draw(dice), self.draw(dice))
