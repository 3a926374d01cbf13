"""Several runs in one figure, as wide as a paper's column. Marks and dashes tell them apart in grey."""

import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from workarena_pp.report.comparison import Comparison, Section
from workarena_pp.report.comparison_table import MARK
from workarena_pp.report.files import CREATOR
from workarena_pp.report.statistics import Interval

WIDTH, SUCCESS_HEIGHT, DIFFERENCE_HEIGHT, LINE_HEIGHT = 3.3, 2.0, 1.3, 0.135
"""The figure's measures, in inches."""
COLOURS = ("#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b8860b", "#666666")
MARKERS = "os^DvPX<"
DASHES = ("-", "--", ":", "-.")
MOST_RUNS = 2 * len(MARKERS)
LINE_LENGTH = 52
BARS = "Bars are 95% intervals."
# Without dates, the same runs give the same file.
METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"Creator": CREATOR, "CreationDate": None},
    "png": {"Software": CREATOR},
    "svg": {"Creator": CREATOR, "Date": None},
}
STYLE: dict[Any, Any] = {
    "text.usetex": False,
    "text.parse_math": False,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.hashsalt": CREATOR,
    "font.size": 7,
    "axes.titlesize": 7,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
Points = dict[str, tuple[float, Interval]]


def check_plot(path: Path, runs: int) -> None:
    if _kind(path) not in METADATA:
        raise ValueError(f"--plot takes a file that ends in .pdf, .png or .svg, not {path}.")
    if runs > MOST_RUNS:
        raise ValueError(f"A plot tells at most {MOST_RUNS} runs apart, and {runs} are given.")


def write_plot(comparison: Comparison, destination: Path, draft: Path) -> None:
    kind = _kind(destination)
    with matplotlib.rc_context(STYLE):
        draw(comparison).savefig(draft, format=kind, dpi=300, metadata=METADATA[kind])


def draw(comparison: Comparison) -> Figure:
    if not comparison.sections:
        raise ValueError("No episode has been run yet, so there is nothing to plot.")
    looks = {name: _look(at) for at, name in enumerate(comparison.reports)}
    labels = [_label(comparison, name) for name in looks]
    panels = [
        (section, paired)
        for section in comparison.sections
        for paired in (False, True)
        if not paired or any(_points(section, paired).values())
    ]
    heights = [DIFFERENCE_HEIGHT if paired else SUCCESS_HEIGHT for _, paired in panels]
    legend_height = LINE_HEIGHT * sum(label.count("\n") + 1.2 for label in [BARS, *labels])
    figure = Figure(figsize=(WIDTH, sum(heights) + legend_height), layout="constrained")
    grid = figure.add_gridspec(len(panels), height_ratios=heights)
    for at, (section, paired) in enumerate(panels):
        axes = figure.add_subplot(grid[at])
        _series(axes, section, _points(section, paired), looks)
        if paired:
            axes.axhline(0, color="black", linewidth=0.6, zorder=1)
            axes.set_ylabel("Difference (points)")
            axes.set_title(_wrapped(f"Paired difference from {comparison.baseline}"), loc="left")
        else:
            axes.set(ylim=(-4, 104), ylabel="Shifts won (%)" if section.level else "Success (%)")
            axes.set_title(_wrapped(f"{section.title}, {section.seeds}"), loc="left")
    handles = [Line2D([], [], **look) for look in looks.values()]
    figure.legend(
        handles,
        labels,
        loc="outside lower left",
        title=BARS,
        alignment="left",
        frameon=False,
        handlelength=3,
        labelspacing=0.3,
    )
    return figure


def _kind(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _look(at: int) -> dict[str, Any]:
    colour = COLOURS[at % len(COLOURS)]
    is_filled = (at + at // len(MARKERS)) % 2 == 0
    return {
        "color": colour,
        "marker": MARKERS[at % len(MARKERS)],
        "markersize": 3.5,
        "markeredgewidth": 0.8,
        "markerfacecolor": colour if is_filled else "white",
        "linestyle": DASHES[at % len(DASHES)],
        "linewidth": 0.9,
    }


def _label(comparison: Comparison, name: str) -> str:
    kinds = dict.fromkeys(each.kind for section in comparison.sections for each in section.rows[name].caveats)
    return _wrapped(f"{name} {MARK} {', '.join(kinds)}" if kinds else name)


def _wrapped(text: str) -> str:
    return textwrap.fill(text, LINE_LENGTH)


def _points(section: Section, paired: bool) -> dict[str, Points]:
    points: dict[str, Points] = {name: {} for name, row in section.rows.items() if row.cells}
    for name, row in section.rows.items():
        for key, cell in row.cells.items():
            if paired and cell.paired:
                points[name][key] = cell.paired.difference, cell.paired.ci95
            elif not paired and cell.score.success_rate is not None and cell.score.ci95:
                points[name][key] = cell.score.success_rate, cell.score.ci95
    return points


def _series(
    axes: Axes, section: Section, points: Mapping[str, Points], looks: Mapping[str, Mapping[str, Any]]
) -> None:
    places = _places(section.groups)
    step = min(0.14, 0.7 / len(points))
    for at, (name, own) in enumerate(points.items()):
        # Each run stands a little to one side, so that intervals do not hide each other.
        x = {key: places[key] + (at - (len(points) - 1) / 2) * step for key in own}
        y = {key: value * 100 for key, (value, _) in own.items()}
        lows, highs = ([ci95[end] * 100 for _, ci95 in own.values()] for end in (0, 1))
        look = looks[name]
        axes.vlines(list(x.values()), lows, highs, color=look["color"], linewidth=0.6)
        difficulties = list(filter(str.isdigit, own))
        axes.plot(
            [x[key] for key in difficulties], [y[key] for key in difficulties], **{**look, "marker": ""}
        )
        axes.plot(list(x.values()), list(y.values()), **{**look, "linestyle": ""}, label=name, zorder=3)
    axes.set_xticks(list(places.values()), list(places))
    axes.set(xlim=(min(places.values()) - 0.6, max(places.values()) + 0.6))
    axes.set_xlabel("Difficulty" if section.level else "Level")
    axes.grid(axis="y", color="0.88", linewidth=0.5)
    axes.set_axisbelow(True)


def _places(groups: Sequence[str]) -> dict[str, float]:
    """Places each group on the x axis: a difficulty at its number, and the others after them."""
    places = {key: float(key) for key in groups if key.isdigit()}
    last, room = max(places.values(), default=0), 1.5 if places else 1
    return places | {key: last + room * at for at, key in enumerate(groups[len(places) :], 1)}
