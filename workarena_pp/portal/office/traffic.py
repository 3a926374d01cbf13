"""Web traffic by day, and plots of it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from workarena_pp.portal.charts import Chart, Point
from workarena_pp.portal.drawing import Drawing, draw
from workarena_pp.portal.query import Condition, Query
from workarena_pp.portal.schema import InvalidValue, Record, Value
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import InvalidRecord, Store
from workarena_pp.portal.tables.office import METRICS, PLOT, SOURCES

LONGEST_PERIOD = 366
MOST_CAPTIONS = 24
Figures = dict[str, int]
"""The figure of each metric. Mean duration is in whole seconds."""


def period(first: object, last: object) -> tuple[date, date]:
    """Reads two typed dates. Raises `InvalidValue`."""
    ends = []
    for field, given in ((PLOT["first_day"], first), (PLOT["last_day"], last)):
        if (value := field.parse(given)) is None:
            raise InvalidValue(f"{field.label} is mandatory.")
        ends.append(date.fromisoformat(str(value)))
    if not all(1900 <= each.year <= 2999 for each in ends):
        raise InvalidValue("A period must lie between the years 1900 and 2999.")
    if ends[1] < ends[0]:
        raise InvalidValue("Last day cannot be before First day.")
    if (ends[1] - ends[0]).days >= LONGEST_PERIOD:
        raise InvalidValue(f"A period may be {LONGEST_PERIOD} days long at most.")
    return ends[0], ends[1]


def visits_behind(metric: str, first: date, last: date) -> Query:
    """The visits that a metric counts, with both days included."""
    day = timedelta(days=1)
    conditions = [
        Condition("date", "is after", str(first - day)),
        Condition("date", "is before", str(last + day)),
    ]
    if metric == "Engaged visits":
        conditions.append(Condition("engaged", "is", "Yes"))
    elif (source := metric.removesuffix(" visits")) in SOURCES:
        conditions.append(Condition("source", "is", source))
    return Query(tuple(conditions))


def traffic(store: Store, first: date, last: date) -> tuple[dict[str, Figures], Figures]:
    """The figures of each day, and of the whole period."""
    visits = store.cells(
        "visit", ("date", "source", "engaged", "seconds"), visits_behind("Visits", first, last)
    )
    by_day = defaultdict(list)
    for visit in visits:
        by_day[visit[0]].append(visit)
    days = (str(first + timedelta(days=offset)) for offset in range((last - first).days + 1))
    return {day: _figures(by_day[day]) for day in days}, _figures(visits)


def check_plot(values: Mapping[str, object]) -> None:
    """Raises `InvalidRecord` unless the values make a plot."""
    try:
        for name in ("metric", "chart_type"):
            if PLOT[name].parse(values.get(name)) is None:
                raise InvalidValue(f"{PLOT[name].label} is mandatory.")
        period(values.get("first_day"), values.get("last_day"))
    except InvalidValue as invalid:
        raise InvalidRecord({"": str(invalid)}) from None


def save_plot(portal: Portal, values: Mapping[str, object]) -> Record:
    check_plot(values)
    return portal.store.insert("plot", values, by=portal.user_name)


def draw_plot(store: Store, plot: Mapping[str, object]) -> Drawing:
    metric, style = (str(PLOT[name].parse(plot[name])) for name in ("metric", "chart_type"))
    first, last = period(plot["first_day"], plot["last_day"])
    days, _ = traffic(store, first, last)
    points = tuple(Point(day, "", figures[metric], 0) for day, figures in days.items())
    unit = " in seconds" if metric == "Mean duration" else ""
    chart = Chart(metric, style, f"{metric}{unit} by day, from {first} to {last}", points)
    drawing = draw(chart, 700, max(320, 16 * len(points)) if style == "Bar" else 320)
    if style != "Bar":
        # Captions would overlap; each mark keeps its own name.
        every = -(-len(days) // 10)
        labels, has_room = {"No data", *list(days)[every // 2 :: every]}, len(days) <= MOST_CAPTIONS
        drawing.captions = [
            each for each in drawing.captions if (has_room if each.style == "figure" else each.text in labels)
        ]
    return drawing


def _figures(visits: Sequence[tuple[Value, ...]]) -> Figures:
    figures = dict.fromkeys(METRICS, 0)
    for _, source, engaged, seconds in visits:
        figures["Visits"] += 1
        figures["Engaged visits"] += bool(engaged)
        figures[f"{source} visits"] += 1
        figures["Mean duration"] += int(seconds or 0)
    figures["Mean duration"] = round(figures["Mean duration"] / max(1, len(visits)))
    return figures
