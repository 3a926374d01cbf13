"""An agent that knows a policy by heart must lose, and the audit must notice where it doesn't."""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date

import pytest
import typer

from workarena_pp import list_tasks
from workarena_pp.audit import by_heart, sweep
from workarena_pp.audit.by_heart import ByHeart, play_by_heart
from workarena_pp.cli import audit
from workarena_pp.common.dice import Dice
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import where
from workarena_pp.steps.office import Search
from workarena_pp.suites import registry
from workarena_pp.suites.desk import DESK
from workarena_pp.tasks.l2.office.runbooks import draft, finding
from workarena_pp.tasks.runbooks.draft import Draft

FAMILIES = {task.family: task for task in list_tasks(3, "multi-domain")}


def test_only_office_and_desk_are_held_to_a_quarter():
    results = [("office", 26), ("desk", 26), ("office", 25), ("core", 100)]
    verdicts = [ByHeart("", suite, 100, wins).wins_too_often for suite, wins in results]
    assert verdicts == [True, True, False, False]


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_a_routine_is_not_won_by_heart(family):
    assert not play_by_heart(FAMILIES[family], 60).wins_too_often


@pytest.mark.slow
def test_the_rows_do_not_show_which_tasks_are_late():
    """The agent learns the commonest outcome for each number of overdue tasks and weekday of the oldest."""
    cases = []
    for seed in range(400):
        instance = registry.build_instance("L2-remind-if-late", seed)
        late = next(step for step in instance.steps if isinstance(step, Search)).records
        tasks = instance.start.store.select("project_task", where(assignee=late[0]["assignee"]))
        due = [date.fromisoformat(each["due_date"]) for each in tasks if each["stage"] != "Done"]
        overdue = [day for day in due if day < TODAY]
        cases.append(((len(overdue), min(overdue).weekday()), (len(late), instance.decisions[0].right[0])))
    learned = defaultdict(Counter)
    for seen, outcome in cases[:200]:
        learned[seen][outcome] += 1
    wins = sum(outcome in dict(learned[seen].most_common(1)) for seen, outcome in cases[200:])
    assert wins <= by_heart.LIMIT * 200


def test_a_policy_that_hardly_varies_fails_the_command(monkeypatch, capsys):
    monkeypatch.setattr(finding, "DAYS", range(13, 14))
    monkeypatch.setattr(
        draft.OfficeDraft, "_limit", lambda d: d.value((3, 3, 3, 2), draft.COUNT, "the limit")
    )
    monkeypatch.setattr(by_heart, "SEEDS", 20)
    monkeypatch.setattr(sweep, "guess_at", lambda tasks: [])
    with pytest.raises(typer.Exit) as exit:
        audit.command(["L3-remind-if-late"], guesses=True, as_json=True)
    (failure,) = json.loads(capsys.readouterr().out)["failures"]
    assert (exit.value.exit_code, failure["task"]) == (1, "workarena_pp.L3-remind-if-late")


@pytest.mark.slow
def test_a_theme_that_never_varies_is_caught(monkeypatch):
    task, generator = registry.find_task("L3-desk-1"), DESK.shifts[0]
    theme = generator.themes[0]
    same = replace(theme, runbook=lambda d: theme.runbook(Draft(Dice(0), d.book, extras=(0, 0))))
    planted = replace(generator, themes=[same])
    monkeypatch.setattr(by_heart, "build_instance", lambda id, seed: DESK.draw(task, planted, seed))
    assert play_by_heart(task, 12).wins_too_often
