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

Bids = dict[str, tuple[Any, Any]]
Served = tuple[str, ...]
TRAPS = 0.55
"""The chance of an amount that defeats first come, first served. Many sets of claims have no such amount."""


@dataclass(frozen=True, eq=False)
class Allocate(Action):
    """Serves the tickets that give the most `merit` for `claim`s within a field of the `pool` that they all name.

    It is a runbook's first step. Claim and merit follow from a ticket alone, and no step changes them or the pool.
    """

    pool: Given
    name: str
    claim: Value
    merit: Value | None = None
    """What serving a ticket is worth. By default each counts as 1."""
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
        bids = self.bids(scene)
        if scene.case is scene.queue[0]:
            claims = [claim for claim, _ in bids.values()]
            amounts = [max(max(claims), sum(claims) * percent // 100) for percent in range(45, 86, 4)]
            traps = [each for each in amounts if _order_misleads(bids, each)]
            self.available.steer(
                scene, scene.dice.pick(traps if traps and scene.dice.chance(TRAPS) else amounts)
            )
        else:
            # The first rival has settled it.
            scene.once(scene.value(self.pool), self.name)

    def run(self, work: Work) -> None:
        work.consult(SHARING)
        bids, available = self.bids(work), work.value(self.available)
        best, first_come = share_out(bids, available)
        work.allocations = len(best)
        right = best[work.approach.allocation % len(best)]
        served = work.choose(
            "scarcity", right, naive=first_come, wary=right[1:] if first_come in best else right
        )
        # Every rival is staged in full, so that its records do not show whether it is served.
        if work.case.ticket.name not in served and not isinstance(work, Scene):
            raise Declined(NONE_AVAILABLE)

    def bids(self, work: Work) -> Bids:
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


def share_out(bids: Bids, available: Any) -> tuple[list[Served], Served]:
    """The best sets of tickets to serve, and the set that is served by taking them as they came."""
    sets = [each for size in range(len(bids) + 1) for each in combinations(bids, size)]
    merits = {
        each: sum(bids[ticket][1] for ticket in each)
        for each in sets
        if sum(bids[ticket][0] for ticket in each) <= available
    }
    first_come: Served = ()
    for ticket in bids:
        first_come += (ticket,) * ((*first_come, ticket) in merits)
    most = max(merits.values())
    return [each for each, merit in merits.items() if merit == most], first_come


def _order_misleads(bids: Bids, available: Any) -> bool:
    best, first_come = share_out(bids, available)
    return first_come not in best
