"""Several runs as one table of text. A cell's first line is its figure, and further lines qualify it."""

from collections.abc import Iterator, Sequence
from statistics import mode

from workarena_pp.report.comparison import ALL, Cell, Comparison, RunRow, Section
from workarena_pp.report.desk_tables import horizon_interval, horizon_text
from workarena_pp.report.pairs import Paired
from workarena_pp.report.spending import money, spending_notes
from workarena_pp.report.table import NOTHING, ReportTable

MARK = "†"


def marked(name: str, row: RunRow) -> str:
    return name + MARK * bool(row.caveats)


def comparison_table(comparison: Comparison, section: Section) -> ReportTable:
    rows = list(section.rows.values())
    # The desk suite has many columns and few shifts in each.
    digits = 0 if section.level else 1
    columns = dict(_success(key, [row.cells.get(key) for row in rows], digits) for key in section.groups)
    for key in section.groups:
        columns[f"Horizon\n({key})"] = [_horizon(row.cells.get(key)) for row in rows]
    spent = zip(*map(_spent, rows), strict=True)
    columns |= zip(("Tokens in", "Tokens out", "Cost"), map(list, spent), strict=True)
    columns = {
        heading: cells
        for at, (heading, cells) in enumerate(columns.items())
        if at < len(section.groups) or set(cells) != {NOTHING}
    }
    names = [marked(name, row) for name, row in section.rows.items()]
    differences = [
        [
            f"{marked(name, row)}\n− {comparison.baseline}",
            *(
                _difference(row.cells[key].paired, digits) if key in row.cells else NOTHING
                for key in section.groups
            ),
            *[""] * (len(columns) - len(section.groups)),
        ]
        for name, row in section.rows.items()
        if any(cell.paired for cell in row.cells.values())
    ]
    return ReportTable(
        f"{section.title}, {section.seeds}",
        ["Run", *columns],
        [*zip(names, *columns.values(), strict=True), *differences],
        " ".join(_notes(comparison, section)),
    )


def cost_notes(comparison: Comparison) -> list[str]:
    return [
        f"For {name}: {' '.join(notes)}"
        for name, report in comparison.reports.items()
        if (notes := list(spending_notes(report.results, report.run.manifest.settings.prices)))
    ]


def _success(key: str, cells: Sequence[Cell | None], digits: int) -> tuple[str, list[str]]:
    """Makes a column's heading and cells. The heading has the usual number of episodes, and a cell any that differs."""
    usual = mode(cell.score.graded for cell in cells if cell)

    def text(cell: Cell | None) -> str:
        if not cell or cell.score.success_rate is None or not cell.score.ci95:
            return NOTHING + "*" * bool(cell)
        score, (low, high) = cell.score, cell.score.ci95
        count = f"\nn={score.graded:,}" * (score.graded != usual)
        bounds = f"({low * 100:.{digits}f}–{high * 100:.{digits}f})"
        return f"{cell.score.success_rate * 100:.1f}{'*' * score.incomplete}\n{bounds}{count}"

    return f"{key.capitalize()}\nn={usual:,}", list(map(text, cells))


def _difference(paired: Paired | None, digits: int) -> str:
    if not paired:
        return NOTHING
    low, high = (f"{bound * 100:+.{digits}f}" for bound in paired.ci95)
    pairs = f"{paired.pairs:,} pair{'s' * (paired.pairs > 1)}"
    return f"{round(paired.difference * 100, 1) + 0:+.1f}\n({low}, {high})\n{pairs}".replace("-", "−")


def _horizon(cell: Cell | None) -> str:
    if not cell or not cell.horizon:
        return NOTHING
    return f"{horizon_text(cell.horizon)}{'*' * cell.score.incomplete}\n({horizon_interval(cell.horizon)})"


def _spent(row: RunRow) -> tuple[str, str, str]:
    if not (tokens := row.tokens):
        return NOTHING, NOTHING, NOTHING
    return (
        _tokens(tokens.input, tokens.cached, "cached"),
        _tokens(tokens.output, tokens.reasoning, "reasoning"),
        NOTHING if row.cost is None else money(row.cost),
    )


def _tokens(count: float, part: float, kind: str) -> str:
    return f"{count:,.0f}\n({part / count:.0%} {kind})" if count and part else f"{count:,.0f}"


def _notes(comparison: Comparison, section: Section) -> Iterator[str]:
    rows = section.rows.values()
    cells = [cell for row in rows for cell in row.cells.values()]
    what = "Shifts won by difficulty" if section.level else "Success by level"
    yield f"{what}, in percent of n graded episodes, with 95% intervals."
    if any(cell.paired for cell in cells):
        yield f"Differences from {comparison.baseline} are in points, paired by task and seed."
    if any(cell.horizon for cell in cells):
        yield "The horizon is the median number of tickets closed before the first miss."
    if any(row.tokens for row in rows):
        yield f"Tokens{' and cost' * any(row.cost is not None for row in rows)} are means per episode."
    for name, row in section.rows.items():
        graded = sum(cell.score.graded for key, cell in row.cells.items() if key != ALL)
        if row.tokens and row.tokens.episodes < graded:
            yield f"Those of {name} cover the {row.tokens.episodes:,} of {graded:,} episodes that reported tokens."
    if any(cell.score.incomplete for cell in cells):
        yield "* Incomplete."
    for row in rows:
        if row.caveats:
            yield f"{MARK}{' '.join(each.text for each in row.caveats)}"
