"""What each action did to the verdict: the checks that changed, and any harm."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workarena_pp.common.screens import Screen
from workarena_pp.episodes.episode import Episode
from workarena_pp.runs.entries import entry_of
from workarena_pp.steps.grading import Verdict
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.records import Update
from workarena_pp.steps.step import EXISTENCE, IDENTITY, Check, Difference, Step
from workarena_pp.steps.values import Constrained
from workarena_pp.traces.format import CheckChange, TraceStep

MOST_NAMED = 3


@dataclass(frozen=True)
class Effect:
    harm: str = ""
    changed_checks: tuple[CheckChange, ...] = ()
    entered_at: int | None = None


class HarmWatch:
    """Follows one episode from its reset."""

    def __init__(self, episode: Episode, screen: Screen | None = None) -> None:
        self._episode, self._screen = episode, screen
        self._verdict = episode.grade()
        self._cells, self._batch = self._changed_cells(), episode.present
        self._saved_at = 0
        """The number of the last step that changed a record."""

    def after_step(self, earlier: Sequence[TraceStep] = ()) -> Effect:
        """Says what the step that was just taken did. `earlier` are the steps before it."""
        was, now = self._verdict, self._episode.grade()
        if now is was:
            return Effect()
        cells = self._changed_cells()
        written = {each for each, value in cells.items() if self._cells.get(each) != value}
        new = _new_faults(was, now, written)
        passing = set(_passing_values(self._episode.present.steps)) if new else set()
        new = {each: text for each, text in new.items() if (each, cells.get(each)) not in passing}
        skin = self._episode.portal.skin
        entries = (
            entry_of(each, cells[each], earlier, since=self._saved_at, skin=skin, screen=self._screen)
            for each in new
            if each in cells
        )
        entered_at = min(filter(None, entries), default=None)
        if self._episode.ended and not now.success:
            harm = f"Ended the episode in failure. {_listed(_problems(now))}"
        else:
            # The checks that held leave the verdict with their batch, and are not lost.
            undone = _undone(was, now) if self._episode.present is self._batch else []
            harm = _listed(list(new.values()) or _breaches(was, now) or undone)
        self._saved_at = len(earlier) + 1 if cells != self._cells else self._saved_at
        self._verdict, self._cells, self._batch = now, cells, self._episode.present
        return Effect(harm, _changed_checks(was, now), entered_at)

    def _changed_cells(self) -> dict[Difference, str]:
        portal = self._episode.portal
        with portal.lock:
            cells = {IDENTITY: portal.user_name}
            for change in portal.store.changes():
                where = change.record.table_and_id
                cells[(*where, EXISTENCE)] = "present" if change.after else "deleted"
                cells |= {(*where, name): change.record.show(name) for name in change.fields}
        return cells


def _faults(verdict: Verdict) -> dict[Difference, str]:
    """The side effects and wrong values, less those that a right route passes through."""
    wrong = {each: _failed(check) for check in verdict.checks if not check.passed for each in check.wrong}
    underway = {each for check in verdict.checks for each in check.underway}
    return {each: text for each, text in {**verdict.unwanted, **wrong}.items() if each not in underway}


def _passing_values(steps: Sequence[Step]) -> Iterator[tuple[Difference, str]]:
    """Yields each value that a ticket's steps put in a field which a later one of them sets again."""
    ticket_steps = (step for job in steps if isinstance(job, Job) for step in job.tickets)
    for step in (each for each in ticket_steps if isinstance(each, Update)):
        for field, wanted in step.entries():
            if type(wanted) is Constrained:
                yield (*step.record.table_and_id, field.name), field.show(field.parse(wanted.reference))


def _records(faults: dict[Difference, str]) -> set[tuple[str, int]]:
    return {(table, id) for table, id, _ in faults}


def _new_faults(was: Verdict, now: Verdict, written: set[Difference]) -> dict[Difference, str]:
    """Finds the faults that this step made. An earlier wrong attempt that a right record turns into a stray is none."""
    old, faults = _faults(was), _faults(now)
    has_spread = len(_records(faults)) > len(_records(old))
    return {
        each: text
        for each, text in faults.items()
        if written & {each, (*each[:2], EXISTENCE)} or (has_spread and each not in old)
    }


def _breaches(was: Verdict, now: Verdict) -> list[str]:
    """What has just been done against a rule and leaves no cell changed, such as a needless question."""
    old = {_failed(check) for check in was.checks if not check.passed}
    broken = (_failed(check) for check in now.checks if not check.passed and check.failure == "side_effect")
    return [each for each in broken if each not in old]


def _undone(was: Verdict, now: Verdict) -> list[str]:
    """Names the checks that ceased to hold, unless the step mended something in return."""
    held, holds = (Counter(check.name for check in each.checks if check.passed) for each in (was, now))
    is_repair = holds - held or len(_faults(now)) < len(_faults(was))
    # Progress stays at 0 while a side effect stands, and would hide the loss.
    has_dropped = now.progress < was.progress or now.partial_credit < was.partial_credit
    return [f"No longer holds: {name}" for name in held - holds] if has_dropped and not is_repair else []


def _problems(verdict: Verdict) -> list[str]:
    return [_failed(check) for check in verdict.checks if not check.passed] or list(verdict.side_effects)


def _failed(check: Check) -> str:
    return f"{check.name.removesuffix('.')}: {check.detail}".removesuffix(": ")


def _listed(texts: Sequence[str]) -> str:
    sentences = [each.removesuffix(".") + "." for each in dict.fromkeys(texts)]
    more = len(sentences) - MOST_NAMED
    return " ".join(sentences[:MOST_NAMED]) + f" And {more} more." * (more > 0)


def _changed_checks(was: Verdict, now: Verdict) -> tuple[CheckChange, ...]:
    held = {(check.name, nth) for check, nth in _numbered(was) if check.passed}
    return tuple(
        CheckChange(name=check.name, nth=nth, passed=check.passed)
        for check, nth in _numbered(now)
        if check.passed != ((check.name, nth) in held)
    )


def _numbered(verdict: Verdict) -> Iterator[tuple[Check, int]]:
    seen: Counter[str] = Counter()
    for check in verdict.checks:
        yield check, seen[check.name]
        seen[check.name] += 1
