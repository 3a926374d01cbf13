"""Lays a chart out as shapes and captions, which a template turns into SVG."""

import math
import textwrap
from dataclasses import dataclass, field

from workarena_pp.portal.charts import Chart

COLORS = (
    "#3b6fd4",
    "#e08a2e",
    "#2f9e7a",
    "#c9506b",
    "#8064c9",
    "#3aa3c2",
    "#a39120",
    "#7c8797",
    "#b5653a",
    "#5a9a3c",
)
CHARACTER_WIDTH = 5.6


@dataclass(frozen=True)
class Shape:
    path: str
    color: str
    name: str = ""
    """The shape's accessible name. Decoration has none."""
    style: str = "solid"


@dataclass(frozen=True)
class Caption:
    x: float
    y: float
    text: str
    anchor: str = "middle"
    style: str = "label"


@dataclass
class Drawing:
    chart: Chart
    width: int
    height: int
    shapes: list[Shape] = field(default_factory=list)
    captions: list[Caption] = field(default_factory=list)

    def legend_entry(self, x: float, y: float, text: str, color: str) -> None:
        self.shapes.append(Shape(_box(x, y - 9, 10, 10), color))
        self.captions.append(Caption(x + 15, y, text, "start"))


def draw(chart: Chart, width: int, height: int) -> Drawing:
    drawing = Drawing(chart, width, height)
    if any(point.value for point in chart.points):
        {"Pie": _pie, "Bar": _bars}.get(chart.style, _upright)(drawing)
    else:
        drawing.captions.append(Caption(width / 2, height / 2, "No data"))
    return drawing


def _color(index: int) -> str:
    return COLORS[index % len(COLORS)]


def _box(x: float, y: float, width: float, height: float) -> str:
    return f"M{x:.1f} {y:.1f}h{width:.1f}v{height:.1f}h{-width:.1f}z"


def _dot(x: float, y: float) -> str:
    return f"M{x - 4:.1f} {y:.1f}a4 4 0 1 0 8 0a4 4 0 1 0 -8 0"


def _pie(drawing: Drawing) -> None:
    chart, radius = drawing.chart, drawing.height / 2 - 10
    centre_x, centre_y = drawing.width * 0.25, drawing.height / 2
    whole, angle = sum(point.value for point in chart.points), -math.pi / 2
    row = min(26, drawing.height / (len(chart.points) + 0.5))

    def rim(at: float) -> str:
        return f"{centre_x + radius * math.cos(at):.1f} {centre_y + radius * math.sin(at):.1f}"

    for index, point in enumerate(chart.points):
        sweep = 2 * math.pi * point.value / whole
        # Two arcs, because one cannot draw a full circle.
        arcs = "".join(f"A{radius} {radius} 0 0 1 {rim(angle + sweep * part)}" for part in (0.5, 1))
        path = f"M{centre_x:.1f} {centre_y:.1f}L{rim(angle)}{arcs}z"
        drawing.shapes.append(Shape(path, _color(index), chart.describe(point), "slice"))
        y = centre_y + row * (index - (len(chart.points) - 1) / 2) + 4
        drawing.legend_entry(centre_x + radius + 24, y, chart.describe(point), _color(index))
        angle += sweep


def _bars(drawing: Drawing) -> None:
    chart = drawing.chart
    names = [f"{point.label}, {point.series}" if point.series else point.label for point in chart.points]
    left = 20 + 6.2 * max(map(len, names))
    scale = (drawing.width - left - 50) / max(point.value for point in chart.points)
    row = min(56, (drawing.height - 8) / len(names))
    for index, (name, point) in enumerate(zip(names, chart.points, strict=True)):
        middle, length = 4 + row * (index + 0.5), point.value * scale
        color = _color(chart.series.index(point.series))
        drawing.shapes.append(
            Shape(_box(left, middle - row * 0.34, max(length, 1), row * 0.68), color, chart.describe(point))
        )
        drawing.captions.append(Caption(left - 8, middle + 4, name, "end"))
        drawing.captions.append(Caption(left + length + 6, middle + 4, point.figure, "start", "figure"))


def _upright(drawing: Drawing) -> None:
    """Draws a column, line or area chart."""
    chart = drawing.chart
    top, floor = (38 if len(chart.series) > 1 else 20), drawing.height - 30
    slot = drawing.width / len(chart.labels)
    scale = (floor - top) / max(point.value for point in chart.points)
    for part in (0, 1 / 3, 2 / 3, 1):
        drawing.shapes.append(
            Shape(f"M0 {floor - (floor - top) * part:.1f}H{drawing.width}", "#e3e7ee", style="rule")
        )
    for index, label in enumerate(chart.labels):
        lines = textwrap.wrap(label, max(4, int(slot / CHARACTER_WIDTH)), break_long_words=False)
        drawing.captions += [
            Caption(slot * (index + 0.5), floor + 14 + 12 * at, line) for at, line in enumerate(lines)
        ]
    column = min(70, slot * 0.76 / len(chart.series))
    for index, series in enumerate(chart.series):
        color, points = _color(index), [point for point in chart.points if point.series == series]
        shift = column * (index - (len(chart.series) - 1) / 2) if chart.style == "Column" else 0
        places = [(slot * (at + 0.5) + shift, floor - point.value * scale) for at, point in enumerate(points)]
        if series:
            drawing.legend_entry(8 + 110 * index, 12, series, color)
        line = "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in places)
        if chart.style == "Area":
            drawing.shapes.append(Shape(f"{line}V{floor}H{places[0][0]:.1f}z", color, style="area"))
        if chart.style != "Column":
            drawing.shapes.append(Shape(line, color, style="line"))
        for (x, y), point in zip(places, points, strict=True):
            path = (
                _box(x - column / 2, y, column - 2, max(floor - y, 1))
                if chart.style == "Column"
                else _dot(x, y)
            )
            drawing.shapes.append(Shape(path, color, chart.describe(point)))
            drawing.captions.append(Caption(x, y - 7, point.figure, style="figure"))
