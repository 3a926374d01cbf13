"""Snapshots in the browser. tests/episodes/test_snapshots.py has those by tools, and the refusals.

Run as a program, this file goes on from the snapshots that it reads.
"""

import json
import random
import subprocess
import sys

import gymnasium as gym
import pytest
from browsergym.utils.obs import flatten_axtree_to_str

from workarena_pp import list_tasks
from workarena_pp.env.confinement import LONGEST_URL
from workarena_pp.oracle import Oracle

pytestmark = pytest.mark.filterwarnings("error:The restored page")
SKINS = ("default", "legacy", "modern")
PLAIN_KEYS = ("url", "open_pages_urls", "open_pages_titles", "focused_element_bid", "last_action")


def shown(obs):
    text = flatten_axtree_to_str(obs["axtree_object"], obs["extra_element_properties"], with_visible=True)
    plain = [str(obs[key]) for key in (*PLAIN_KEYS, "active_page_index")]
    # How often Playwright tried, which it says after the first line, depends on the machine.
    return [*plain, obs["last_action_error"].partition("\n")[0], *text.splitlines()]


def trail(snapshot):
    (view,) = (each for name, each in json.loads(snapshot["state"])["view"].items() if name != "looks")
    return view["trail"]


def make(task, skin):
    return gym.make(task, skin=skin, screenshot=False, reward="dense")


def cut_anywhere(task, skin, seed, draw):
    """A snapshot from a random step of the oracle's episode, and what followed it."""
    with make(task, skin) as env:
        obs, _ = env.reset(seed=seed)
        oracle, steps, over = Oracle(env), [], False
        while not over:
            snapshot, action, before = env.unwrapped.snapshot(), oracle.act(obs), shown(obs)
            obs, reward, over, _, _ = env.step(action)
            steps.append((snapshot, action, before, reward))
    snapshots, actions, seen, rewards = zip(*steps[draw.randrange(len(steps)) :], strict=True)
    return {"skin": skin, "snapshot": snapshots[0], "actions": actions, "seen": seen, "earned": sum(rewards)}


def go_on(case):
    with make(case["snapshot"]["task"], case["skin"]) as env:
        obs, _ = env.reset(options={"snapshot": case["snapshot"]})
        again = env.unwrapped.snapshot()
        assert again == case["snapshot"], (again, case["snapshot"])
        earned = 0
        for action, seen in zip(case["actions"], case["seen"], strict=True):
            assert shown(obs) == seen, (case["snapshot"]["task"], case["skin"], set(shown(obs)) ^ set(seen))
            obs, reward, _, _, info = env.step(action)
            earned += reward
    assert earned == pytest.approx(case["earned"])
    return info["task_info"]["success"]


def win_in_another_process(cases):
    command = [sys.executable, "-W", "error:The restored page", __file__]
    result = subprocess.run(command, input=json.dumps(cases), text=True, capture_output=True)
    assert result.stdout.split() == ["True"] * len(cases), result.stderr


def comes_back(session, actions_to_repeat):
    """Restores the present step in the session's own environment, which then goes on from there."""
    snapshot, before = json.loads(json.dumps(session.env.unwrapped.snapshot())), session.obs
    assert len(trail(snapshot)["actions"]) == actions_to_repeat
    session.obs, _ = session.env.reset(options={"snapshot": snapshot})
    assert shown(session.obs) == shown(before)
    assert session.obs["last_action_error"] == before["last_action_error"]
    assert session.env.unwrapped.snapshot() == snapshot


@pytest.mark.slow
@pytest.mark.parametrize("group", [*SKINS, "shuffled", "office"])
def test_a_snapshot_from_any_step_goes_on_the_same_and_wins_in_another_process(group):
    draw = random.Random(group)
    suite, skin = ("office", "default") if group == "office" else ("core", group)
    tasks = [
        draw.choice(list_tasks(suite=suite, level=level))
        for level in ((2, 3) if suite == "office" else (1, 2))
    ]
    win_in_another_process([cut_anywhere(task.id, skin, draw.randrange(10**6), draw) for task in tasks])


def test_a_half_filled_form_comes_back_with_its_menu_lists_and_bids(start):
    session = start()
    session.do("click", "button", "Incidents")
    session.do("fill", "textbox", "Short description", "Half")
    session.do("fill", "combobox", "Caller", "an")
    comes_back(session, actions_to_repeat=1)
    session.do("press", "combobox", "Caller", "Enter")
    session.do("press", "textbox", "Short description", "Home")
    assert session.step("click('nowhere')")
    comes_back(session, actions_to_repeat=0)
    session.do("press", "textbox", "Short description", "A")
    assert session.screen.get("textbox", "Short description").value == "AHalf"
    session.do("click", "combobox", "Impact")
    comes_back(session, actions_to_repeat=1)
    assert session.screen.get("listbox", "Choices")


@pytest.mark.slow
@pytest.mark.parametrize("skin", SKINS)
def test_complaints_and_other_tabs_come_back_as_they_were_drawn(start, skin):
    session = start(skin=skin)
    session.step("new_tab()")
    comes_back(session, actions_to_repeat=0)
    session.step("goto('http://portal.test/nav/list/incident')")
    session.step("scroll(0, 200)")
    listed = shown(session.obs)[7:]
    session.step("tab_focus(0)")
    # The second tab goes on showing rows that are gone.
    store = session.env.unwrapped.episode.portal.store
    for id in store.ids("incident", limit=30):
        store.delete("incident", id)
    session.step("noop(0)")
    session.do("click", "button", "Insert" if skin == "legacy" else "Submit")
    comes_back(session, actions_to_repeat=1)
    assert "mandatory" in "".join(shown(session.obs))
    session.step("goto('http://portal.test/nav/home')")
    session.step("tab_focus(1)")
    comes_back(session, actions_to_repeat=0)
    assert shown(session.obs)[7:] == listed


@pytest.mark.slow
def test_a_form_reads_the_same_after_its_tabs_were_switched(start):
    session = start()
    for tab in reversed(session.screen.all("tab")):
        session.step(f"click({tab.bid!r})")
        comes_back(session, actions_to_repeat=0)


@pytest.mark.slow
def test_a_look_up_window_comes_back_and_still_writes_to_its_field(start):
    session = start(skin="legacy")
    session.step(f"click({session.screen.all('button', 'Look up')[0].bid!r})")
    comes_back(session, actions_to_repeat=1)
    choice = session.screen.all("link")[0]
    session.step(f"click({choice.bid!r})")
    comes_back(session, actions_to_repeat=0)
    assert session.screen.get("textbox", "Caller").value == choice.name


@pytest.mark.slow
def test_a_snapshot_does_not_grow_with_the_pages_visited(start):
    session, sizes = start("L2-onboard"), []
    for _ in range(4):
        session.do("fill", "searchbox", "Filter menu", "incidents")
        for module in session.screen.get("navigation", "Applications").all("link")[:2]:
            session.step(f"click({module.bid!r})")
        sizes.append(len(json.dumps(session.env.unwrapped.snapshot())))
    assert max(sizes) - min(sizes) < 20
    comes_back(session, actions_to_repeat=0)


@pytest.mark.slow
def test_an_address_too_long_for_goto_comes_back(start):
    session = start()
    session.step("goto('http://portal.test/nav/list/incident')")
    session.do("fill", "searchbox", "Search incidents", "中" * 1000)
    session.do("press", "searchbox", "Search incidents", "Enter")
    assert len(session.obs["url"]) > LONGEST_URL
    comes_back(session, actions_to_repeat=1)


@pytest.mark.slow
@pytest.mark.parametrize("reply", ["send_msg_to_user", "report_infeasible"])
def test_a_repeated_action_that_gets_further_sends_no_message(start, reply):
    session = start()
    field = session.bid("textbox", "Short description")
    session.content.evaluate(f"document.querySelector('[bid={field}]').remove()")
    assert session.step(f"click({field!r})\n{reply}('done')")
    with pytest.warns(RuntimeWarning, match="The restored page differs"):
        obs, _ = session.env.reset(options={"snapshot": session.env.unwrapped.snapshot()})
    assert len(obs["chat_messages"]) == len(session.obs["chat_messages"])
    session.step("noop(0)")
    assert not session.terminated


def test_another_interface_or_skin_gets_the_same_state_at_the_first_page(start):
    by_tools = gym.make("workarena_pp.L2-onboard", interface="tools")
    by_tools.reset(seed=0)
    by_tools.step("record_create('vendor', {'name': 'Acme'})")
    snapshot = by_tools.unwrapped.snapshot()
    state = json.loads(snapshot["state"])["episode"]
    for skin in ("default", "modern"):
        session = start("L2-onboard", skin=skin)
        first_page = shown(session.obs)
        assert shown(session.env.reset(options={"snapshot": snapshot})[0]) == first_page
        snapshot = session.env.unwrapped.snapshot()
        assert json.loads(snapshot["state"])["episode"] == state
    by_tools.reset(options={"snapshot": snapshot})
    assert "Acme" in by_tools.step("list_show('vendor')")[0]["result"]


def test_a_page_that_does_not_come_back_is_warned_of(start):
    session = start()
    session.content.evaluate("document.querySelector('h1').remove()")
    session.step("noop(0)")
    with pytest.warns(RuntimeWarning, match="The restored page differs"):
        session.env.reset(options={"snapshot": session.env.unwrapped.snapshot()})


if __name__ == "__main__":
    for case in json.load(sys.stdin):
        print(go_on(case))
