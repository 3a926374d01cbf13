"""The people who issue notices, their deputies, and what they write under a notice afterwards."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.desk import wordings
from workarena_pp.tasks.desk.overriding import another_value
from workarena_pp.tasks.runbooks.handbook import Handbook, Override
from workarena_pp.tasks.runbooks.meanings import Standing
from workarena_pp.tasks.runbooks.parameters import Term
from workarena_pp.tasks.runbooks.part import spell
from workarena_pp.tasks.world import World

ISSUERS = 5
DAYS = [str(TODAY + timedelta(days=offset)) for offset in (*range(400), *range(-800, 0))]
"""Each day's ISO text, indexed by its offset from today, which is negative for the past."""
Remark = tuple[str, str, str]
"""An entry's time, author and text."""


class Issuers:
    def __init__(self, world: World, book: Handbook) -> None:
        self._world, self._dice, self._book = world, world.dice, book
        self.names = world.dice.sample((name for each in world.staff.values() for name in each[5:8]), ISSUERS)
        self.ids = {name: world.store.named("user", name)[0] for name in self.names}
        self._deputies: dict[str, list[str]] = {}

    def appoint_deputies(self) -> None:
        """Gives each issuer two deputies, for periods that follow one another."""
        dice = self._dice
        for issuer in self.names:
            first = dice.between(-60, -45)
            self._deputies[issuer] = dice.sample([each for each in self.names if each != issuer], 2)
            for deputy in self._deputies[issuer]:
                days = range(first, first := first + dice.between(12, 25))
                period = {
                    "starts": DAYS[days[0]],
                    "ends": DAYS[days[-1]],
                    "created": f"{DAYS[days[0] - 2]} 09:00",
                }
                self._world.put("delegation", delegator=issuer, delegate=deputy, **period)

    def remarks(self, override: Override, issuer: str, start: int, sites: Sequence[str]) -> Iterator[Remark]:
        """The entries that bear on a notice, or seem to. Any of `sites` can be exempted from it."""
        dice, target, is_withdrawn = self._dice, override.target, False
        counts = (0, 0, 1, 2) if target in self._book.freezes else (0, 1, 1, 2, 2, 3)
        for day in sorted(dice.sample(range(start, 0), dice.pick(counts))):
            author = issuer if dice.chance(0.6) else dice.pick(self._deputies.get(issuer, self.names))
            kind = (
                "reinstated"
                if is_withdrawn
                else dice.phrase("withdrawn", "withdrawn", "corrected", "exempted")
            )
            if kind == "corrected" and isinstance(target, Term) and not override.restores:
                said = Standing(value=another_value(dice, target, override.value))
                if said.value == override.value:
                    continue
                text = dice.pick(wordings.CORRECTIONS).format(spell(said.value, target.type))
            elif kind == "exempted" and sites:
                said = Standing(exempt=dice.pick(sites))
                text = dice.pick(wordings.EXEMPTIONS).format(said.exempt)
            else:
                is_withdrawn = kind != "reinstated"
                text = dice.pick(wordings.WITHDRAWALS if is_withdrawn else wordings.REINSTATEMENTS)
                said = Standing(stands=not is_withdrawn)
            self._book.meanings[text] = said
            yield f"{DAYS[day]} {dice.between(10, 17)}:{dice.pick(('00', '15', '30', '45'))}", author, text
