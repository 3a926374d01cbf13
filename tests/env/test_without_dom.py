"""With `dom=False`. `make sweep-without-dom` plays far more tasks."""

import os

import gymnasium as gym
import pytest

from workarena_pp import list_tasks
from workarena_pp.oracle import Oracle
from workarena_pp.traces.observing import axtree_text

SKINS = ("default", "legacy", "modern", "shuffled")
CASES = [
    ("L1-order-pulse-watch", "legacy"),
    pytest.param("L1-create-user", "default", marks=pytest.mark.slow),
    pytest.param("L2-delete-recent-mail", "modern", marks=pytest.mark.slow),
]
if os.environ.get("WITHOUT_DOM_TASKS") == "all":
    TASKS = {(task.suite, task.family): task.id for task in list_tasks() if (task.difficulty or 1) <= 2}
    CASES = [(task.split(".")[1], skin) for task in TASKS.values() for skin in SKINS]


def text(obs):
    return axtree_text(obs), obs["focused_element_bid"], obs["url"], obs["last_action_error"]


def finish(session):
    """With a new oracle at every step, which takes nothing on trust."""
    for _ in range(30):
        session.step(Oracle(session.env).act(session.obs))
        if session.terminated:
            break
    return session.reward


@pytest.mark.parametrize(("task", "skin"), CASES)
def test_the_oracle_wins_on_the_same_text_and_bids(start, task, skin):
    bare, full = start(task, skin=skin, dom=False), start(task, skin=skin)
    assert bare.obs["dom_object"] == bare.obs["extra_element_properties"] == {}
    assert bare.obs in bare.env.observation_space
    oracle, bare.terminated = Oracle(bare.env), False
    while not bare.terminated:
        assert text(bare.obs) == text(full.obs)
        action = oracle.act(bare.obs)
        assert bare.step(action) == full.step(action) == ""
    assert bare.reward == full.reward == 1


@pytest.mark.slow
def test_the_oracle_finds_what_another_has_typed_on_a_tab_that_it_had_seen(start):
    session = start("L1-create-user", dom=False)
    oracle, first_tab = Oracle(session.env), session.screen.all("tab")[0]
    stray = session.screen.get("tabpanel").all("textbox")[-1]
    while first_tab.name == session.screen.get("tabpanel").name:
        session.step(oracle.act(session.obs))
    open_tab = session.bid("tab", session.screen.get("tabpanel").name)
    assert session.step(f"click({first_tab.bid!r})\nfill({stray.bid!r}, 'stray')\nclick({open_tab!r})") == ""
    assert finish(session) == 1


def test_the_oracle_says_so_if_the_tree_has_no_addresses(start):
    session = start(dom=False)
    for node in session.obs["axtree_object"]["nodes"]:
        node["properties"] = [each for each in node.get("properties", ()) if each["name"] != "url"]
    with pytest.raises(ValueError, match="needs dom=True"):
        Oracle(session.env).act(session.obs)


def test_one_call_makes_either_interface():
    with gym.make("workarena_pp.L2-onboard", interface="tools", screenshot=False, dom=False) as env:
        assert env.reset(seed=0)[0]["goal"]
