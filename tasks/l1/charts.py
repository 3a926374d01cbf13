"""Read a value or an extreme off a report or a dashboard."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from workarena_pp.answers import Label, Number
from workarena_pp.portal.addresses import record_path, slug
from workarena_pp.portal.charts import DASHBOARDS, EMPTY_LABEL, Chart, Point, chart_of, group_of
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Answer, ReadChart
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l1.atomic import Atom, AtomicTask
from workarena_pp.tasks.world import World


def _vary(world: World, report: Record) -> None:
    """Thins each group out to a size drawn from the seed, so that no figure or extreme can be remembered."""
    table = TABLES[report["source"]]
    names = [name for name in (report["group_by"], report["split_by"]) if name]
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for id, cells in zip(world.store.ids(table.name), world.store.cells(table.name, names), strict=True):
        labels = tuple(group_of(table[name], cell)[1] for name, cell in zip(names, cells, strict=True))
        groups[labels].append(id)
    most = min(map(len, groups.values()))
    surplus = [
        id for ids in groups.values() for id in world.dice.shuffled(ids)[world.dice.between(2, most) :]
    ]
    world.remove(table.name, surplus)


def _where(chart: Chart, series: str) -> str:
    return f'the "{series}" series of the chart "{chart.title}"' if series else f'the chart "{chart.title}"'


def _value(world: World, chart: Chart, points: list[Point]) -> Answer:
    point = world.dice.pick([each for each in points if each.label != EMPTY_LABEL])
    where, label = _where(chart, point.series), f'"{point.label}"'
    measure, value = (
        ("percentage", point.percent)
        if chart.style == "Pie" and world.dice.chance(0.6)
        else ("count", point.value)
    )
    question = world.dice.phrase(
        f"In {where}, what is the {measure} for {label}?",
        f"What {measure} does {where} show for {label}?",
        f"Read {where} and give the {measure} shown for {label}.",
    )
    return Answer(question, (Number(value),), why=f'The chart shows "{chart.describe(point)}".')


def _extreme(world: World, chart: Chart, points: list[Point]) -> Answer:
    word, best = ("largest", max) if world.dice.chance(0.5) else ("smallest", min)
    value = best(point.value for point in points)
    winner, *tied = (point for point in points if point.value == value)
    # Labels that hold digits or brackets have no single obvious spelling.
    if tied or winner.label == EMPTY_LABEL or any(point.label[0].isdigit() for point in points):
        raise Redraw("The extreme is not clear.")
    where = _where(chart, winner.series)
    question = world.dice.phrase(
        f"In {where}, which entry is the {word}, and what is its count?",
        f"Give the label and the count of the {word} entry in {where}.",
        f"Look at {where}. Name its {word} entry, with that entry's count.",
    )
    figures = ", ".join(f"{point.label} {point.figure}" for point in points)
    expected = Label(winner.label, chart.labels, "label"), Number(value)
    return Answer(question, expected, why=f"The counts are {figures}, so {winner.label} is the {word}.")


def _read(ask: Callable[[World, Chart, list[Point]], Answer], on_dashboard: bool, world: World) -> Atom:
    dashboard = world.dice.pick(list(DASHBOARDS))
    (report,) = world.pick("report", 1, title=world.dice.pick(DASHBOARDS[dashboard])[0])
    _vary(world, report)
    chart = chart_of(world.store, report)
    series = world.dice.pick(chart.series)
    answer = ask(world, chart, [point for point in chart.points if point.series == series])
    labels = [each for each in chart.labels if each != EMPTY_LABEL]
    decisions = [
        Decision("entry", labels, [part.value]) for part in answer.expected if isinstance(part, Label)
    ]
    if on_dashboard:
        return Atom(f"dashboard/{slug(dashboard)}", answer, (ReadChart(chart, dashboard),), decisions)
    return Atom(record_path(report), answer, (ReadChart(chart),), decisions)


TASKS = tuple(
    AtomicTask(f"{place}-{name}", "chart", partial(_read, ask, place == "dashboard"))
    for place in ("report", "dashboard")
    for name, ask in (("value", _value), ("extreme", _extreme))
)
