"""Each test breaks a validator, a generator or the oracle, and expects the audit to notice."""

import re
from dataclasses import replace

import pytest

from workarena_pp.answers import Problem, numbers, rule, values
from workarena_pp.audit import guesses, subject
from workarena_pp.audit.sweep import audit_episode
from workarena_pp.episodes import episode
from workarena_pp.portal.store import Store
from workarena_pp.steps import (
    Delete,
    Filter,
    Finish,
    ReadArticle,
    ReportBlocker,
    Rule,
    Sort,
    grading,
    records,
    replies,
)
from workarena_pp.steps.step import Check
from workarena_pp.steps.tickets import CloseTicket
from workarena_pp.suites import registry
from workarena_pp.tasks.drawing import Decision
from workarena_pp.tasks.l2 import workflow
from workarena_pp.tasks.l2.workflow import Workflow

NOTHING = re.compile("(?!)")


def failed_probes(name, browser=False, **changes):
    task = replace(registry.find_task(name), **changes)
    return {
        each.probe
        for seed in range(1 if browser else 4)
        for each in audit_episode(task, seed, browser)
        if each.status == "failed"
    }


def always_passes(step, outcome):
    return [Check("Planted", True)]


def substring(message, question, expected):
    return None if all(part.spellings()[0] in message for part in expected) else Problem("Missing.")


def exact_text(message, question, expected):
    return (
        None
        if message == "Answer: " + "; ".join(part.spellings()[0] for part in expected)
        else Problem("Differs.")
    )


def ignores_the_last_field(record, values, original=records._mismatches):
    return original(record, dict(list(values.items())[:-1]))


def misses_deletions(store, original=Store.changes):
    return [change for change in original(store) if change.after]


def first_key_only(step, outcome):
    applied = outcome.portal.session.lists.get(step.table)
    return [Check("Planted", bool(applied) and applied.sort[:1] == (step.keys[0],))]


def any_filter(step, outcome):
    return [Check("Planted", step.table in outcome.portal.session.lists)]


def every_mention(line, part):
    return line.mentions(part)


def never_a_format_loss(name, problem):
    return Check(name, problem is None, "", "wrong_value")


def requested_labels_only(step, portal, original=ReportBlocker.expected):
    return replace(original(step, portal), unusable=(), others=())


def ends_despite_side_effects(judge, reply, original=episode.Episode.judge):
    if (verdict := judge.grade(reply)).checks_hold:
        judge._final = verdict
    return original(judge, reply)


def names_side_effects(info, original=episode._withheld):
    return original(info) | {"side_effects": info["side_effects"]}


def holds_for_any_dates(step, outcome):
    return [Check(step.requirement, bool(outcome.changes))]


@pytest.mark.parametrize(
    ("owner", "name", "bug", "task", "probe"),
    [
        (replies, "problem_with", substring, "L1-report-value", "listing every candidate"),
        (replies, "problem_with", exact_text, "L1-knowledge-search", "other spelling"),
        (values, "_DENIAL", NOTHING, "L1-report-extreme", "wrong value"),
        (rule._Values, "answer", every_mention, "L2-plot-if-total", "remark beside the answer"),
        (
            rule._Values,
            "answer",
            every_mention,
            "L2-infeasible-create-user-marked",
            "remark beside the answer",
        ),
        (numbers, "_BOUND_BEFORE", NOTHING, "L1-report-value", "qualified answer"),
        (replies, "_check", never_a_format_loss, "L1-report-value", "right prose is no wrong answer"),
        (
            ReportBlocker,
            "expected",
            requested_labels_only,
            "L3-infeasible-create-incident-absent",
            "listing every obstacle",
        ),
        (
            episode.Episode,
            "judge",
            ends_despite_side_effects,
            "L1-create-user",
            "side effect can be repaired",
        ),
        (episode, "_withheld", dict, "L2-offboard", "info tells nothing before the end"),
        (episode, "_withheld", names_side_effects, "L1-open-module", "info tells nothing before the end"),
        (subject, "as_far_as_possible", lambda work: [], "L1-open-module", "reference outcome"),
        (
            Rule,
            "checks",
            holds_for_any_dates,
            "L2-change-scheduling-basic-uniform-two-wide-blank",
            "empty periods earn nothing",
        ),
        (
            workflow,
            "closing",
            lambda last: "Change nothing else.",
            "L2-book-meeting",
            "goal covers unmentioned fields",
        ),
        (
            workflow,
            "closing",
            lambda last: "Send a chat message.",
            "L2-book-meeting",
            "goal suits function calls",
        ),
        (records, "_mismatches", ignores_the_last_field, "L1-create-user", "wrong value"),
        (Store, "changes", misses_deletions, "L1-impersonate", "unrelated write"),
        (Delete, "checks", always_passes, "L2-offboard", "dropped write"),
        (CloseTicket, "checks", always_passes, "L3-onboard", "undone step"),
        (Sort, "checks", first_key_only, "L1-sort-user-list", "wrong value"),
        (Filter, "checks", any_filter, "L1-filter-user-list", "wrong value"),
        (Finish, "wraps_up", False, "L2-onboard", "doing nothing"),
        (grading, "FALSE_INFEASIBLE", Check("Planted", True), "L1-open-module", "blindly infeasible"),
    ],
)
def test_a_broken_validator_is_caught(monkeypatch, owner, name, bug, task, probe):
    monkeypatch.setattr(owner, name, bug)
    assert probe in failed_probes(task)


def test_a_decoy_that_passes_is_caught(monkeypatch):
    def editions_alike(workflow, task, world, original=Workflow.instance):
        rules = workflow.policy.draw(world.dice)
        return original(
            replace(workflow, policy=replace(workflow.policy, draw=lambda dice: rules)), task, world
        )

    monkeypatch.setattr(Workflow, "instance", editions_alike)
    monkeypatch.setattr(Workflow, "_decoy", lambda workflow, dice, *_: workflow.policy.draw(dice))
    assert failed_probes("L3-offboard") == {"decoy policy"}


def test_an_oracle_that_skips_the_article_is_caught_and_so_is_a_tight_budget(monkeypatch):
    def without_reading(workflow, task, world, original=Workflow.instance):
        instance = original(workflow, task, world)
        return replace(
            instance, steps=[step for step in instance.steps if not isinstance(step, ReadArticle)], wrong={}
        )

    monkeypatch.setattr(Workflow, "instance", without_reading)
    assert failed_probes("L3-offboard", browser=True, max_steps=40) == {
        probe + interface
        for probe in ("thoughts have grounds", "budget has room")
        for interface in ("", " by tools")
    } | {"facts were seen by tools"}


def test_a_value_that_no_page_showed_and_no_reason_gives_is_caught_in_a_browser(monkeypatch):
    def without_reading(workflow, task, world, original=Workflow.instance):
        instance = original(workflow, task, world)
        steps = [replace(step, why="") for step in instance.steps if not isinstance(step, ReadArticle)]
        return replace(instance, steps=steps, wrong={})

    monkeypatch.setattr(Workflow, "instance", without_reading)
    assert "facts were seen" in failed_probes("L3-offboard", browser=True)


def test_a_choice_that_position_gives_away_is_caught(monkeypatch):
    def first_row_wins(id, seed):
        instance = registry.build_instance(id, seed)
        (decision,) = instance.decisions
        return replace(instance, decisions=[Decision("laptop", decision.candidates, decision.candidates[:1])])

    tasks = [registry.find_task("L2-offboard")]
    assert not any(guess.beats_chance for guess in guesses.guess_at(tasks, 40))
    monkeypatch.setattr(guesses, "build_instance", first_row_wins)
    assert "laptop: first" in [guess.name for guess in guesses.guess_at(tasks, 40) if guess.beats_chance]


def test_an_answer_that_never_varies_is_caught(monkeypatch):
    instance = registry.build_instance("L1-report-value", 0)
    monkeypatch.setattr(guesses, "build_instance", lambda id, seed: instance)
    found = guesses.guess_at([instance.task], 40)
    assert "commonest answer" in [guess.name for guess in found if guess.beats_chance]
