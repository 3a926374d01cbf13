"""Probes of what a shift tells its agent and its reports."""

from collections.abc import Iterator

from workarena_pp.audit.desk.approaches import is_right, shift_of
from workarena_pp.audit.findings import Finding, expect
from workarena_pp.audit.subject import Subject, as_far_as_possible
from workarena_pp.portal.views.knowledge import PAGE_SIZE
from workarena_pp.steps.desk import AddRecord
from workarena_pp.steps.step import Step
from workarena_pp.tasks.desk.handling import procedure_for
from workarena_pp.tasks.desk.jobs import StagedJob, writes_of
from workarena_pp.tasks.runbooks.work import MISREADINGS


def misses_are_charged_to_their_tickets(subject: Subject) -> Iterator[Finding]:
    """An agent that misreads one mechanism all shift long fails a ticket of just those jobs that it gets wrong."""
    name, jobs = "miss is charged to its ticket", shift_of(subject).jobs
    misreadings = {text: each for text, each in MISREADINGS.items() if any(job.misses(each) for job in jobs)}
    if not misreadings:
        yield Finding(name, "inapplicable", "the shift has no trap and no twin")
    for text, approach in misreadings.items():
        works = {job: job.attempts(approach) if job.misses(approach) else job.right for job in jobs}
        if any(
            _is_anonymous(job, step) for job in jobs if job.misses(approach) for step in writes_of(works[job])
        ):
            yield Finding(name, "inapplicable", "a new record does not show which ticket it is for")
            continue
        writes = as_far_as_possible(writes_of(work for each in works.values() for work in each))
        passed = subject.episode.grader.rehearse([*writes, *subject.ending]).tickets
        misjudged = [
            job.cases[0].ticket.name
            for job in jobs
            if all(passed[case.ticket.name] for case in job.cases) != is_right(job, works[job])
        ]
        yield expect(name, not misjudged, f"{text}: the verdict is wrong on {', '.join(misjudged)}.")


def _is_anonymous(job: StagedJob, step: Step) -> bool:
    return isinstance(step, AddRecord) and not any(
        ref.name in str(value) for ref in job.cast for value in step.values.values() if isinstance(value, str)
    )


def procedures_are_found(subject: Subject) -> Iterator[Finding]:
    library = subject.episode.portal.library
    for procedure in dict.fromkeys(procedure_for(job.right[0]) for job in shift_of(subject).jobs):
        first_page = [each.number for each in library.search(procedure.title)[:PAGE_SIZE]]
        missing = f'The first page for "{procedure.title}" lacks {procedure.number}.'
        yield expect("search finds the procedure", procedure.number in first_page, missing)
