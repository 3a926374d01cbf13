"""Calls that no tool can take, and Gymnasium's own arguments."""

import json
import re

import gymnasium as gym
import pytest

import workarena_pp  # noqa: F401

TASK = "workarena_pp.L2-cancel-next-meeting-by-person"


def test_a_call_that_cannot_work_costs_a_step_and_says_why():
    with gym.make(TASK, interface="tools", max_episode_steps=100) as env:
        env.reset(seed=0)
        for action, complaint in [
            ({"name": "crm_search", "arguments": {"page": 10**5000}}, "whole number"),
            ({"name": "crm_search", "arguments": {10**5000: 1}}, "no argument"),
            ({"name": "crm_search", "arguments": f'{{"page": {"9" * 5000}}}'}, "not valid JSON"),
            ({"name": "mail_search", "arguments": {"words": "x" * 200_000}}, "100,000 characters"),
            (f"crm_search(page=0x{'f' * 5000})", "too large"),
            ("mail_search(words='\ud800')", "unicode"),
            ("1crm_search()", "one call"),
            (10**5000, "one call"),
        ]:
            obs, reward, terminated, _, _ = env.step(action)
            assert complaint in obs["last_action_error"]
            assert (reward, terminated) == (0, False)


def test_a_quoted_argument_may_run_over_lines():
    with gym.make(TASK, interface="tools") as env:
        env.reset(seed=0)
        obs, *_ = env.step("mail_send(to='ada@customer.example', subject='Lines', body='one\ntwo')")
        assert obs["last_action_error"] == ""
        obs, *_ = env.step(f"mail_get({re.search(r'[A-Z]{2,}[0-9]+', obs['result'])[0]!r})")
        assert json.loads(obs["result"])["body"] == "one\ntwo"


def test_render_mode_is_taken_as_in_the_browser():
    for mode in (None, "ansi", "rgb_array"):
        with gym.make(TASK, interface="tools", render_mode=mode) as env:
            obs, _ = env.reset(seed=0)
            frame = env.render()
        if mode == "rgb_array":
            assert frame.shape == (0, 0, 3)
        else:
            assert frame == (obs["result"] if mode else None)
    with pytest.raises(ValueError, match="render_mode"):
        gym.make(TASK, interface="tools", render_mode="film")


def test_a_bulk_edit_takes_some_values_and_at_most_fifty_records():
    with gym.make("workarena_pp.L3-desk-1", interface="tools") as env:
        env.reset(seed=0)
        store = env.unwrapped.episode.portal.store
        ids = store.ids("hardware", limit=51)

        def edit(records, **values):
            arguments = {"table": "hardware", "records": records, "values": values}
            return env.step({"name": "records_update", "arguments": arguments})[0]["last_action_error"]

        assert edit(ids[:2]) == "Give at least one field to change."
        assert edit([], comments="Seen") == edit(ids, comments="Seen") == "A bulk edit takes 1 to 50 records."
        assert not store.changes()
        assert edit(ids[:50], comments="Seen") == ""
        assert [each.after["comments"] for each in store.changes()] == ["Seen"] * 50
