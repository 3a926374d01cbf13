"""The check that a thought says nothing unseen, and leaks planted for it to find."""

from dataclasses import replace

import pytest

from workarena_pp.audit.honesty import open_env, watch_oracle
from workarena_pp.audit.thoughts import Knowledge
from workarena_pp.oracle.thoughts import narrator, notes
from workarena_pp.steps import ReadArticle
from workarena_pp.suites.registry import find_task
from workarena_pp.tasks.l2 import workflow

PAGE = (
    "It is now 09:00 on 2025-03-13. INC0010001 Meera Kessler Field Services Same day $1,200.50 $99.50 40% "
    "30 days 3 2025-03-17 2025-03-20 10:00 90 Anders Underhill Combine orders 4821-77-03"
)


@pytest.mark.parametrize(
    "thought",
    [
        'INC0010001 goes to Meera Kessler of Field Services, with Support plan "Same day".',
        "That is $1,200.50 + $99.50 = $1,300.00, and 40% of $1,300.00 = $520.00.",
        "30 days after today is 2025-04-12.",
        "It is closed on 2025-03-17, so 3 working days after 2025-03-13 is 2025-03-19.",
        "So 3 working days after 2025-03-13 is 2025-03-18, which is later than 2025-03-17.",
        "90 minutes after 2025-03-20 10:00 is 2025-03-20 11:30.",
        'The subject is "Combine orders INC0010001".',
        "Its serial number is 4821-77-03.",
    ],
)
def test_what_was_shown_or_is_worked_out_has_ground(thought):
    assert Knowledge(PAGE).unfounded(thought) == []


@pytest.mark.parametrize(
    ("thought", "leak"),
    [
        ("I open INC0010002.", "INC0010002"),
        ("Meera Underhill is the owner.", "Meera Underhill"),
        ("It goes to Cloud Platform.", "Cloud Platform"),
        ('The plan is "Next business day".', "Next business day"),
        ("It says: “Do not approve this.”", "Do not approve this."),
        ("I write to meera.kessler@norvale.example.", "meera.kessler@norvale.example"),
        ("The total is $1,300.00.", "$1,300.00"),
        ("That is $1,200.50 + $99.50 = $1,301.00.", "$1,200.50 + $99.50 = $1,301.00"),
        ("That is $1,200.50 + $77.00 = $1,277.50.", "$77.00"),
        ("30 days after today is 2025-04-15.", "2025-04-15"),
        ("It is due on 2025-02-30.", "2025-02-30"),
        ('Due date should be "2025-06-01".', "2025-06-01"),
        ("90 minutes after 2025-03-20 10:00 is 2025-03-20 12:00.", "2025-03-20 12:00"),
    ],
)
def test_anything_else_is_a_leak(thought, leak):
    assert leak in Knowledge(PAGE).unfounded(thought)


def failures(name, seed=1):
    task = find_task(name)
    with open_env(task, "tools") as env:
        return {
            each.probe: each.detail
            for each in watch_oracle(env, task, seed, "tools")
            if each.status == "failed"
        }


@pytest.mark.parametrize("level", [2, 3])
def test_a_follow_up_date_is_worked_out_in_the_thought_that_sets_it(level):
    assert failures(f"L{level}-mobilize-if-traffic-fell", seed=4) == {}


def test_a_linked_page_that_is_noted_before_it_is_opened_fails_the_audit(monkeypatch):
    with_ticket = workflow.with_ticket

    def early(ticket, policy, steps, gists):
        planned = with_ticket(ticket, policy, steps, gists)
        return [
            replace(each, gist=" ".join(gists)) if isinstance(each, ReadArticle) else each for each in planned
        ]

    assert failures("L3-onboard") == {}
    monkeypatch.setattr(workflow, "with_ticket", early)
    assert "Corvid Air" in failures("L3-onboard")["thoughts have grounds by tools"]


def test_a_finding_that_is_told_before_its_look_fails_the_audit(monkeypatch):
    say = narrator.Narrator.say

    def all_at_once(self, template, *values):
        say(self, template, *values)
        self._said[1] += self._said.pop(len(self.reader.log), []) if len(self.reader.log) > 1 else []

    assert failures("L3-desk-2") == {}
    monkeypatch.setattr(narrator.Narrator, "say", all_at_once)
    assert set(failures("L3-desk-2")) == {"thoughts have grounds by tools"}


def test_a_figure_that_no_page_shows_and_no_thought_works_out_fails_the_audit(monkeypatch):
    assert failures("L3-desk-1", seed=3) == {}
    monkeypatch.setattr(narrator.Narrator, "say", lambda self, template, *values: None)
    monkeypatch.setattr(narrator.Narrator, "_values_of", lambda self, step: "")
    assert "$577.50" in failures("L3-desk-1", seed=3)["facts were seen by tools"]


@pytest.mark.slow
def test_rows_of_a_later_page_that_are_noted_early_fail_the_audit(monkeypatch):
    monkeypatch.setattr(notes, "shows", lambda page, text: True)
    assert "NTC" in failures("L3-desk-8")["thoughts have grounds by tools"]
