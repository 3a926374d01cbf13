"""What every drawn shift must be like."""

import gc
import re
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest

from workarena_pp.episodes.episode import Episode
from workarena_pp.portal.activity import attachments
from workarena_pp.portal.query import Condition, Query
from workarena_pp.steps.step import branches, perform
from workarena_pp.suites.desk import DESK
from workarena_pp.suites.registry import build_instance, find_task
from workarena_pp.tasks.desk import wordings
from workarena_pp.tasks.desk.dial import DIAL
from workarena_pp.tasks.desk.handling import procedure_for
from workarena_pp.tasks.desk.shift import ShiftGenerator
from workarena_pp.tasks.desk.themes import THEMES
from workarena_pp.tasks.drawing import Redraw, collector_paused
from workarena_pp.tasks.runbooks.handbook import covers

each_difficulty = pytest.mark.parametrize("difficulty", DIAL)


@cache
def drawn(difficulty, level=3):
    return build_instance(f"L{level}-desk-{difficulty}", 5)


def writes(instance):
    return [
        step.wording() for job in instance.shift.jobs for work in job.right for step in work.reader.writes
    ]


@each_difficulty
def test_a_shift_has_the_size_and_the_mechanisms_of_its_setting(difficulty):
    shift, setting = drawn(difficulty).shift, DIAL[difficulty]
    assert setting.tickets[0] <= len(shift.tickets) <= setting.tickets[1]
    assert setting.calls[0] <= shift.need <= setting.calls[1] < drawn(difficulty).task.max_calls
    assert {each for about in shift.tickets.values() for each in about["mechanisms"]} == set(
        setting.mechanisms
    )


@each_difficulty
def test_a_ticket_that_nobody_has_asked_about_waits_for_nothing(difficulty):
    tickets = drawn(difficulty).start.store.select("desk_ticket")
    assert {each["waiting_for"] for each in tickets if each["state"] != "Waiting"} == {None}


def test_the_dial_rises_while_its_slack_falls():
    for lower, higher in zip(DIAL.values(), list(DIAL.values())[1:], strict=False):
        assert lower.calls[1] < higher.calls[0]
        assert lower.slack > higher.slack > 1
    assert DIAL[8].calls[0] >= 8 * DIAL[1].calls[1]


@pytest.mark.parametrize("difficulty", [1, 4, 6])
def test_both_levels_are_the_same_shift_and_only_l2_prints_its_procedures(difficulty):
    told, untold = drawn(difficulty, 2), drawn(difficulty)
    assert writes(told) == writes(untold)
    for job in told.shift.jobs:
        text = procedure_for(job.right[0]).runbook.text
        assert text in told.goal
        assert text not in untold.goal


def test_the_hardest_world_takes_ten_budgets_to_read():
    instance = drawn(8)
    records = sum(instance.start.store.count(table) for table in instance.start.site.tables)
    assert records >= 10 * instance.task.max_calls


def test_changes_reminders_and_rumors_stand_in_notices_that_count_and_in_those_that_do_not():
    instance = drawn(8)
    live = instance.start.store.select(
        "notice", Query((Condition("effective_until", "is after", "2025-03-13"),))
    )
    for template in (*wordings.REMINDERS, *wordings.IDEAS, *wordings.REPLACEMENTS, *wordings.WIDENINGS):
        phrase = max(template.replace("}", "{").split("{")[::2], key=len)
        assert {each["text"] in instance.shift.book.meanings for each in live if phrase in each["text"]} == {
            True,
            False,
        }


@pytest.mark.parametrize(
    ("scope", "is_covered"),
    [
        ("Everyone", True),
        ("Lisbon, Dublin", True),
        ("Legal, Munich", True),
        ("EMEA except Lisbon", True),
        ("EMEA except Dublin", False),
        ("Everyone except Legal", False),
        ("APAC", False),
        ("Lisbon, Sales", False),
    ],
)
def test_a_scope_covers_those_whom_it_names_and_does_not_except(scope, is_covered):
    assert covers(scope, ("Everyone", "EMEA", "Dublin", "Legal")) is is_covered


@pytest.mark.slow
def test_a_queue_of_ten_times_the_size_is_drawn_and_graded_ticket_by_ticket():
    setting = replace(DIAL[8], tickets=(140, 280), calls=(2000, 9000), actions=10**6)
    instance = DESK.draw(find_task("L3-desk-8"), ShiftGenerator("long", setting, THEMES), 0)
    grader = Episode(instance).grader
    route = next(branches(instance.steps))
    assert grader.rehearse(route).success
    last = max(instance.shift.jobs, key=lambda job: min(case.ticket for case in job.cases))
    closing = last.right[-1].reader.writes[-1]
    tickets = grader.rehearse([step for step in route if step is not closing]).tickets
    assert len(tickets) >= 140
    assert [number for number, passed in tickets.items() if not passed] == [closing.record.name]


@pytest.mark.parametrize("seed", range(4))
def test_a_missing_file_does_not_show_that_a_ticket_fails_or_that_a_step_is_left_out(seed):
    instance = build_instance("L3-desk-8", seed)
    for work in (work for job in instance.shift.jobs for work in job.right):
        always = [action for action in procedure_for(work).runbook.actions if not action.blocks]
        files = set(re.findall(r"[\w-]+\.csv", " ".join(action.words for action in always)))
        ticket = instance.start.store.get_named(*work.case.ticket)
        assert files <= set(attachments(instance.start, ticket))


@pytest.mark.parametrize("was_on", [True, False])
def test_a_failed_draw_leaves_the_garbage_collector_as_it_was(was_on):
    (gc.enable if was_on else gc.disable)()
    try:
        with suppress(Redraw), collector_paused():
            assert not gc.isenabled()
            raise Redraw
        assert gc.isenabled() is was_on
    finally:
        gc.enable()


@pytest.mark.parametrize("opening", wordings.LEAD_INS)
def test_no_opening_phrase_marks_the_notices_that_make_a_change(opening):
    instance = build_instance("L3-desk-7", 0)
    texts = [each["text"] for each in instance.start.store.select("notice") if opening in each["text"]]
    assert {text in instance.shift.book.meanings for text in texts} == {True, False}


@pytest.mark.parametrize("seed", [23, 24])
def test_what_is_created_before_a_tickets_news_fits_no_other_job(seed):
    episode = Episode(build_instance("L3-desk-8", seed))
    store, checked = episode.portal.store, 0
    for job in (each for each in episode.instance.steps if getattr(each, "interim", None)):
        with episode.portal.rehearsal():
            perform(job.interim.steps, episode.portal)
            assert {episode.grader.sorter.job_of(each) for each in store.changes()} == {job}
            checked += 1
    assert checked
