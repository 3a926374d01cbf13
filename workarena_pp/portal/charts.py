"""The figures behind a report, and the dashboards that gather reports."""

from collections import defaultdict
from dataclasses import dataclass

from workarena_pp.portal.addresses import slug
from workarena_pp.portal.clock import MONTHS
from workarena_pp.portal.query import Query, where
from workarena_pp.portal.schema import Field, Kind, Record, Value
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables import TABLES

EMPTY_LABEL = "(empty)"
# Title, chart, source, group by, split by.
DASHBOARDS: dict[str, tuple[tuple[str, str, str, str, str], ...]] = {
    "Incident overview": (
        ("Incidents by category", "Column", "incident", "category", ""),
        ("Incidents by channel", "Pie", "incident", "channel", ""),
        ("Incidents opened per month", "Line", "incident", "created", ""),
        ("Incidents by state and urgency", "Column", "incident", "state", "urgency"),
    ),
    "Problem overview": (
        ("Problems by state", "Pie", "problem", "state", ""),
        ("Problems by category", "Bar", "problem", "category", ""),
        ("Problems opened per month", "Area", "problem", "created", ""),
        ("Problems by impact", "Column", "problem", "impact", ""),
    ),
    "Change overview": (
        ("Changes by type", "Pie", "change", "type", ""),
        ("Changes by category and risk", "Column", "change", "category", "risk"),
        ("Changes by state", "Bar", "change", "state", ""),
        ("Changes raised per month", "Area", "change", "created", ""),
    ),
    "Hardware overview": (
        ("Hardware by location", "Bar", "hardware", "location", ""),
        ("Hardware by condition", "Pie", "hardware", "condition", ""),
        ("Hardware by state and expenditure", "Column", "hardware", "state", "expenditure_type"),
        ("Hardware by acquisition method", "Column", "hardware", "acquisition_method", ""),
    ),
    "Spending overview": (
        ("Expense lines by category", "Bar", "expense", "category", ""),
        ("Expense lines by state", "Pie", "expense", "state", ""),
        ("Requested items per month", "Line", "request", "created", ""),
        ("Requested items by shipping", "Column", "request", "shipping", ""),
    ),
}


@dataclass(frozen=True)
class Point:
    label: str
    series: str
    """The name of the point's series. Empty where the chart has only one."""
    value: float
    percent: float

    @property
    def figure(self) -> str:
        return f"{self.value:,.2f}".removesuffix(".00")


@dataclass(frozen=True)
class Chart:
    title: str
    style: str
    caption: str
    points: tuple[Point, ...]

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(point.label for point in self.points))

    @property
    def series(self) -> list[str]:
        return list(dict.fromkeys(point.series for point in self.points))

    def describe(self, point: Point) -> str:
        """The mark's accessible name and tooltip."""
        name = f"{point.label}, {point.series}" if point.series else point.label
        return f"{name}: {point.figure}" + (f" ({point.percent:.1f}%)" if self.style == "Pie" else "")


def query_of(report: Record) -> Query:
    return Query.decode(TABLES[report["source"]], report["conditions"] or "")


def group_of(field: Field, value: Value) -> tuple[str, str]:
    """The position and label of the group that a value falls in. Dates group by month."""
    if value is None:
        return "~", EMPTY_LABEL
    if field.kind in (Kind.DATE, Kind.DATETIME):
        return str(value)[:7], MONTHS[int(str(value)[5:7]) - 1]
    label = field.show(value)
    return (f"{field.choices.index(label):03}" if field.choices else label.lower()), label


def chart_of(store: Store, report: Record) -> Chart:
    table = TABLES[report["source"]]
    group, split, summed = report["group_by"], report["split_by"], report["sum_of"]
    totals: dict[tuple[tuple[str, str], tuple[str, str]], float] = defaultdict(float)
    for label, series, amount in store.cells(
        table.name, (group, split or group, summed or group), query_of(report)
    ):
        cell = group_of(table[group], label), group_of(table[split], series) if split else ("", "")
        totals[cell] += float(amount or 0) if summed else 1
    whole = sum(totals.values()) or 1
    labels, all_series = (sorted({cell[axis] for cell in totals}) for axis in (0, 1))
    points = tuple(
        Point(label[1], series[1], totals[label, series], round(100 * totals[label, series] / whole, 1))
        for label in labels
        for series in all_series
    )
    measure = f"Total {table[summed].label.lower()}" if summed else f"Number of {table.singular} records"
    grouping = " and ".join(table[name].label for name in (group, split) if name)
    return Chart(report["title"], report["chart"], f"{measure}, grouped by {grouping}", points)


def on_dashboard(store: Store, name: str) -> list[Chart]:
    """The charts of the dashboard whose slug is `name`."""
    titles = [spec[0] for title, specs in DASHBOARDS.items() if slug(title) == name for spec in specs]
    return [chart_of(store, store.select("report", where(title=title))[0]) for title in titles]
