"""Several runs side by side, each paired with a baseline, before they are given a format."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from workarena_pp.report.caveats import Caveat, Side, gaps, help_given, mismatches
from workarena_pp.report.horizon import Horizon
from workarena_pp.report.pairs import Paired, compare
from workarena_pp.report.scores import Score, without_errors
from workarena_pp.report.seeds import Seeds, seed_kind, seed_ranges
from workarena_pp.report.shifts import by_difficulty, by_length
from workarena_pp.report.spending import Tokens, mean_cost, mean_tokens
from workarena_pp.report.summary import Report
from workarena_pp.traces.format import Result

ALL = "all"


@dataclass(frozen=True)
class Cell:
    score: Score
    paired: Paired | None
    """The difference from the baseline to this run."""
    horizon: Horizon | None


@dataclass(frozen=True)
class RunRow:
    cells: dict[str, Cell]
    tokens: Tokens | None
    cost: float | None
    caveats: list[Caveat]


@dataclass(frozen=True)
class Section:
    """A suite on one kind of seed, or one level of that if its episodes are shifts."""

    suite: str
    seeds: Seeds
    level: int | None
    groups: list[str]
    """The names of the columns: levels, or else difficulties, long shifts and `ALL`."""
    rows: dict[str, RunRow]

    @property
    def title(self) -> str:
        return f"{self.suite.capitalize()} suite{f' at L{self.level}' if self.level else ''}"


@dataclass(frozen=True)
class Comparison:
    reports: Mapping[str, Report]
    baseline: str
    sections: list[Section]

    def as_json(self) -> dict[str, Any]:
        tables = [
            {"suite": each.suite, "seeds": each.seeds.kind, "seed_ranges": each.seeds.ranges}
            | {"level": each.level, "rows": {name: _row_as_json(row) for name, row in each.rows.items()}}
            for each in self.sections
        ]
        runs = {name: report.as_json() for name, report in self.reports.items()}
        return {"baseline": self.baseline, "tables": tables, "runs": runs}


class _Scope(NamedTuple):
    suite: str
    seeds: str
    level: int | None


class _Group(NamedTuple):
    place: tuple[int, int]
    results: Sequence[Result]
    score: Score
    horizon: Horizon | None = None


def side_by_side(reports: Mapping[str, Report], baseline: str) -> Comparison:
    scopes = {_scope(result) for report in reports.values() for result in report.results}
    ordered = sorted(
        scopes, key=lambda scope: (scope.suite != "core", scope.suite, scope.seeds, scope.level or 0)
    )
    return Comparison(reports, baseline, [_section(scope, reports, baseline) for scope in ordered])


def _scope(result: Result) -> _Scope:
    return _Scope(result.suite, seed_kind(result.seed), result.level if result.difficulty else None)


def _section(scope: _Scope, reports: Mapping[str, Report], baseline: str) -> Section:
    sides = {
        name: Side(name, report.run.manifest, [each for each in report.results if _scope(each) == scope])
        for name, report in reports.items()
    }
    groups = {name: dict(_groups(scope, reports[name], side.results)) for name, side in sides.items()}
    places = {key: group.place for own in groups.values() for key, group in own.items()}
    if len(places) == 2:
        places.pop(ALL, None)  # It would repeat the other.
    keys = sorted(places, key=places.__getitem__)

    def cell(name: str, key: str) -> Cell:
        own, other = groups[name][key], groups[baseline].get(key)
        paired = compare(other.results, own.results) if other and name != baseline else None
        return Cell(own.score, paired, own.horizon)

    rows = {}
    for name, side in sides.items():
        report, graded = reports[name], without_errors(side.results)
        # An episode that has not been run does not say which suite it is of.
        whole_run = side._replace(results=report.results)
        rows[name] = RunRow(
            cells={key: cell(name, key) for key in keys if key in groups[name]},
            tokens=mean_tokens(graded),
            cost=mean_cost(graded, side.manifest.settings.prices),
            caveats=[
                *gaps(whole_run, report.not_run),
                *help_given(whole_run),
                *mismatches(side, sides[baseline]),
            ],
        )
    ranges = seed_ranges(result.seed for side in sides.values() for result in side.results)
    return Section(scope.suite, Seeds(ranges, of_shifts=bool(scope.level)), scope.level, keys, rows)


def _groups(scope: _Scope, report: Report, results: Sequence[Result]) -> Iterator[tuple[str, _Group]]:
    if not results:
        return
    suite = next(each for each in report.suites if (each.name, each.seeds.kind) == scope[:2])
    if scope.level is None:
        for number, level in suite.levels.items():
            own = [result for result in results if result.level == number]
            yield f"L{number}", _Group((0, number), own, level.total)
        return
    level = suite.levels[scope.level]
    for difficulty, own in by_difficulty(results).items():
        yield str(difficulty), _Group((0, difficulty), own, level.difficulties[difficulty][0])
    for name, own in by_length(results).items():
        score, _, endurance = level.long_shifts[name]
        yield name, _Group((1, endurance.length), own, score, endurance.horizon)
    yield ALL, _Group((2, 0), results, level.total)


def _row_as_json(row: RunRow) -> dict[str, Any]:
    fields = asdict(row)
    groups = {key: cell.pop("score") | cell for key, cell in fields.pop("cells").items()}
    return {"groups": groups, **fields, "caveats": [each.text for each in row.caveats]}
