"""A report as tables of text, shared by the terminal, Markdown and HTML."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from workarena_pp.report.pairs import Paired
from workarena_pp.report.reasons import REASONS
from workarena_pp.report.scores import Score
from workarena_pp.report.shifts import Misses, Shifts
from workarena_pp.report.statistics import Interval
from workarena_pp.report.summary import BREAKDOWNS, Report, SuiteScores, agent_name

NOTHING = "–"
Groups = Sequence[tuple[str, Score]]


@dataclass(frozen=True)
class ReportTable:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    """The first cell names the row. The others are figures."""
    note: str = ""


def percent(share: float | None) -> str:
    return NOTHING if share is None else f"{share:.1%}"


def _interval(ci95: Interval | None) -> str:
    return f"{ci95[0] * 100:.1f}–{ci95[1] * 100:.1f}" if ci95 else NOTHING


_COLUMNS: dict[str, Callable[[Score], str]] = {
    "Episodes": lambda score: f"{score.episodes:,}",
    "Success": lambda score: percent(score.success_rate) + "*" * score.incomplete,
    "95% CI": lambda score: _interval(score.ci95),
    "Errors": lambda score: f"{score.errors:,}",
    "Side effects": lambda score: percent(score.side_effect_rate),
    "Progress": lambda score: percent(score.progress),
    "Partial credit": lambda score: percent(score.partial_credit),
    "Steps": lambda score: NOTHING if score.steps is None else f"{score.steps:.1f}",
    "Seconds": lambda score: f"{score.seconds:,.0f}" if score.seconds and score.steps is None else NOTHING,
    "× oracle": lambda score: f"{score.against_oracle.ratio:.2f}" if score.against_oracle else NOTHING,
    "Tokens in": lambda score: f"{score.tokens.input:,.0f}" if score.tokens else NOTHING,
    "Tokens out": lambda score: f"{score.tokens.output:,.0f}" if score.tokens else NOTHING,
}


def tables(
    report: Report, suite: SuiteScores, breakdowns: Sequence[str] = tuple(BREAKDOWNS)
) -> Iterator[ReportTable]:
    yield level_table(suite)
    yield from shift_tables(suite)
    if any(level.mechanisms for level in suite.levels.values()):
        yield _mechanisms(suite)
    levels = _levels(suite)
    if any(score.pass_k for _, score in levels):
        yield _pass_k(levels)
    if any(any(score.failures.values()) for _, score in levels):
        yield _failures(levels)
    if suite.l2_to_l3:
        yield _paired("From L2 to L3", "L2", "L3", [("L2 to L3", suite.l2_to_l3)])
    if report.against and suite.comparison:
        rows = [(f"L{number}", paired) for number, paired in suite.comparison.items()]
        that, this = (each.manifest.settings.interface.capitalize() for each in (report.against, report.run))
        title = f"Against {agent_name(report.against)} in {report.against.path}"
        yield _paired(title, *((that, this) if that != this else ("That run", "This run")), rows)
    if changes := suite.from_default_skin:
        rows = [
            (f"L{number} {skin}", paired) for number in changes for skin, paired in changes[number].items()
        ]
        yield _paired("From the default skin", "Default", "This skin", rows)
    for plural in breakdowns:
        if plural == "skins" and all(
            level.breakdowns[plural].keys() == {"default"} for level in suite.levels.values()
        ):
            continue
        yield _scores(f"By {BREAKDOWNS[plural]}", BREAKDOWNS[plural].capitalize(), groups(suite, plural))


def level_table(suite: SuiteScores) -> ReportTable:
    return _scores("By level", "Level", _levels(suite))


def shift_tables(suite: SuiteScores) -> Iterator[ReportTable]:
    for kind, plural in (("difficulty", "difficulties"), ("split", "splits")):
        if found := [
            (f"L{number} {name}", score, shifts)
            for number, level in suite.levels.items()
            for name, (score, shifts) in getattr(level, plural).items()
        ]:
            yield _shifts(kind, found)


def _shifts(kind: str, found: Sequence[tuple[str, Score, Shifts]]) -> ReportTable:
    stopped = any(shifts.stopped for _, _, shifts in found)
    rows = [
        [
            name,
            f"{score.episodes - score.errors:,}",
            *(_COLUMNS[column](score) for column in ("Success", "95% CI")),
            *_miss_cells(shifts.tickets.all_shifts)[2:],
            f"{shifts.wrong_outcome:,}",
            f"{shifts.out_of_steps:,}",
            *[f"{shifts.stopped:,}"] * stopped,
            _COLUMNS["Steps"](score),
            f"{shifts.max_steps:,}",
        ]
        for name, score, shifts in found
    ]
    header = [
        kind.capitalize(),
        "Shifts",
        "Won",
        "95% CI",
        "Miss rate",
        "95% CI",
        "Wrong",
        "Out of steps",
    ]
    note = "The miss rate is per ticket, reached or not. Wrong: shifts that the agent ended with a wrong outcome."
    note += " Stopped: by the deadline, a refusal or the agent's own failure." * stopped
    note += " * Incomplete." * any(score.incomplete for _, score, _ in found)
    note += " The other tables take the splits together." * (kind == "split")
    return ReportTable(f"By {kind}", [*header, *["Stopped"] * stopped, "Steps", "Budget"], rows, note)


def difficulties(suite: SuiteScores) -> Groups:
    return [
        (f"L{number} difficulty {difficulty}", score)
        for number, level in suite.levels.items()
        for difficulty, (score, _) in level.difficulties.items()
    ]


def _mechanisms(suite: SuiteScores) -> ReportTable:
    rows = [
        [f"L{number} {name}", *_miss_cells(tickets.all_shifts), *_miss_cells(tickets.finished_shifts)]
        for number, level in suite.levels.items()
        for name, tickets in level.mechanisms.items()
    ]
    figures = ["Misses", "Rate", "95% CI"]
    note = (
        "A ticket counts under each of its mechanisms. The last four columns leave out shifts that ran out of steps "
        "or were stopped, whose tickets may never have been reached."
    )
    header = ["Mechanism", "Tickets", *figures, "In finished shifts", *figures]
    return ReportTable("By mechanism", header, rows, note)


def _miss_cells(each: Misses) -> list[str]:
    return [f"{each.tickets:,}", f"{each.misses:,}", percent(each.rate), _interval(each.ci95)]


def groups(suite: SuiteScores, plural: str) -> Groups:
    return [
        (f"L{number} {name}", score)
        for number, level in suite.levels.items()
        for name, score in level.breakdowns[plural].items()
    ]


def _levels(suite: SuiteScores) -> Groups:
    return [(f"L{number}", level.total) for number, level in suite.levels.items()]


def _scores(title: str, kind: str, scores: Groups) -> ReportTable:
    cells = {name: [cell(score) for _, score in scores] for name, cell in _COLUMNS.items()}
    filled = {name: column for name, column in cells.items() if set(column) != {NOTHING}}
    rows = list(zip([name for name, _ in scores], *filled.values(), strict=True))
    note = "* Incomplete." if any(score.incomplete for _, score in scores) else ""
    return ReportTable(title, [kind, *filled], rows, note)


def _pass_k(levels: Groups) -> ReportTable:
    most = max(len(score.pass_k) for _, score in levels)
    ks = [k for k in range(1, most + 1) if k <= 5 or k == most]
    rows = [[name, *(percent(score.pass_k.get(k)) for k in ks)] for name, score in levels]
    note = "pass^k is the chance that k tries at the same task and seed all succeed."
    return ReportTable("Reliability", ["Level", *(f"pass^{k}" for k in ks)], rows, note)


def _failures(levels: Groups) -> ReportTable:
    found = dict.fromkeys(key for _, score in levels for key, count in score.failures.items() if count)
    rows = [
        [REASONS.get(key, key), *(f"{score.failures.get(key, 0):,}" for _, score in levels)]
        for key in sorted(found, key=lambda key: -sum(score.failures.get(key, 0) for _, score in levels))
    ]
    return ReportTable("Why episodes failed", ["Reason", *(name for name, _ in levels)], rows)


def _paired(title: str, before: str, after: str, pairs: Sequence[tuple[str, Paired]]) -> ReportTable:
    rows = [
        [
            name,
            f"{each.pairs:,}",
            percent(each.before),
            percent(each.after),
            f"{each.difference * 100:+.1f}",
            f"{each.ci95[0] * 100:+.1f} to {each.ci95[1] * 100:+.1f}",
            f"{each.better:,}",
            f"{each.worse:,}",
            "<0.001" if each.p_value < 0.001 else f"{each.p_value:.3f}",
        ]
        for name, each in pairs
    ]
    note = "Paired by task and seed. The change is in points, and p is from an exact sign test."
    if unpaired := sum(each.unpaired for _, each in pairs):
        note += f" Left out for want of a graded partner: {unpaired:,}."
    return ReportTable(
        title, ["", "Pairs", before, after, "Change", "95% CI", "Better", "Worse", "p"], rows, note
    )
