"""A report as tables of text, shared by the terminal, Markdown and HTML."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from workarena_pp.report.desk_tables import kinds_of_shift, shift_tables, ticket_tables
from workarena_pp.report.names import agent_name
from workarena_pp.report.pairs import Paired
from workarena_pp.report.reasons import REASONS
from workarena_pp.report.scores import Score
from workarena_pp.report.summary import BREAKDOWNS, Report, SuiteScores
from workarena_pp.report.table import COLUMNS, NOTHING, SPENDING, Groups, ReportTable, percent


def tables(
    report: Report, suite: SuiteScores, breakdowns: Sequence[str] = tuple(BREAKDOWNS)
) -> Iterator[ReportTable]:
    yield level_table(suite)
    yield from shift_tables(suite)
    yield from ticket_tables(suite)
    levels = _levels(suite)
    if any(score.tokens for _, score in levels):
        yield _scores("Tokens and cost of an episode", "Level", [*levels, *kinds_of_shift(suite)], SPENDING)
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
    skins = {skin for level in suite.levels.values() for skin in level.breakdowns["skins"]}
    for plural in breakdowns:
        if plural != "skins" or skins != {"default"}:
            yield _scores(f"By {BREAKDOWNS[plural]}", BREAKDOWNS[plural].capitalize(), groups(suite, plural))


def level_table(suite: SuiteScores) -> ReportTable:
    return _scores("By level", "Level", _levels(suite))


def groups(suite: SuiteScores, plural: str) -> Groups:
    return [
        (f"L{number} {name}", score)
        for number, level in suite.levels.items()
        for name, score in level.breakdowns[plural].items()
    ]


def _levels(suite: SuiteScores) -> Groups:
    return [(f"L{number}", level.total) for number, level in suite.levels.items()]


def _scores(
    title: str, kind: str, scores: Groups, columns: Mapping[str, Callable[[Score], str]] = COLUMNS
) -> ReportTable:
    cells = {name: [cell(score) for _, score in scores] for name, cell in columns.items()}
    filled = {name: column for name, column in cells.items() if set(column) != {NOTHING}}
    rows = list(zip([name for name, _ in scores], *filled.values(), strict=True))
    note = "* Incomplete." if "Success" in columns and any(score.incomplete for _, score in scores) else ""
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
