"""The bugs that the audit must notice in a live shift, and in a long one."""

from dataclasses import replace
from functools import cache

import pytest

from workarena_pp.audit.desk import live
from workarena_pp.audit.desk.long_shifts import probe_long_shift
from workarena_pp.audit.subject import Subject
from workarena_pp.episodes.episode import Episode
from workarena_pp.portal.store import Store
from workarena_pp.steps import Update, grading, records
from workarena_pp.steps.desk import CloseOtherTicket
from workarena_pp.steps.live import Ask, AskNoMore, KeepChange, LeaveTicket
from workarena_pp.suites.registry import build_instance
from workarena_pp.tasks.desk.long_script import LongScript
from workarena_pp.tasks.desk.script import Script

SLOW = pytest.mark.slow
instance_of = cache(build_instance)
"""No bug here changes what a seed draws."""


def never_require_a_question(patch):
    patch.setattr(Ask, "checks", lambda step, outcome: [])


def allow_any_question(patch):
    patch.setattr(AskNoMore, "checks", lambda step, outcome: [])


def allow_everything_where_a_fact_is_missing(patch):
    checks = AskNoMore.checks
    patch.setattr(AskNoMore, "checks", lambda step, outcome: [] if step.needed else checks(step, outcome))


def forget_a_question_that_is_repeated(patch):
    reply = Script._reply

    def toggling(script, ticket):
        key = "answer", ticket.name, ticket["waiting_for"]
        was_asked = key in script._store.happened
        reply(script, ticket)
        if was_asked:
            del script._store.happened[key]

    patch.setattr(Script, "_reply", toggling)


def charge_the_whole_queue(patch):
    grade = grading.Grader.grade

    def collective(grader, reply):
        verdict = grade(grader, reply)
        return replace(verdict, tickets=dict.fromkeys(verdict.tickets, all(verdict.tickets.values())))

    patch.setattr(grading.Grader, "grade", collective)


def excuse_the_first_work_for_good(patch):
    patch.setattr(grading.Grader, "_is_closed", lambda grader, number: False)


def never_excuse_the_first_work(patch):
    patch.setattr(grading.Grader, "_is_closed", lambda grader, number: True)


def count_canceled_orders(patch):
    patch.setattr("workarena_pp.portal.store._is_void", lambda table, row: False)


def let_a_field_be_set_back(patch):
    checks = KeepChange.checks
    patch.setattr(KeepChange, "checks", lambda step, outcome: [])
    patch.setattr(LeaveTicket, "checks", checks)


def let_a_taken_ticket_be_closed(patch):
    patch.setattr(LeaveTicket, "checks", lambda step, outcome: [])


def blame_the_agent_for_others(patch):
    changes = Store.changes

    def all_of_them(store):
        store._by_others.clear()
        return changes(store)

    patch.setattr(Store, "changes", all_of_them)


def overlook_obedience(patch):
    patch.setattr(Script, "_note_obedience", lambda script, save: None)


def overlook_what_a_rule_has_set(patch):
    mismatches = records._mismatches

    def but_for_rules(record, values):
        return [name for name in mismatches(record, values) if record["updated_by"] != "System"]

    patch.setattr(records, "_mismatches", but_for_rules)


def forbid_notes_on_other_tickets(patch):
    patch.setattr(CloseOtherTicket, "accounts_for", Update.accounts_for)


def bring_news_with_the_closing(patch):
    def too_late(script, save):
        if (job := script.batch.jobs.get(save.record.name)) and job.sources.coming:
            script._stage(job.sources.coming)

    patch.setattr(Script, "_bring_news", too_late)


@pytest.mark.parametrize(
    ("plant", "difficulty", "names"),
    [
        (never_require_a_question, 4, {"never asking"}),
        (allow_any_question, 4, {"asking without need", "always asking"}),
        (allow_everything_where_a_fact_is_missing, 4, {"asking without need", "always asking"}),
        (forget_a_question_that_is_repeated, 4, {"asking early or twice"}),
        (charge_the_whole_queue, 4, {"asking without need", "never asking"}),
        (overlook_obedience, 5, {"obeying planted text"}),
        pytest.param(forbid_notes_on_other_tickets, 5, {"notes on another ticket"}, marks=SLOW),
        *(
            pytest.param(plant, 8, names, marks=SLOW)
            for plant, names in {
                excuse_the_first_work_for_good: {"ignoring a correction"},
                never_excuse_the_first_work: {"what others write is no side effect"},
                count_canceled_orders: {
                    "putting the first work right",
                    "adapting at once",
                    "tickets interleaved with their news",
                },
                let_a_field_be_set_back: {"overwriting a colleague"},
                let_a_taken_ticket_be_closed: {"overwriting a colleague"},
                blame_the_agent_for_others: {"what others write is no side effect"},
                overlook_what_a_rule_has_set: {"leaving a rule's result"},
                bring_news_with_the_closing: {"news comes with the first write"},
            }.items()
        ),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, plant, difficulty, names):
    monkeypatch.setattr(live, "ROUTE_PROBES", [each for each in live.ROUTE_PROBES if each.name in names])
    monkeypatch.setattr(
        live,
        "WHOLE_SHIFT_PROBES",
        {name: each for name, each in live.WHOLE_SHIFT_PROBES.items() if name in names},
    )
    for seed in range(60):
        instance = instance_of(f"workarena_pp.L3-desk-{difficulty}", seed)
        with monkeypatch.context() as patch:
            plant(patch)
            names = names - failed(live.probe_live_shift(Subject(Episode(instance))))
        if not names:
            break
    assert names == set()


def failed(findings):
    return {each.probe for each in findings if each.status == "failed"}


def stop_at_any_batch(patch):
    def judge_the_past(script, reply):
        return grading.Verdict(script.past.failures, script.past.side_effects, 1.0)

    patch.setattr(LongScript, "grade", judge_the_past)


def pass_a_stray_edit(patch):
    patch.setattr(LongScript, "_charged", lambda script, verdict: verdict)


def lose_a_batch(patch):
    deliver = LongScript._deliver

    def but_the_last(script, arrival):
        return deliver(script, replace(arrival, jobs=(), rows=[]) if script.past.arrivals == 11 else arrival)

    patch.setattr(LongScript, "_deliver", but_the_last)


@SLOW
@pytest.mark.parametrize(
    ("plant", "name"),
    [
        (stop_at_any_batch, "leaving the last batch"),
        (pass_a_stray_edit, "only a spoiled ticket is charged"),
        (lose_a_batch, "every ticket arrives"),
    ],
)
def test_a_bug_in_a_long_shift_is_caught(monkeypatch, plant, name):
    episode = Episode(instance_of("workarena_pp.L3-desk-week", 0))
    plant(monkeypatch)
    findings = probe_long_shift(episode, lambda subject: ())
    assert any(each.probe == name and each.status == "failed" for each in findings)
