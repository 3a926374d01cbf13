"""The careful searcher wins by what it is shown, and by nothing else."""

import re
from dataclasses import replace
from itertools import count

import gymnasium
import pytest

from workarena_pp.audit.desk.searcher import search, watch_searcher
from workarena_pp.audit.desk.tool_sources import SearchFailed, ToolSources
from workarena_pp.audit.honesty import open_env, watch_oracle
from workarena_pp.portal import activity
from workarena_pp.portal.query import where
from workarena_pp.suites.registry import find_task
from workarena_pp.tasks.desk import articles, casting, handling, shift
from workarena_pp.tasks.desk.script import Script
from workarena_pp.tasks.runbooks.part import Ref
from workarena_pp.tasks.runbooks.work import Work
from workarena_pp.tools import records, service_desk

from . import sweep_desk


def faults(name, seeds=range(25)):
    task = find_task(name)
    with open_env(task, "tools") as env:
        for seed in seeds:
            yield from (each.detail for each in watch_searcher(env, task, seed) if each.status == "failed")


def unlink_the_procedures(patch):
    general = articles._general

    def without_links(book, themes):
        for number, title, summary, body in general(book, themes):
            yield number, title, summary, re.sub(r"HB-\d+", "", body)

    patch.setattr(articles, "_general", without_links)


def misprint_the_steps(patch):
    procedure = articles._procedure
    patch.setattr(articles, "_procedure", lambda *given: (*procedure(*given)[:3], "Use your judgement."))


def leave_facts_out_of_tickets(patch):
    patch.setattr(casting, "_as_written", lambda scene, name, value: "the usual")


def print_too_few_articles(patch):
    write_goal = shift.write_goal
    patch.setattr(shift, "write_goal", lambda task, library, given: write_goal(task, library, given[:1]))


def skip_the_general_articles(patch):
    patch.setattr(handling, "DUTIES", {})


def know_the_holidays(patch):
    patch.setattr(Work, "consult", lambda work, title: None)


def hide_a_field(patch):
    cells_of = service_desk.cells_of

    def without_requester(record, fields):
        return cells_of(record, [each for each in fields if each.name != "requested_by"])

    for module in (records, service_desk):
        patch.setattr(module, "cells_of", without_requester)


def show_no_activity(patch):
    patch.setattr("workarena_pp.portal.activity.stream", lambda portal, record: [])


def undercount_the_need(patch):
    made = shift.Shift
    patch.setattr(shift, "Shift", lambda *given: replace(made(*given), need=-50))


@pytest.mark.parametrize(
    ("plant", "task", "fault"),
    [
        (unlink_the_procedures, "L3-desk-1", r"Nothing has shown 'HB-\d+'"),
        (misprint_the_steps, "L3-desk-1", r"It has not read step \d"),
        (leave_facts_out_of_tickets, "L3-desk-1", r"TKT\d+ does not state"),
        (print_too_few_articles, "L2-desk-1", "The goal does not print HB-"),
        (skip_the_general_articles, "L3-desk-2", 'It has not opened "When a record is behind"'),
        (know_the_holidays, "L3-desk-2", 'It has not opened "Working days"'),
        (hide_a_field, "L3-desk-1", "Nothing has shown the requested_by of TKT"),
        (show_no_activity, "L3-desk-2", r"It lost\. TKT"),
        (undercount_the_need, "L3-desk-1", "-50 were counted"),
    ],
)
def test_an_unfair_shift_is_caught(monkeypatch, plant, task, fault):
    plant(monkeypatch)
    assert any(re.search(fault, each) for each in faults(task))


def test_it_names_no_record_that_it_has_not_seen():
    with open_env(find_task("L3-desk-1"), "tools") as env:
        sources = ToolSources(env, env.reset(seed=0)[0])
        ticket = Ref("desk_ticket", next(iter(env.unwrapped.episode.instance.shift.tickets)))
        closing = env.unwrapped.episode.instance.shift.jobs[0].right[0].reader.writes[-1]
        for unseen in (
            lambda: sources.record(ticket),
            lambda: sources.entries(ticket),
            lambda: sources.rows("approval", where(approval_for=ticket), ()),
            lambda: sources.write(closing),
        ):
            with pytest.raises(SearchFailed, match=f"Nothing has shown '{ticket}'"):
                unseen()
        assert env.unwrapped.episode.steps_taken == 0


def test_it_is_held_to_the_step_limit():
    task = find_task("L3-desk-2")
    with open_env(task, "tools") as env:
        calls = search(env, 0)
        assert calls == env.unwrapped.episode.steps_taken
    limited = gymnasium.make(task.id, interface="tools", max_episode_steps=calls - 1)
    with limited as env, pytest.raises(SearchFailed, match=f"Its {calls - 1} calls ran out"):
        search(env, 0)


@pytest.mark.slow
def test_the_need_is_counted_for_the_dearest_allocation():
    def extra_looks(job):
        first, last = (len({key for work in job.right_ways[at] for key in work.reader.log}) for at in (0, -1))
        return last - first

    with open_env(find_task("L3-desk-7"), "tools") as env:
        for seed in range(200):
            env.reset(seed=seed)
            drawn = env.unwrapped.episode.instance.shift
            if (extra := max(map(extra_looks, drawn.jobs))) >= 4:
                break
        assert extra >= 4
        assert search(env, seed) - drawn.need < extra


def test_the_oracle_must_leave_the_slack_of_the_dial():
    task = find_task("L3-desk-1")
    with open_env(task, "tools") as env:
        assert {each.status for each in watch_oracle(env, task, 0, "tools")} == {"passed"}
        episode = env.unwrapped.episode
        tight = replace(task, max_calls=round(episode.steps_taken * episode.instance.shift.setting.slack) - 1)
        failed = [each.probe for each in watch_oracle(env, tight, 0, "tools") if each.status == "failed"]
    assert failed == ["budget has room by tools"]


def test_the_sweep_counts_and_fails_on_a_fault(monkeypatch, capsys):
    arguments = ["--task", "L3-*-1", "--seeds", "0-1"]
    assert sweep_desk.main(arguments) == 0
    assert re.search(r"L3-desk-1: 2 of 2 clean; budget \d+; .*searcher mean", capsys.readouterr().out)
    unlink_the_procedures(monkeypatch)
    assert sweep_desk.main(arguments) == 1
    assert "2 shifts, 2 failed" in capsys.readouterr().out


def test_the_sweep_notices_a_replay_with_other_events(monkeypatch, capsys):
    arguments = ["--task", "L3-desk-1", "--seeds", "0", "--replay"]
    assert sweep_desk.main(arguments) == 0
    react, ticks = Script._react, count()

    def by_the_clock(script, save):
        react(script, save)
        activity.add_entry(script._portal, save.record, "Comment", f"Tick {next(ticks)}", author="System")

    monkeypatch.setattr(Script, "_react", by_the_clock)
    assert sweep_desk.main(arguments) == 1
    assert "its replay differs in entries" in capsys.readouterr().out


def test_the_sweep_notices_tickets_that_never_arrive():
    faults, *_ = sweep_desk.play("tools", False, (replace(find_task("L3-desk-1"), tickets=2), 0))
    assert faults == [f"{player}: 1 of 2 tickets arrived" for player in ("oracle", "searcher")]


def test_the_sweep_refuses_other_suites(capsys):
    with pytest.raises(SystemExit):
        sweep_desk.main(["--task", "L3-onboard"])
    assert "L3-onboard is no desk task" in capsys.readouterr().err
