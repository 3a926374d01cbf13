"""The computer-use action set in a real browser."""

import json
import pickle
import re
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from workarena_pp.common.screens import Screen
from workarena_pp.oracle import Oracle
from workarena_pp.oracle.screen import read_screen
from workarena_pp.portal.files.cabinet import File, save_file
from workarena_pp.runs.entries import entry_of
from workarena_pp.suites.registry import find_task
from workarena_pp.traces.format import TraceStep
from workarena_pp.traces.observing import observe

WAIT = {"type": "wait"}


class Desktop:
    def __init__(self, task, **arguments):
        self.env = gym.make(f"workarena_pp.{task}", **{"actions": "pixels", "screenshot": False} | arguments)
        self.obs, _ = self.env.reset(seed=0)

    def step(self, action):
        """Returns the action's error."""
        self.obs, self.reward, self.terminated, self.truncated, self.info = self.env.step(action)
        return self.obs["last_action_error"]

    def do(self, action, **arguments):
        assert self.step({"action": action, **arguments}) == ""

    def go(self, path):
        self.do("navigate", url=f"http://portal.test/nav/{path}")

    def find(self, role, name=None):
        return read_screen(self.obs["axtree_object"]).find(role, name)

    def at(self, role, name):
        left, top, width, height = self.obs["extra_element_properties"][self.find(role, name).bid]["bbox"]
        return [left + width / 2, top + height / 2]

    def restore(self):
        self.obs, _ = self.env.reset(
            options={"snapshot": json.loads(json.dumps(self.env.unwrapped.snapshot()))}
        )


@pytest.fixture
def start():
    desktops = []

    def start(task="L1-create-incident", **arguments):
        desktops.append(Desktop(task, **arguments))
        return desktops[-1]

    yield start
    for each in desktops:
        each.env.close()


@pytest.mark.parametrize(
    "arguments",
    [
        {"actions": "coord"},
        {"actions": "grid", "interface": "tools"},
        {"actions": "grid", "action_mapping": str},
    ],
)
def test_options_that_do_not_go_together_are_refused(arguments):
    with pytest.raises(ValueError, match="actions"):
        gym.make("workarena_pp.L3-onboard", **arguments)


def test_the_goal_states_the_budget_that_applies(start):
    desktop, task = start("L3-desk-1", actions="grid"), find_task("L3-desk-1")
    budget = desktop.env.spec.max_episode_steps
    assert budget == task.budget("browser", "grid") > task.max_steps
    assert f"You have {budget} actions, the last message included." in desktop.obs["goal"]
    assert str(task.max_steps) not in desktop.obs["goal"]
    assert desktop.obs["chat_messages"][-1]["message"] == desktop.obs["goal"]
    assert "You have 9 actions" in start("L3-desk-1", max_episode_steps=9).obs["goal"]


def test_the_budget_holds_in_a_vector_environment_and_after_pickling():
    id = "workarena_pp.L1-create-incident"
    budget = find_task(id).budget("browser", "grid")
    assert gym.make_vec(id, 1, actions="grid").get_attr("step_limit") == (budget,)
    assert gym.make(pickle.loads(pickle.dumps(gym.spec(id))), actions="grid").spec.max_episode_steps == budget


def test_each_action_of_a_batch_is_a_step_until_one_fails_or_the_budget_ends(start):
    desktop = start(max_episode_steps=7)
    episode = desktop.env.unwrapped.episode
    assert "no action here" in desktop.step("Hm.")
    assert desktop.step([WAIT, WAIT]) == ""
    assert json.loads(desktop.obs["last_action"]) == [WAIT, WAIT]
    assert desktop.step([WAIT, {"type": "fly"}, WAIT]).startswith("Action 2 of 3 failed")
    assert (episode.steps_taken, desktop.info["actions_taken"], desktop.truncated) == (5, 2, False)
    desktop.step([WAIT, WAIT, {"action": "answer", "text": "done"}])
    assert (episode.steps_taken, desktop.truncated, desktop.terminated) == (7, True, False)


def test_a_batch_gets_no_free_steps_from_a_snapshot_that_is_past_the_budget(start):
    longer, shorter = start(), start(max_episode_steps=1)
    longer.step(WAIT)
    shorter.env.reset(options={"snapshot": longer.env.unwrapped.snapshot()})
    shorter.step([WAIT] * 3)
    assert (shorter.info["actions_taken"], shorter.truncated) == (1, True)


def test_the_actions_of_a_batch_share_its_limits(start):
    desktop, half = start(), {"type": "type", "text": "a" * 10_001}
    assert re.match("Action 2 of 2 failed.*20,000 characters", desktop.step([half, half]))
    assert desktop.step(half) == ""


def test_the_step_that_entered_a_value_is_found(start):
    desktop, steps = start(), []
    desktop.go("new/incident")

    def take(**action):
        steps.append(TraceStep(observation=observe(desktop.obs, screenshot="a"), action=json.dumps(action)))
        assert desktop.step(action) == ""

    def entry(name, value, until=None):
        skin = desktop.env.unwrapped.episode.portal.skin
        return entry_of(
            ("incident", 1, name), value, steps[:until], since=0, skin=skin, screen=Screen("pixels")
        )

    for field in ("Impact", "Urgency"):
        x, y = desktop.at("combobox", field)
        take(action="left_click", coordinate=[x, y])
        take(action="left_click", coordinate=[x, y + 30])
        assert desktop.find("combobox", field).value == "1 - High"
    take(action="left_click", coordinate=desktop.at("textbox", "Short description"))
    take(type="type", text="Broken")
    take(action="left_click", coordinate=desktop.at("textbox", "Short description"))
    assert [entry(name, desktop.find("combobox", name.title()).value) for name in ("impact", "urgency")] == [
        2,
        4,
    ]
    assert [entry("short_description", "Broken", until) for until in (None, 5, 4)] == [6, 5, None]


def test_text_is_typed_selected_and_replaced_in_each_vocabulary(start):
    desktop = start()
    desktop.go("new/incident")
    x, y = desktop.at("textbox", "Short description")

    def after(*actions):
        assert desktop.step(list(actions)) == ""
        return desktop.find("textbox", "Short description").value

    assert after({"type": "click", "x": x, "y": y}, {"type": "type", "text": "café one"}) == "café one"
    assert after({"type": "keypress", "keys": ["META", "A"]}, {"type": "type", "text": "a b"}) == "a b"
    assert after({"action": "triple_click", "coordinate": [x, y]}, {"action": "type", "text": "c\td"}) == "c"
    assert after({"name": "type_text_at", "args": {"x": x / 1.28, "y": y / 0.72, "text": "ef"}}) == "ef"
    left = desktop.obs["extra_element_properties"][desktop.find("textbox", "Short description").bid]["bbox"][
        0
    ]
    assert after({"type": "drag", "path": [[x, y], [left + 2, y]]}, {"action": "key", "text": "Delete"}) == ""
    assert "300 line breaks" in desktop.step({"action": "type", "text": "a\t" * 301})
    assert "no address bar" in desktop.step({"action": "key", "text": "ctrl+l"})
    assert "only reaches addresses" in desktop.step({"action": "navigate", "url": "file:///"})
    assert desktop.find("textbox", "Short description").value == ""


@pytest.mark.parametrize("skin", ["default", "legacy", "modern"])
def test_a_drop_down_list_shows_in_the_screenshot_and_takes_keys(start, skin):
    desktop = start(skin=skin, screenshot=True)
    desktop.go("new/incident")
    x, y = map(int, desktop.at("combobox", "Impact"))
    before = desktop.obs["screenshot"]
    desktop.do("left_click", coordinate=[x, y])
    below = np.s_[y + 20 : y + 70, x - 100 : x]
    assert (desktop.obs["screenshot"][below] != before[below]).any()
    desktop.do("type", text="2\n")
    assert desktop.find("combobox", "Impact").value == "2 - Medium"


def test_the_browsers_own_keys_go_back_and_between_tabs(start):
    desktop = start()
    desktop.go("list/incident")
    listed = desktop.obs["url"]
    desktop.do("left_click", coordinate=desktop.at("link", "New"))
    desktop.do("key", text="alt+Left")
    desktop.do("key", text="F5")
    assert desktop.obs["url"] == listed
    desktop.do("left_click", coordinate=desktop.at("link", "New"), text="ctrl")
    (active,) = desktop.obs["active_page_index"]
    desktop.do("key", text="ctrl+Tab")
    assert desktop.obs["active_page_index"] == [1 - active]
    desktop.do("key", text="ctrl+w")
    assert len(desktop.obs["open_pages_urls"]) == 1
    assert "only tab" in desktop.step({"action": "key", "text": "ctrl+w"})


def test_a_zoom_shows_for_one_step_and_a_snapshot_keeps_it_with_the_pointer(start):
    desktop = start(actions="grid", screenshot=True)
    desktop.do("mouse_move", coordinate=[900, 950])
    whole = desktop.obs["screenshot"]
    desktop.do("zoom", region=[0, 0, 500, 500])
    zoomed = desktop.obs["screenshot"]
    assert zoomed.shape == whole.shape
    assert np.abs(zoomed[::2, ::2].astype(int) - whole[:360, :640]).mean() < 8 < np.abs(zoomed - whole).mean()
    desktop.restore()
    assert np.array_equal(desktop.obs["screenshot"], zoomed)
    assert list(desktop.obs["cursor_position"]) == [900, 950]
    assert desktop.obs in desktop.env.observation_space
    desktop.step(Oracle(desktop.env).act(desktop.obs))
    assert np.array_equal(desktop.obs["screenshot"], whole)


@pytest.mark.parametrize("skin", ["default", pytest.param("legacy", marks=pytest.mark.slow)])
def test_the_file_chooser_offers_the_tasks_files_and_no_other(start, skin):
    desktop = start("L2-import-hires", skin=skin)
    assert "click its field" in desktop.obs["goal"]
    desktop.go("import")
    field = desktop.at("button", "Sheet")
    desktop.do("left_click", coordinate=field)
    assert "Nothing has been saved" in desktop.find("alertdialog").text
    desktop.do("key", text="Escape")
    for name in ("a.csv", "b.csv"):
        save_file(desktop.env.unwrapped.episode.portal, File(name, name.encode()), "A test")
    desktop.do("left_click", coordinate=field)
    desktop.do("type", text=f"{__file__}\n")
    assert "Choose one of the files" in desktop.find("alertdialog").text
    desktop.do("left_click", coordinate=desktop.at("button", "b.csv"))
    desktop.restore()
    desktop.do("left_click", coordinate=desktop.at("button", "Open"))
    assert (desktop.find("alertdialog"), desktop.find("button", "Sheet").value) == (None, "b.csv")
    desktop.do("key", text="space Down Return")
    assert desktop.find("button", "Sheet").value == "a.csv"


def test_the_file_chooser_goes_with_the_page_that_opened_it(start):
    desktop = start("L2-import-hires")
    desktop.do("left_click", coordinate=desktop.at("button", "Files"))
    desktop.do("left_click", coordinate=desktop.at("link", "Import users"))
    desktop.do("left_click", coordinate=desktop.at("button", "Sheet"))
    assert desktop.find("alertdialog")
    desktop.do("go_back")
    assert not desktop.find("alertdialog")


def test_a_double_click_that_chooses_a_file_and_then_leaves_the_page_raises_nothing(start):
    desktop = start("L2-import-hires")
    save_file(desktop.env.unwrapped.episode.portal, File("a.csv", b"a"), "A test")
    desktop.go("import")
    desktop.do("left_click", coordinate=desktop.at("button", "Sheet"))
    desktop.do("type", text="a.csv")
    link_beneath = (
        "Object.assign(document.createElement('a'), {href: '?again', style: 'position: fixed; inset: 0'})"
    )
    desktop.env.unwrapped.page.frame("content").evaluate(f"document.body.append({link_beneath})")
    desktop.do("double_click", coordinate=desktop.at("button", "Open"))
    assert desktop.obs["url"].endswith("?again")


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[2] / "docs/computer-use.md").read_text(encoding="utf-8")
    names = {}
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0], names)
    assert names["terminated"]
    assert read_screen(names["obs"]["axtree_object"]).get("searchbox", "Filter menu").value == "incidents"
