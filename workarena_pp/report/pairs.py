"""Differences between two conditions, over the instances that were graded in both."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from statistics import fmean

from workarena_pp.report.scores import Instance, grouped, instance_in_skin, tallies, without_errors
from workarena_pp.report.statistics import Interval, Tally, difference_interval, sign_test
from workarena_pp.traces.format import Result


@dataclass(frozen=True)
class PairedDifference:
    task: str
    seed: int
    before: float
    after: float


@dataclass(frozen=True)
class Paired:
    """The success of two conditions on the same instances, whose repeats and skins are averaged first."""

    pairs: int
    unpaired: int
    before: float
    after: float
    difference: float
    ci95: Interval
    better: int
    worse: int
    p_value: float
    changes: list[PairedDifference]


def compare(before: Sequence[Result], after: Sequence[Result]) -> Paired | None:
    """Pairs each instance over the skins that both sides graded. With none in common, it compares the skins."""
    common = {each.skin for each in before} & {each.skin for each in after}
    if not common:
        return _paired(tallies(before), tallies(after))
    sides = [[each for each in without_errors(side) if each.skin in common] for side in (before, after)]
    both = set(map(instance_in_skin, sides[0])) & set(map(instance_in_skin, sides[1]))
    paired = _paired(*(tallies(each for each in side if instance_in_skin(each) in both) for side in sides))
    return paired and replace(paired, unpaired=sum(len(tallies(side)) - paired.pairs for side in sides))


def between_skins(results: Iterable[Result]) -> dict[str, Paired]:
    """Compares each of the other skins with the default one."""
    skins = grouped(results, attrgetter("skin"))
    default = skins.pop("default", [])
    return {skin: paired for skin, own in skins.items() if (paired := compare(default, own))}


def l2_to_l3(level_2: Iterable[Result], level_3: Iterable[Result]) -> Paired | None:
    twins = {(task.replace(".L2-", ".L3-", 1), seed): each for (task, seed), each in tallies(level_2).items()}
    return _paired(twins, tallies(level_3))


def _paired(first: Mapping[Instance, Tally], second: Mapping[Instance, Tally]) -> Paired | None:
    pairs = [PairedDifference(*key, first[key].rate, second[key].rate) for key in first if key in second]
    if not pairs:
        return None
    before, after = [pair.before for pair in pairs], [pair.after for pair in pairs]
    changes = [pair for pair in pairs if pair.before != pair.after]
    better = sum(pair.after > pair.before for pair in changes)
    return Paired(
        pairs=len(pairs),
        unpaired=len(first) + len(second) - 2 * len(pairs),
        before=fmean(before),
        after=fmean(after),
        difference=fmean(after) - fmean(before),
        ci95=difference_interval(before, after),
        better=better,
        worse=len(changes) - better,
        p_value=sign_test(better, len(changes) - better),
        changes=changes,
    )
