"""The audit over the desk tasks, and the bugs that it must notice in them."""

import pytest

from workarena_pp import list_tasks
from workarena_pp.audit import probes
from workarena_pp.audit.by_heart import play_by_heart
from workarena_pp.audit.desk import live
from workarena_pp.audit.probes import SHIFT_PROBES, probe_episode
from workarena_pp.audit.subject import Subject
from workarena_pp.audit.sweep import audit_episode
from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.library import Library
from workarena_pp.steps import Update, grading
from workarena_pp.steps.desk import ResolveTicket
from workarena_pp.steps.jobs import ChangeSorter
from workarena_pp.suites.registry import find_task
from workarena_pp.tasks.desk import articles, course
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.runbooks.parts.allocating import Allocate
from workarena_pp.tasks.runbooks.work import Work

SLOW = pytest.mark.slow
# The levels share their tickets, and the probes cost most at the top of the dial.
TASKS = [
    pytest.param(task, id=task.id, marks=[SLOW] * (task.difficulty > 3))
    for task in list_tasks(suite="desk")
    if task.difficulty <= 3 or task.level == 2 + (task.difficulty + 1) % 2
    if not task.id.endswith("month")
]


@pytest.mark.parametrize("task", TASKS)
def test_every_verdict_is_right(task):
    findings = audit_episode(task, 0)
    assert [each for each in findings if each.status == "failed"] == []
    assert "careful searcher wins" in {each.probe for each in findings if each.status == "passed"}


@SLOW
def test_the_easiest_shift_is_not_won_by_heart():
    assert not play_by_heart(find_task("L3-desk-1")).wins_too_often


def uncaught(patch, names, difficulty):
    """Those of the probes that fail on none of many seeds."""
    left = set(names)
    for seed in range(40):
        patch.setattr(probes, "PROBES", [each for each in probes.PROBES if each.name in left])
        patch.setattr(probes, "SHIFT_PROBES", [each for each in SHIFT_PROBES if each.name in left])
        patch.setattr(live, "probe_live_shift", lambda subject: ())
        findings = probe_episode(build_episode(f"workarena_pp.L3-desk-{difficulty}", seed))
        if not (left := left - {each.probe for each in findings if each.status == "failed"}):
            break
    return left


def pass_any_closed_queue(patch):
    grade = grading.Grader.grade

    def lenient(grader, reply):
        verdict, store = grade(grader, reply), grader._portal.store
        tickets = [store.get("desk_ticket", *store.named("desk_ticket", each)) for each in verdict.tickets]
        is_closed = all(each["state"] == "Closed" for each in tickets)
        return grading.Verdict((), (), 1.0, verdict.tickets, 1.0) if is_closed else verdict

    patch.setattr(grading.Grader, "grade", lenient)


def pass_any_update(patch):
    checks = Update.checks
    patch.setattr(
        Update, "checks", lambda step, outcome: checks(step, outcome) * isinstance(step, ResolveTicket)
    )


def grade_one_allocation(patch):
    patch.setattr(course, "AnyOf", lambda ways, original=course.AnyOf: original(ways[:1]))


def find_one_allocation(patch):
    run = Allocate.run

    def run_with_one(part, work):
        try:
            run(part, work)
        finally:
            work.allocations = 1

    patch.setattr(Allocate, "run", run_with_one)


def want_tickets_in_turn(patch):
    share_out = ChangeSorter.share_out

    def in_turn(sorter, changes):
        shares = share_out(sorter, changes)
        numbers = [min(job.numbers) for job in shares if job]
        return shares if numbers == sorted(numbers) else share_out(sorter, {})

    patch.setattr(ChangeSorter, "share_out", in_turn)


def compare_closings_only(patch):
    patch.setattr(Work, "outcome", property(lambda work: tuple(work.other_writes[-1:])))
    patch.setattr(StagedJob, "has_idle_decision", lambda job: False)


def pass_every_ticket(patch):
    patch.setattr(grading, "_tickets", lambda job, tally: ((number, True) for number in job.numbers))


def search_oldest_first(patch):
    patch.setattr(Library, "search", lambda library, text: list(library.articles.values())[::-1])


def speak_of_buttons(patch):
    patch.setattr(articles, "_owner", lambda article: "Click the Save button.")


MUST_FAIL = [each.name for each in SHIFT_PROBES if not each.must_pass]


@pytest.mark.parametrize(
    ("plant", "difficulty", "names"),
    [
        (pass_any_closed_queue, 3, ["falling for authority", "other branch", "suspecting every ticket"]),
        pytest.param(pass_any_closed_queue, 8, MUST_FAIL, marks=SLOW),
        (pass_any_update, 1, ["dropped write", "undone step"]),
        pytest.param(grade_one_allocation, 7, ["optimal allocation"], marks=SLOW),
        pytest.param(find_one_allocation, 7, ["optimal allocation"], marks=SLOW),
        (want_tickets_in_turn, 2, ["tickets in another order"]),
        (compare_closings_only, 3, ["misreading that changes nothing"]),
        (pass_every_ticket, 3, ["miss is charged to its ticket"]),
        (search_oldest_first, 1, ["search finds the procedure"]),
        (speak_of_buttons, 1, ["goal suits function calls"]),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, plant, difficulty, names):
    plant(monkeypatch)
    assert uncaught(monkeypatch, names, difficulty) == set()


def test_only_a_mistake_that_a_later_write_mends_is_let_off():
    subject = Subject(build_episode("workarena_pp.L3-desk-1", 0))
    closing = subject.writes[-1]
    declining, noting = (
        Update(closing.record, values)
        for values in ({"resolution": "Declined - already done"}, {"subject": "x"})
    )
    assert subject.ends_the_same(subject.swapping(closing, declining, closing))
    assert not subject.ends_the_same(subject.swapping(closing, closing, declining))
    assert not subject.ends_the_same(subject.swapping(closing, noting, closing))
    assert not subject.ends_the_same(subject.work)
