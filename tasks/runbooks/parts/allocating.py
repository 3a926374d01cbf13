"""The part that shares out something scarce among competing tickets."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, ClassVar

from workarena_pp.portal.tables.desk import NONE_AVAILABLE
from workarena_pp.tasks.runbooks.handbook import SHARING
from workarena_pp.tasks.runbooks.parameters import Given
from workarena_pp.tasks.runbooks.part import COUNT, MONEY, Action, Value
from workarena_pp.tasks.runbooks.parts.finding import FieldOf
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.runbooks.work import Case, Declined, Work


@dataclass(frozen=True, eq=False)
class Allocate(Action):
    """Serves the tickets that give the most `merit` for `claim`s within a field of the `pool` that they all name.

    It is a runbook's first step. Claim and merit follow from a ticket alone, and no step changes them or the pool.
    """

    pool: Given
    name: str
    claim: Value
    merit: Value | None = None
    """Without one, each ticket counts as 1."""
    can_be_suspended: ClassVar[bool] = False

    def __post_init__(self) -> None:
        self.available.must_be(COUNT, MONEY)
        self.claim.must_be(self.available.type)

    @property
    def available(self) -> FieldOf:
        return FieldOf(self.pool, self.name)

    @property
    def words(self) -> str:
        aim = (
            f"that {self.merit.words}, added up over the tickets served, be as large as possible"
            if self.merit
            else "to serve as many tickets as possible"
        )
        return (
            f"share out {self.available.words} among the tickets that draw on it. A ticket's claim is "
            f'{self.claim.words}, and the aim is {aim}. If this ticket is not served, stop: "{NONE_AVAILABLE}"'
        )

    def stage(self, scene: Scene) -> None:
        claims = [claim for claim, _ in self._bids(scene).values()]
        if scene.case is scene.queue[0]:
            self.available.steer(scene, max(max(claims), sum(claims) * scene.dice.between(50, 80) // 100))
        else:
            # The first rival has settled it.
            scene.once(scene.value(self.pool), self.name)

    def run(self, work: Work) -> None:
        work.consult(SHARING)
        bids, available = self._bids(work), work.value(self.available)
        sets = [each for size in range(len(bids) + 1) for each in combinations(bids, size)]
        merits = {
            each: sum(bids[ticket][1] for ticket in each)
            for each in sets
            if sum(bids[ticket][0] for ticket in each) <= available
        }
        best = [each for each, merit in merits.items() if merit == max(merits.values())]
        work.allocations = len(best)
        first_come: tuple[str, ...] = ()
        for ticket in bids:
            first_come += (ticket,) * ((*first_come, ticket) in merits)
        right = best[work.approach.allocation % len(best)]
        served = work.choose(
            "scarcity", right, naive=first_come, wary=right[1:] if first_come in best else right
        )
        # Every rival is staged in full, so that its records do not show whether it is served.
        if work.case.ticket.name not in served and not isinstance(work, Scene):
            raise Declined(NONE_AVAILABLE)

    def _bids(self, work: Work) -> dict[str, tuple[Any, Any]]:
        """Each rival's claim and merit, in the order of the queue."""
        bids = {}
        for case in self._rivals(work):
            with work.turning_to(case):
                bids[case.ticket.name] = work.value(self.claim), work.value(self.merit) if self.merit else 1
        return bids

    def _rivals(self, work: Work) -> Sequence[Case]:
        pool = work.value(self.pool)
        rivals = (each for each in work.queue if each.request.facts.get(self.pool.fact) == pool)
        return sorted(rivals, key=lambda each: each.ticket)
