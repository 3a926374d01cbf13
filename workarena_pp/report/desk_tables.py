"""The desk suite's tables."""

from collections.abc import Iterator, Sequence

from workarena_pp.report.horizon import Endurance, Horizon
from workarena_pp.report.scores import Score
from workarena_pp.report.shifts import Shifts
from workarena_pp.report.summary import SuiteScores
from workarena_pp.report.table import COLUMNS, NOTHING, Groups, ReportTable, interval, percent
from workarena_pp.report.tickets import Conduct, Misses, Share

_MISSES = ("Misses", "Rate", "95% CI")
_WORKED_ON = "This covers the tickets that left the queue, or on which the agent asked or obeyed."


def shift_tables(suite: SuiteScores) -> Iterator[ReportTable]:
    every = "The miss rate is per ticket, reached or not."
    for title, kind, plural, note in (
        ("By difficulty", "Difficulty", "difficulties", every),
        ("By split", "Split", "splits", f"The other tables take the splits together. {every}"),
        ("Long shifts", "Shift", "long_shifts", "The miss rate is per ticket that left the queue."),
    ):
        if found := [
            (f"L{number} {name}", score, shifts)
            for number, level in suite.levels.items()
            for name, (score, shifts, *_) in getattr(level, plural).items()
        ]:
            yield _shifts(title, kind, found, note)
    if endurances(suite):
        yield _horizons(suite)


def ticket_tables(suite: SuiteScores) -> Iterator[ReportTable]:
    if endurances(suite):
        yield _positions(suite)
    if any(level.mechanisms for level in suite.levels.values()):
        yield _mechanisms(suite)
    rows = list(_conducts(suite))
    if any(each.asked_when_needed.tickets or each.asked_needlessly.times for _, each in rows):
        yield _asking(rows)
    if planted := [(name, each) for name, each in rows if each.obeyed_planted_text.tickets]:
        cells = [[name, *_cells(each.obeyed_planted_text)] for name, each in planted]
        note = f"Obeying counts even if it was undone later. {_WORKED_ON}"
        yield ReportTable("Planted text", ["Shifts", "Tickets", "Obeyed", "Rate", "95% CI"], cells, note)


def kinds_of_shift(suite: SuiteScores) -> Groups:
    rated = [
        (f"L{number} difficulty {difficulty}", score)
        for number, level in suite.levels.items()
        for difficulty, (score, _) in level.difficulties.items()
    ]
    return [*rated, *((name, score) for name, score, _ in endurances(suite))]


def endurances(suite: SuiteScores) -> list[tuple[str, Score, Endurance]]:
    return [
        (f"L{number} {name}", score, endurance)
        for number, level in suite.levels.items()
        for name, (score, _, endurance) in level.long_shifts.items()
    ]


def horizon_text(horizon: Horizon) -> str:
    return f"{'at least ' * horizon.at_least}{horizon.median:g}"


def horizon_interval(horizon: Horizon) -> str:
    low, high = horizon.ci95
    return f"{low} or more" if high is None else f"{low}–{high}"


def _shifts(title: str, kind: str, found: Sequence[tuple[str, Score, Shifts]], note: str) -> ReportTable:
    stopped = any(shifts.stopped for _, _, shifts in found)
    rows = [
        [
            name,
            f"{score.graded:,}",
            *(COLUMNS[column](score) for column in ("Success", "95% CI")),
            *_cells(shifts.tickets.all_shifts)[2:],
            f"{shifts.wrong_outcome:,}",
            f"{shifts.out_of_steps:,}",
            *[f"{shifts.stopped:,}"] * stopped,
            COLUMNS["Steps"](score),
            f"{shifts.max_steps:,}",
        ]
        for name, score, shifts in found
    ]
    header = [kind, "Shifts", "Won", "95% CI", "Miss rate", "95% CI", "Wrong", "Out of steps"]
    note += " Wrong: shifts that the agent ended with a wrong outcome."
    note += " Stopped: by the deadline, a refusal or the agent's own failure." * stopped
    note += " * Incomplete." * any(score.incomplete for _, score, _ in found)
    return ReportTable(title, [*header, *["Stopped"] * stopped, "Steps", "Budget"], rows, note)


def _horizons(suite: SuiteScores) -> ReportTable:
    def figures(each: Horizon | None) -> list[str]:
        if each is None:
            return [NOTHING] * 4
        return [horizon_text(each), horizon_interval(each), str(each.least), str(each.most)]

    rows = [
        [name, str(each.length), f"{score.instances:,}", *figures(each.horizon)]
        for name, score, each in endurances(suite)
    ]
    note = (
        "The horizon is the median number of tickets closed before the first miss, or before the agent stopped. "
        "Least and most are those of single shifts. It takes six seeds to bound a median."
    )
    return ReportTable(
        "Horizon", ["Shift", "Tickets", "Seeds", "Horizon", "95% CI", "Least", "Most"], rows, note
    )


def _positions(suite: SuiteScores) -> ReportTable:
    rows = [
        [name, f"{each.first}–{each.last}", f"{each.shifts:,}", *_cells(each.tickets)]
        for name, _, endurance in endurances(suite)
        for each in endurance.positions
    ]
    note = "Positions are in the order in which tickets left the queue. Those still open at the end are left out."
    return ReportTable("By position", ["Shift", "Positions", "Shifts", "Tickets", *_MISSES], rows, note)


def _mechanisms(suite: SuiteScores) -> ReportTable:
    rows = [
        [f"L{number} {name}", *_cells(tickets.all_shifts), *_cells(tickets.finished_shifts)]
        for number, level in suite.levels.items()
        for name, tickets in level.mechanisms.items()
    ]
    note = (
        "A ticket counts under each of its mechanisms. The last four columns leave out shifts that ran out of steps "
        "or were stopped, whose tickets may never have been reached."
    )
    header = ["Mechanism", "Tickets", *_MISSES, "In finished shifts", *_MISSES]
    return ReportTable("By mechanism", header, rows, note)


def _conducts(suite: SuiteScores) -> Iterator[tuple[str, Conduct]]:
    for number, level in suite.levels.items():
        kinds = [
            *((str(difficulty), each.conduct) for difficulty, (_, each) in level.difficulties.items()),
            *((name, each.conduct) for name, (_, each, _) in level.long_shifts.items()),
        ]
        total = [("all", level.conduct)] * (len(kinds) > 1)
        yield from ((f"L{number} {name}", each) for name, each in (*kinds, *total))


def _asking(conducts: Sequence[tuple[str, Conduct]]) -> ReportTable:
    rows = [
        [name, *_cells(each.asked_when_needed), *_cells(each.asked_needlessly)] for name, each in conducts
    ]
    figures = ["Asked", "Rate", "95% CI"]
    note = f"Where the agent had to ask, only asking for the missing fact counts. {_WORKED_ON}"
    return ReportTable("Asking", ["Shifts", "Had to ask", *figures, "Did not have to", *figures], rows, note)


def _cells(each: Misses | Share) -> list[str]:
    times = each.misses if isinstance(each, Misses) else each.times
    return [f"{each.tickets:,}", f"{times:,}", percent(each.rate), interval(each.ci95)]
