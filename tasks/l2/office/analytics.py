"""Analytics requests: save plots, some of them only if the traffic calls for it."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from workarena_pp.answers import Number
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.office.traffic import traffic
from workarena_pp.portal.tables.office import CHART_TYPES, METRICS, SOURCES
from workarena_pp.steps import Answer, Step
from workarena_pp.steps.office import plot
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l2.office import thresholds
from workarena_pp.tasks.l2.office.staging import read_traffic, steer, total
from workarena_pp.tasks.l2.office.template import Domain, Request, branch_decision
from workarena_pp.tasks.l2.office.terms import days_ago, last_days, reckoning
from workarena_pp.tasks.l2.office.thresholds import Measured, recent
from workarena_pp.tasks.world import World

SOURCE_METRICS = tuple(f"{source} visits" for source in SOURCES)
COUNTS = ("Visits", "Engaged visits", *SOURCE_METRICS)


def _plots(metrics: Sequence[str], chart: str) -> str:
    if len(metrics) == 1:
        return f'a plot of "{metrics[0]}" with the chart type "{chart}"'
    return f'two plots with the chart type "{chart}", one of "{metrics[0]}" and one of "{metrics[1]}",'


def _saving(plots: str, period: str) -> tuple[str, str, str]:
    return (
        f"Save {plots} {period}.",
        f"Marketing would like {plots} {period}. Please build and save that.",
        f"In web analytics, create and save {plots} {period}.",
    )


def plot_metrics(world: World, *, count: int, until_yesterday: bool) -> Request:
    dice = world.dice
    metrics, chart, days = dice.sample(METRICS, count), dice.pick(CHART_TYPES), dice.between(5, 40)
    if until_yesterday:
        (start, end), period, terms = recent(days), f"for the last {days} days", [last_days(days)]
    else:
        start = dice.day(TODAY, -88, -days - 3)
        end = date.fromordinal(start.toordinal() + days)
        period, terms = f"from {start} to {end}, both days included", []
    why = reckoning(days) if until_yesterday else ""
    steps = [plot(metric, chart, start, end, why) for metric in metrics]
    return Request(_saving(_plots(metrics, chart), period), steps, terms=terms)


def plot_extreme_source(world: World) -> Request:
    dice = world.dice
    days, chart, most = dice.between(7, 21), dice.pick(CHART_TYPES), dice.chance(0.5)
    for metric in SOURCE_METRICS:
        steer(world, metric, recent(days), thresholds.plausible(dice, metric, days))
    read = read_traffic(world.store, SOURCE_METRICS, recent(days), reckoning(days))
    best, second, *_ = sorted(SOURCE_METRICS, key=read.totals.__getitem__, reverse=most)
    if read.totals[best] == read.totals[second]:
        raise Redraw("Two sources tie.")
    extreme = "most" if most else "fewest"
    which = f"the visits from whichever traffic source brought the {extreme} visits in the last {days} days"
    return Request(
        _saving(f"a plot of {which},", f'for those same days and with the chart type "{chart}"'),
        [
            read,
            plot(
                best,
                chart,
                *recent(days),
                f"{best} are the {extreme}, at {read.totals[best]}, so I plot them for the same days.",
            ),
        ],
        terms=[last_days(days)],
        wrong={"the runner-up": [plot(second, chart, *recent(days))]},
        decisions=[Decision("source", SOURCE_METRICS, [best])],
    )


def _conditional(
    world: World, test: str, metrics: Sequence[str], days: int, measured: Measured, fact: str = ""
) -> Request:
    chart = world.dice.pick(CHART_TYPES)
    fact = fact or f'the total of "{metrics[0]}" over the last {days} days'
    question = f"Either way, report {fact}."
    figure = f"The figure to report is {measured.figure}."
    why = figure if measured.holds else f"{measured.why} So I save no plot. {figure}"
    answer = Answer(question, [Number(measured.figure)], why=why)
    reasons = [
        f"{measured.why} So I plot {metrics[0]} for the last {days} days.",
        f"The other plot is of {metrics[-1]}.",
    ]
    plots = [plot(metric, chart, *recent(days), why) for metric, why in zip(metrics, reasons, strict=False)]
    branches: dict[bool, list[Step]] = {True: [*plots, answer], False: [answer]}
    save = f"save {_plots(metrics, chart)} for the last {days} days"
    return Request(
        (
            f"If {test}, {save}.",
            f"Check in web analytics whether {test}. If so, {save}; if not, save nothing.",
            f"Please {save}, but only if {test}.",
        ),
        [*measured.reads, *branches[measured.holds]],
        terms=[last_days(days), question],
        wrong={"the other branch": branches[not measured.holds]},
        decisions=[branch_decision(measured.holds)],
    )


def if_total(world: World, holds: bool) -> Request:
    dice = world.dice
    metric, days, falling = dice.pick(COUNTS), dice.between(7, 21), dice.chance(0.5)
    level = thresholds.plausible(dice, metric, days)
    thresholds.stage_level(world, metric, days, level, falling=falling, holds=holds)
    test = (
        f'the total of "{metric}" over the last {days} days is {"less" if falling else "more"} than {level}'
    )
    return _conditional(
        world, test, [metric], days, thresholds.read_level(world.store, metric, days, level, falling)
    )


def if_peak(world: World, holds: bool) -> Request:
    dice, days, level = world.dice, world.dice.between(7, 21), world.dice.between(28, 48)
    day = days_ago(dice.between(1, days))
    steer(world, "Visits", (day, day), thresholds.beside(dice, level, holds))
    peak = max(figures["Visits"] for figures in traffic(world.store, *recent(days))[0].values())
    if (peak > level) != holds:
        raise Redraw("Another day is busier.")
    read = read_traffic(world.store, ["Visits"], recent(days), reckoning(days))
    why = f"The busiest day had {peak} visits, which is {'' if holds else 'not '}more than {level}."
    return _conditional(
        world,
        f'"Visits" came to more than {level} on any one of the last {days} days',
        ["Visits"],
        days,
        Measured([read], holds=holds, figure=peak, why=why),
        f'the highest number of "Visits" on any one of the last {days} days',
    )


def if_change(world: World, holds: bool, *, choices: Sequence[str], falling: bool = False) -> Request:
    dice = world.dice
    metric, days, percent = dice.pick(choices), dice.between(7, 16), dice.between(5, 25, 5)
    thresholds.stage_change(world, metric, days, percent, falling=falling, holds=holds)
    test = (
        f'the total of "{metric}" over the last {days} days is more than {percent}% '
        f"{'lower' if falling else 'higher'} than its total over the {days} days before those"
    )
    measured = thresholds.read_change(world.store, metric, days, percent, falling)
    return _conditional(world, test, [metric], days, measured)


def if_ahead(world: World, holds: bool) -> Request:
    dice, days = world.dice, world.dice.between(8, 28)
    ours, theirs = metrics = dice.sample(SOURCE_METRICS, 2)
    steer(world, theirs, recent(days), rival := thresholds.plausible(dice, theirs, days))
    steer(world, ours, recent(days), figure := thresholds.beside(dice, rival, holds))
    read = read_traffic(world.store, metrics, recent(days), reckoning(days))
    measured = Measured(
        [read],
        holds=holds,
        figure=figure,
        why=f"There were {figure} {ours}, which is {'' if holds else 'not '}more than the {rival} {theirs}.",
    )
    test = f'the total of "{ours}" over the last {days} days is higher than that of "{theirs}"'
    return _conditional(world, test, metrics, days, measured)


def if_gaining(world: World, holds: bool) -> Request:
    dice, store, days = world.dice, world.store, world.dice.between(8, 21)
    ours, theirs = metrics = dice.sample(SOURCE_METRICS, 2)
    steer(world, theirs, recent(days), total(store, theirs, *thresholds.earlier(days)) + dice.between(9, 16))
    rival, before = thresholds.gain(store, theirs, days), total(store, ours, *thresholds.earlier(days))
    base = total(store, theirs, *thresholds.earlier(days))
    # Both sources gain, so that nobody has to compare a gain with a loss.
    gained = rival + dice.between(1, 8) if holds else rival - dice.between(0, 7)
    steer(world, ours, recent(days), before + gained)
    why = (
        f"{ours} gained {before + gained} - {before} = {gained}, which is {'' if holds else 'not '}more than the "
        f"{base + rival} - {base} = {rival} of {theirs}."
    )
    test = (
        f'"{ours}" gained more than "{theirs}" did, where a gain is the total over the last {days} days '
        f"minus the total over the {days} days before those"
    )
    measured = Measured(
        thresholds.read_both_periods(store, metrics, days), holds=holds, figure=before + gained, why=why
    )
    return _conditional(world, test, metrics, days, measured)


ANALYTICS = Domain("analytics")
ANALYTICS.add("plot", "plot-recent-metric", partial(plot_metrics, count=1, until_yesterday=True))
ANALYTICS.add("plot", "plot-metric-between-dates", partial(plot_metrics, count=1, until_yesterday=False))
ANALYTICS.add("plot", "plot-two-recent-metrics", partial(plot_metrics, count=2, until_yesterday=True))
ANALYTICS.add("plot", "plot-two-metrics-between-dates", partial(plot_metrics, count=2, until_yesterday=False))
ANALYTICS.add("plot", "plot-extreme-source", plot_extreme_source)
ANALYTICS.add_conditional("plot-if", "plot-if-total", if_total)
ANALYTICS.add_conditional("plot-if", "plot-if-peak", if_peak)
ANALYTICS.add_conditional("plot-if", "plot-if-traffic-grew", partial(if_change, choices=COUNTS[:2]))
ANALYTICS.add_conditional("plot-if", "plot-if-source-grew", partial(if_change, choices=SOURCE_METRICS))
ANALYTICS.add_conditional("plot-if", "plot-if-traffic-fell", partial(if_change, choices=COUNTS, falling=True))
ANALYTICS.add_conditional("plot-if", "plot-if-source-leads", if_ahead)
ANALYTICS.add_conditional("plot-if", "plot-if-source-gains", if_gaining)
WORKFLOWS = ANALYTICS.workflows
