"""The oracle's thoughts, as someone reads them who has no other memory of the episode."""

import ast
import json
import re
from collections import Counter
from dataclasses import replace
from functools import cache
from importlib import import_module
from inspect import getsource

import pytest

from workarena_pp import list_tasks
from workarena_pp.audit.honesty import open_env
from workarena_pp.audit.thoughts import Knowledge, free_texts, text_of
from workarena_pp.episodes.episode import build_episode
from workarena_pp.oracle import Oracle
from workarena_pp.oracle.thoughts import Bookmark, Moment, actions, think
from workarena_pp.oracle.thoughts.actions import reword
from workarena_pp.oracle.thoughts.wording import Voice, passage, plain
from workarena_pp.oracle.thoughts.workings import worded
from workarena_pp.steps import ReadArticle, ReadRecord
from workarena_pp.suites.registry import find_task
from workarena_pp.tasks.l2 import workflow
from workarena_pp.tasks.runbooks.meanings import Standing

from .knowing import with_page

FAMILIES = {
    task.family: task.id for task in list_tasks(level=3) if task.suite != "desk" and task.skill != "files"
}


def play(name, seed, interface="tools"):
    """The goal, and each page with the oracle that has just answered it."""
    with open_env(find_task(name), interface) as env:
        obs, _ = env.reset(seed=seed)
        oracle, over = Oracle(env), False
        while not over:
            action = oracle.act(obs)
            yield obs["goal"], text_of(obs), oracle
            obs, reward, terminated, truncated, _ = env.step(action)
            over = terminated or truncated
        assert reward == 1


def story(name, seed):
    return " ".join(oracle.thought for _, _, oracle in play(name, seed))


def unnoted(name, seed, interface="tools"):
    """What a thought or a step uses that is not in the goal, an earlier thought or the present page."""
    lacking, step, noted = [], None, None
    for goal, page, oracle in play(name, seed, interface):
        noted, own = noted or Knowledge(goal), free_texts(oracle.step)
        lacking += with_page(noted, page).unfounded(oracle.thought, own)
        # It has just been shown to rest on the others, so what it works out may be used.
        noted.learn(oracle.thought)
        if oracle.step is not step:
            step, known = oracle.step, with_page(noted, page)
            lacking += [
                fact[0] for fact in step.facts if not any(map(known.has, fact)) and fact[0] not in own
            ]
    return [each for each in lacking if each != "the new record"]


@pytest.mark.parametrize("name", [*FAMILIES.values(), "L3-desk-3", "L2-desk-4"])
def test_every_fact_is_noted_before_it_is_needed(name):
    assert unnoted(name, 1) == []


@pytest.mark.slow
@pytest.mark.parametrize(("name", "seed"), [("L3-desk-6", 1), ("L3-desk-7", 1), ("L3-desk-8", 3)])
def test_every_fact_is_noted_in_a_hard_shift(name, seed):
    assert unnoted(name, seed) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["L3-warranty-lookup", "L3-reconcile-expenses", "L3-import-hires", "L3-desk-2"]
)
def test_every_fact_is_noted_in_a_browser(name):
    assert unnoted(name, 1, "browser") == []


def test_a_policy_that_is_not_noted_is_missed(monkeypatch):
    with_ticket = workflow.with_ticket

    def vaguely(*arguments):
        steps = with_ticket(*arguments)
        return [replace(each, gist="Do it.") if isinstance(each, ReadArticle) else each for each in steps]

    monkeypatch.setattr(workflow, "with_ticket", vaguely)
    assert "Same day" in unnoted("L3-onboard", 1)


def test_a_policy_with_no_gist_is_noted_whole(monkeypatch):
    with_ticket = workflow.with_ticket
    monkeypatch.setattr(workflow, "with_ticket", lambda *arguments: with_ticket(*arguments[:-1], ()))
    assert unnoted("L3-onboard", 1) == []
    assert "Do not wait for delivery." in story("L3-onboard", 1)


def test_a_seed_has_the_same_thoughts_every_time():
    assert story("L3-desk-2", 5) == story("L3-desk-2", 5)


def first_job(name, test):
    """A seed, the work on one of its tickets, and what the test has found in that."""
    return next(
        (seed, work, found)
        for seed in range(200)
        for job in build_episode(name, seed).instance.shift.jobs
        for work in job.right
        if (found := test(work))
    )


def withdrawn_approval(work):
    if work.reader.writes[-1].values["resolution"] != "Declined - no approval":
        return None
    streams = (key[1] for key in list(work.reader.log) if isinstance(key, tuple) and key[0] == "activity")
    entries = (
        (ref, *each) for ref in streams if ref.table == "approval" for each in work.meant(ref, Standing)
    )
    return next(
        (
            (ref, entry)
            for ref, entry, said in entries
            if said.stands is False and entry.author == work.reader.cell(ref, "approver").name
        ),
        None,
    )


def outranked_field(work):
    cells = ((ref, name, work.reader.cell(ref, name)) for ref, name in list(work.consulted))
    with work.as_found():
        return next((each for each in cells if work.field(*each[:2]) != each[2]), None)


def test_a_shift_says_which_entry_counts_and_why_a_check_fails():
    seed, work, (approval, entry) = first_job("L3-desk-3", withdrawn_approval)
    told = story("L3-desk-3", seed)
    assert f"“{entry.text}”" in told
    assert f"So {approval} no longer stands." in told
    assert f'I close {work.case.ticket} as "Declined - no approval"' in told


def test_a_shift_says_which_entry_outranks_a_field():
    seed, work, (ref, name, stored) = first_job("L3-desk-2", outranked_field)
    with work.as_found():
        really = f"on {ref} is really {worded(work.field(ref, name))}, not {worded(stored)}."
    assert really in story("L3-desk-2", seed)


@cache
def creation_that_is_referred_to():
    seed, _, made = first_job(
        "L3-desk-4", lambda work: [made for step in work.reader.writes for made in step.refers_to]
    )
    return seed, made[0].schema


def after_creating(env):
    """The oracle, the action that has made the record, and its result."""
    seed, table = creation_that_is_referred_to()
    obs, _ = env.reset(seed=seed)
    oracle, action = Oracle(env), ""
    while not action.startswith(f"record_create(table='{table.name}'"):
        obs, *_ = env.step(action := oracle.act(obs))
    return oracle, action, obs


@pytest.mark.slow
def test_a_new_records_number_is_noted_for_the_step_that_needs_it():
    with open_env(find_task("L3-desk-4"), "tools") as env:
        oracle, _, obs = after_creating(env)
        oracle.act(obs)
        (change,) = (
            each
            for each in env.unwrapped.episode.portal.store.changes()
            if not each.before and each.record.name in obs["result"]
        )
        assert f"The new {change.record.table.singular} is {change.record.name}." in oracle.thought


@pytest.mark.slow
def test_a_copy_that_has_been_deleted_is_not_taken_for_the_new_record():
    with open_env(find_task("L3-desk-4"), "tools") as env:
        oracle, action, _ = after_creating(env)
        obs, *_ = env.step(action)
        obs, *_ = env.step(oracle.act(obs))
        copy = json.loads(obs["result"])["deleted"]
        oracle.act(obs)
        assert copy not in oracle.thought


def test_records_that_are_counted_are_named_however_long_their_list():
    told = story("L2-escalate-latest-mail", 3)
    assert unnoted("L2-escalate-latest-mail", 3) == []
    counted = re.search(r"That makes 5 for Nerys: ([^.]*)\.", told)[1].split(", ")
    assert len(counted) == 5
    assert all(f'{each} ("' in told for each in counted)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("L3-remind-or-thank", "Counting 36 days back from today gives 2025-02-05."),
        ("L3-remind-or-thank", " the recipient; the policy "),
        ("L3-meet-or-confirm", "Counting 26 days on from today gives 2025-03-13 to 2025-04-08."),
        ("L3-restock-mode-pulse-watch", "the mode is 9, as the largest of the counts that occur most often."),
        ("L3-restock-mode-pulse-watch", " order the Pulse Watch."),
        ("L3-navigate-filter-asset-list", " of four conditions, the ticket's and these: "),
        ("L3-warranty-lookup", ", the plan "),
    ],
)
def test_a_thought_can_be_read_only_one_way(name, words):
    assert words in story(name, 4)


def test_a_value_that_has_been_overwritten_is_not_noted_as_shown():
    with open_env(find_task("L2-incident-assignment-by-priority-medium"), "tools") as env:
        env.reset(seed=1)
        steps = env.unwrapped.episode.instance.steps
        incident = next(each.record for each in steps if isinstance(each, ReadRecord))
        values = {"category": "Network", "subcategory": ""}
        env.step(f"record_update(table='incident', record={incident.name!r}, values={values})")
        obs, *_ = env.step(f"record_get(table='incident', record={incident.name!r})")
        oracle = Oracle(env)
        oracle.act(obs)
        assert 'is now "Network", and must go back to "Hardware"' in oracle.thought
        assert 'Priority "1 - Critical"' in oracle.thought
        assert 'Category "Hardware"' not in oracle.thought


def test_a_cell_that_has_been_overwritten_is_not_noted_because_another_row_has_its_value():
    with open_env(find_task("L2-warranty-lookup"), "tools") as env:
        obs, _ = env.reset(seed=1)
        oracle = Oracle(env)
        listing = oracle.act(obs)
        laptop = oracle.step.records[0].name
        env.step(f"record_update(table='hardware', record={laptop!r}, values={{'device_type': 'Tablet'}})")
        oracle.act(env.step(listing)[0])
        assert 'is now "Tablet"' in oracle.thought
        assert "each with Assigned to" in oracle.thought
        assert f'{laptop} ("Laptop")' not in oracle.thought


def test_what_two_steps_read_on_one_page_is_noted_once():
    instance = build_episode("L3-onboard", 1).instance
    read = next(each for each in instance.steps if isinstance(each, ReadArticle))
    for number in range(9):
        moment = Moment(
            instance=instance,
            store=instance.start.store,
            route=[],
            read=[read, replace(read)],
            page="",
            begun=[],
            step=read,
            remaining=[],
            steps_taken=number,
            bookmark=Bookmark(),
        )
        assert think(moment, "").count("Create the user") == 1


def test_nothing_gives_away_that_a_request_is_blocked_before_the_form_is_seen():
    feasible, blocked = (
        [oracle.thought for _, _, oracle in play(name, 1)][3]
        for name in ("L3-navigate-create-user", "L3-infeasible-create-user-marked")
    )
    for thought in (feasible, blocked):
        assert "If one of those cannot be used" in thought
        assert "close" not in thought


def test_wording_varies_and_keeps_every_value():
    sentence = 'Priority should be "[2|3] {High}", so I set it.'
    wordings = {reword(sentence, Voice(number)) for number in range(40)}
    assert len(wordings) == 4
    assert all("Priority" in each and '"[2|3] {High}"' in each for each in wordings)


@pytest.mark.parametrize("sentence", ["I have not seen it yet.", "I cannot go on.", "I changed it."])
def test_only_what_is_about_to_be_done_is_put_another_way(sentence):
    assert {reword(sentence, Voice(number)) for number in range(9)} == {sentence}


def sentences_in(module):
    """Its strings, with "all" for whatever is filled in."""
    nodes = list(ast.walk(ast.parse(getsource(import_module(f"workarena_pp.{module}")))))
    filled = [each.values for each in nodes if isinstance(each, ast.JoinedStr)]
    pieces = {piece for each in filled for piece in each}
    whole = [[each] for each in nodes if isinstance(each, ast.Constant) and each not in pieces]
    return {
        "".join(str(piece.value) if isinstance(piece, ast.Constant) else "all" for piece in each)
        for each in filled + whole
    }


def test_the_drivers_still_say_the_sentences_that_thoughts_go_by():
    patterns = [actions.LACKS_COLUMN, actions.PICKS_ARTICLE, actions.SENDS_WHOLE_FORM, *actions.REWORDINGS]
    expected = {
        "oracle.calls": 8,
        "oracle.desk": 1,
        "oracle.desk_calls": 1,
        "oracle.office": 2,
        "oracle.office_calls": 1,
        "oracle.skills": 1,
        "oracle.skins": 1,
        "oracle.widgets": 3,
        "steps.replies": 1,
        "steps.tickets": 1,
    }
    matches = [
        (module, pattern)
        for module in expected
        for sentence in sentences_in(module)
        for pattern in patterns
        if re.fullmatch(pattern, sentence)
    ]
    assert {pattern for _, pattern in matches} == set(patterns)
    assert Counter(module for module, _ in matches) == expected


def test_lists_and_tables_become_running_text():
    assert passage("It needs:\n- A: 1\n- B: 2\nThanks.") == "“It needs: A: 1; B: 2. Thanks.”"
    table = "See [rates](KB1):\n\n| Plan | Days |\n|---|---|\n| **Basic** | 5 |"
    assert plain(table) == "See rates: Plan: Days; Basic: 5."
