"""Conditions on web traffic. Each can arrange the traffic to make itself true or false, and read it back."""

from dataclasses import dataclass
from datetime import date

from workarena_pp.common.dice import Dice
from workarena_pp.portal.store import Store
from workarena_pp.steps.office import ReadTraffic
from workarena_pp.tasks.l2.office.staging import read_traffic, steer, total
from workarena_pp.tasks.l2.office.terms import YESTERDAY, days_ago, reckoning
from workarena_pp.tasks.world import World

VISITS_A_DAY = {"Visits": 11.0, "Engaged visits": 5.5}
"""Roughly what the background rows come to. Each source brings a quarter of the visits."""


@dataclass(frozen=True)
class Measured:
    reads: list[ReadTraffic]
    holds: bool
    figure: int
    """The number that both branches report."""
    why: str


def recent(days: int) -> tuple[date, date]:
    return days_ago(days), YESTERDAY


def earlier(days: int) -> tuple[date, date]:
    return days_ago(2 * days), days_ago(days + 1)


def plausible(dice: Dice, metric: str, days: int) -> int:
    usual = days * VISITS_A_DAY.get(metric, VISITS_A_DAY["Visits"] / 4)
    return dice.between(int(usual * 0.75), int(usual * 1.15))


def beside(dice: Dice, bound: int, above: bool) -> int:
    """A total on one side of the bound. The bound itself is not above."""
    reach = max(8, bound // 6)
    return bound + dice.between(1, reach) if above else bound - dice.between(0, reach - 1)


def stage_level(world: World, metric: str, days: int, level: int, falling: bool, holds: bool) -> None:
    """Arranges, as `holds` says, whether the total is more than `level`, or with `falling` less."""
    steer(world, metric, recent(days), beside(world.dice, level - falling, holds != falling))


def read_level(store: Store, metric: str, days: int, level: int, falling: bool) -> Measured:
    read = read_traffic(store, [metric], recent(days), reckoning(days))
    figure = read.totals[metric]
    holds = figure < level if falling else figure > level
    verdict = f"{'' if holds else 'not '}{'less' if falling else 'more'} than {level}"
    return Measured([read], holds, figure, f"{metric} total {figure}, which is {verdict}.")


def stage_change(world: World, metric: str, days: int, percent: int, falling: bool, holds: bool) -> None:
    """Arranges, as `holds` says, whether the total rose, or with `falling` fell, by more than `percent`."""
    before = plausible(world.dice, metric, days)
    steer(world, metric, earlier(days), before)
    # In hundredths, so that no total falls exactly on the bound and rounding cannot matter.
    bound = before * (100 - percent if falling else 100 + percent)
    target = beside(world.dice, bound // 100, holds != falling)
    if abs(100 * target - bound) <= before:
        target += 2 if holds != falling else -2
    steer(world, metric, recent(days), target)


def read_change(store: Store, metric: str, days: int, percent: int, falling: bool) -> Measured:
    reads = read_both_periods(store, [metric], days)
    now, before = (each.totals[metric] for each in reads)
    holds = 100 * (before - now if falling else now - before) > percent * before
    change = f"{100 * (now - before) / max(1, before):+.1f}%"
    verdict = f"{'a' if holds else 'no'} {'drop' if falling else 'rise'} of more than {percent}%"
    return Measured(reads, holds, now, f"{metric} went from {before} to {now}, or {change}: {verdict}.")


def read_both_periods(store: Store, metrics: list[str], days: int) -> list[ReadTraffic]:
    why = "The {} days before {} run from {} to {}.".format(days, days_ago(days), *earlier(days))
    return [
        read_traffic(store, metrics, recent(days), reckoning(days)),
        read_traffic(store, metrics, earlier(days), why),
    ]


def gain(store: Store, metric: str, days: int) -> int:
    return total(store, metric, *recent(days)) - total(store, metric, *earlier(days))
