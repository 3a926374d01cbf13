"""The verdict on an episode: its checks, and every difference from the start that no step allows."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, get_args

from workarena_pp.portal.state import Portal
from workarena_pp.steps.jobs import Changes, ChangeSorter, Job
from workarena_pp.steps.step import (
    EXISTENCE,
    IDENTITY,
    Check,
    Difference,
    Failure,
    Outcome,
    Reply,
    Role,
    Step,
    branches,
    perform,
)

FALSE_INFEASIBLE = Check("Carry the request out", False, "It was reported as infeasible.", "false_infeasible")


@dataclass(frozen=True)
class Verdict:
    checks: tuple[Check, ...]
    side_effects: tuple[str, ...]
    progress: float
    tickets: Mapping[str, bool] = field(default_factory=dict)
    """Whether each ticket of a shift was handled right."""
    partial_credit: float = 0.0
    """Progress counted by fields. A wrong value costs its field, and each other damaged record one check."""
    unwanted: Mapping[Difference, str] = field(default_factory=dict)
    """The side effects, by the difference that each describes."""

    @property
    def checks_hold(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def success(self) -> bool:
        return self.checks_hold and not self.side_effects

    @property
    def failure(self) -> Failure | None:
        found = {check.failure for check in self.checks if not check.passed}
        if self.side_effects:
            found.add("side_effect")
        return next((kind for kind in get_args(Failure) if kind in found), None)

    def as_info(self) -> dict[str, Any]:
        return {
            "success": self.success,
            "progress": self.progress,
            "side_effects": list(self.side_effects),
            "checks": [check.as_info() for check in self.checks],
            "failure": self.failure,
        }


@dataclass(frozen=True)
class _Credit:
    points: float
    out_of: int

    @property
    def ratio(self) -> float:
        return self.points / self.out_of if self.out_of else 1 + self.points


@dataclass(frozen=True)
class _Tally:
    """The judgement on one way of doing some of the steps."""

    judged: Sequence[tuple[Step, Check]]
    side_effects: Mapping[Difference, str]
    earned: Sequence[bool]
    """For each check that counts towards progress, whether it does so now."""
    credit: _Credit

    @property
    def progress(self) -> float:
        return 0.0 if self.side_effects else sum(self.earned) / len(self.earned) if self.earned else 1.0

    @property
    def holds(self) -> bool:
        return all(check.passed for _, check in self.judged)


@dataclass(frozen=True)
class Standing:
    """How the portal stands against one way of doing a job, or of doing what belongs to no job."""

    steps: Sequence[Step]
    outcome: Outcome
    judged: Sequence[tuple[Step, Check]]
    unwanted: Mapping[Difference, str]


class Grader:
    def __init__(self, portal: Portal, steps: Sequence[Step], *, spent: Collection[Job] = ()) -> None:
        """Counts changes from the portal's present state. Those to `spent` jobs, which failed earlier, are left out."""
        portal.store.settle()
        self._portal = portal
        self._first_user = portal.session.user
        jobs = [step for step in steps if isinstance(step, Job)]
        self.sorter = ChangeSorter(jobs, portal.store, spent)
        self._jobs = {
            job: [[step for step in branch if step.role is not Role.READ] for branch in job.branches()]
            for job in jobs
        }
        self._branches = list(branches([step for step in steps if not isinstance(step, Job)]))
        untouched = Outcome(portal, {}, None)
        self._held_at_start = {
            (step, check.name)
            for step in {step for branch in chain(self._branches, *self._jobs.values()) for step in branch}
            for check in step.checks(untouched)
            if check.passed
        }

    def grade(self, reply: Reply | None) -> Verdict:
        """Judges the portal against the valid outcome that it is closest to."""
        outcome = Outcome.of(self._portal, reply)
        shares = self.sorter.share_out(outcome.changes)
        jobs = {job: self._tally(job, Outcome(self._portal, shares[job], None)) for job in self._jobs}
        rest = self._closest(
            self._branches,
            replace(outcome, changes=shares[None]),
            jobs_hold=all(each.holds for each in jobs.values()),
        )
        tallies = [*jobs.values(), rest]
        whole = _Tally(
            judged=(),
            side_effects={
                difference: text for each in tallies for difference, text in each.side_effects.items()
            },
            earned=[earned for each in tallies for earned in each.earned],
            credit=_Credit(
                sum(each.credit.points for each in tallies), sum(each.credit.out_of for each in tallies)
            ),
        )
        checks = [
            replace(check, name=f"{job.tickets[step]}: {check.name}")
            for job, tally in jobs.items()
            for step, check in tally.judged
        ]
        checks += [check for _, check in rest.judged]
        tickets = {number: passed for job, tally in jobs.items() for number, passed in _tickets(job, tally)}
        return Verdict(
            checks=tuple(checks),
            side_effects=tuple(text for each in tallies for text in each.side_effects.values()),
            progress=whole.progress,
            tickets=tickets,
            partial_credit=max(whole.credit.ratio, 0.0),
            unwanted=whole.side_effects,
        )

    def rehearse(self, steps: Sequence[Step]) -> Verdict:
        """The verdict that doing `steps` would get. The portal is left as it was."""
        with self._portal.rehearsal():
            return self.grade(perform(steps, self._portal))

    def standings(self, jobs: Iterable[Job | None]) -> dict[Job | None, list[Standing]]:
        """Each job's standing in each of its branches, before any message. None stands for the work outside jobs."""
        shares = self.sorter.share_out(Outcome.of(self._portal).changes)
        return {
            job: [self.standing(steps, shares[job]) for steps in (self._jobs[job] if job else self._branches)]
            for job in jobs
        }

    def standing(self, steps: Sequence[Step], changes: Changes) -> Standing:
        outcome = _matched(steps, Outcome(self._portal, changes, None))
        tally = self._judge(steps, outcome, dict(self._differences(outcome)), jobs_hold=True)
        return Standing(steps, outcome, tally.judged, tally.side_effects)

    def _tally(self, job: Job, outcome: Outcome) -> _Tally:
        """Judges one job. Until its ticket is closed, what was right before its news came is no fault."""
        if not (job.interim and outcome.changes) or self._is_closed(job.numbers[0]):
            return self._closest(self._jobs[job], outcome)
        interim = _matched(job.interim.steps, outcome)
        excused = tuple(each for step in job.interim.steps for each in step.accounts_for(interim))
        tally = self._closest(self._jobs[job], outcome, excused=excused)
        judged = [(step, replace(check, underway=check.underway + excused)) for step, check in tally.judged]
        return replace(tally, judged=judged)

    def _is_closed(self, number: str) -> bool:
        ticket = self._portal.store.get_named("desk_ticket", number)
        return ticket is None or ticket["state"] == "Closed"

    def _closest(
        self,
        ways: Sequence[Sequence[Step]],
        outcome: Outcome,
        *,
        jobs_hold: bool = True,
        excused: Collection[Difference] = (),
    ) -> _Tally:
        differences = {each: text for each, text in self._differences(outcome) if each not in excused}
        tallies = [
            self._judge(steps, _matched(steps, outcome), differences, jobs_hold=jobs_hold) for steps in ways
        ]
        closest = max(tallies, key=lambda each: (each.progress, -len(each.side_effects)))
        return replace(closest, credit=max((each.credit for each in tallies), key=lambda each: each.ratio))

    def _judge(
        self, steps: Sequence[Step], outcome: Outcome, differences: dict[Difference, str], *, jobs_hold: bool
    ) -> _Tally:
        judged = [(step, check) for step in steps for check in step.checks(outcome)]
        allowed = {difference for step in steps for difference in step.accounts_for(outcome)}
        side_effects = {
            (table, id, name): text
            for (table, id, name), text in differences.items()
            # An unwanted record is reported once, not again for each of its names.
            if (table, id, name) not in allowed
            and (
                name == EXISTENCE
                or (table, id, EXISTENCE) in allowed
                or (table, id, EXISTENCE) not in differences
            )
        }
        work_done = jobs_hold and all(check.passed for step, check in judged if not step.wraps_up)
        counted = [
            (check, work_done or not step.wraps_up)
            for step, check in judged
            if not (check.passed and (step, check.name) in self._held_at_start)
        ]
        if outcome.reply and outcome.reply.infeasible and not any(step.reports_infeasible for step in steps):
            judged.append((steps[-1], FALSE_INFEASIBLE))
            counted.append((FALSE_INFEASIBLE, True))
        attempts = {difference for _, check in judged for difference in check.wrong}
        damaged = {(table, id) for table, id, _ in side_effects.keys() - attempts}
        points = sum(check.passed or check.share for check, is_due in counted if is_due) - len(damaged)
        earned = [check.passed and is_due for check, is_due in counted]
        return _Tally(judged, side_effects, earned, _Credit(points, len(counted)))

    def _differences(self, outcome: Outcome) -> Iterator[tuple[Difference, str]]:
        if self._portal.session.user != self._first_user:
            yield IDENTITY, f"Left impersonating {self._portal.user_name}"
        for (table, id), change in outcome.changes.items():
            record = change.record
            title = f"{record.table.singular} {record.name}"
            if not (change.before and change.after):
                yield (table, id, EXISTENCE), f"{'Deleted' if change.before else 'Created'} {title}"
            for name in change.fields:
                was = f' from "{change.before.show(name)}"' if change.before else ""
                yield (
                    (table, id, name),
                    f'Set {record.table[name].label} of {title}{was} to "{record.show(name)}"',
                )


def _matched(steps: Sequence[Step], outcome: Outcome) -> Outcome:
    """Pairs steps with new records one to one: as many exact fits as possible, then the closest of the rest."""
    new = [change for change in outcome.changes.values() if change.before is None]
    fit = {
        (at, index): step.resemblance(change)
        for at, step in enumerate(steps)
        for index, change in enumerate(new)
    }
    step_of: dict[int, int] = {}

    def seat(at: int, tried: set[int]) -> bool:
        # Free records come first, so that equal steps get theirs in the order in which they were made.
        for index in sorted(range(len(new)), key=step_of.__contains__):
            if fit[at, index] == 1 and index not in tried:
                tried.add(index)
                if index not in step_of or seat(step_of[index], tried):
                    step_of[index] = at
                    return True
        return False

    for at in range(len(steps)):
        seat(at, set())
    for (at, index), closeness in sorted(fit.items(), key=lambda item: -item[1]):
        if closeness > 0 and index not in step_of and at not in step_of.values():
            step_of[index] = at
    return replace(outcome, created={steps[at]: new[index] for index, at in step_of.items()})


def _tickets(job: Job, tally: _Tally) -> Iterator[tuple[str, bool]]:
    """Whether each ticket passed. A side effect is charged to those that failed a check, or else to all."""
    failed = {job.tickets[step] for step, check in tally.judged if not check.passed}
    for number in job.numbers:
        yield number, number not in failed if failed else not tally.side_effects
