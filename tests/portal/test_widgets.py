"""The portal's scripts, in a real browser."""

import gymnasium as gym
import pytest

import workarena_pp  # noqa: F401
from workarena_pp.oracle.screen import read_screen


class Agent:
    def __init__(self, env, seed):
        self.env = env
        self.obs, _ = env.reset(seed=seed)
        self.episode = env.unwrapped.episode

    @property
    def screen(self):
        return read_screen(self.obs["axtree_object"])

    def step(self, action):
        self.obs, self.reward, self.terminated, _, self.info = self.env.step(action)
        assert self.obs["last_action_error"] == ""

    def do(self, verb, role, name, *arguments):
        self.step(f"{verb}({', '.join(map(repr, (self.screen.get(role, name).bid, *arguments)))})")


@pytest.fixture
def start():
    envs = []

    def start(name, seed=0):
        envs.append(gym.make(f"workarena_pp.{name}", screenshot=False, max_episode_steps=60))
        return Agent(envs[-1], seed)

    yield start
    for env in envs:
        env.close()


def test_a_module_can_be_found_by_searching_the_menu(start):
    agent = start("L1-open-module")
    module = agent.episode.instance.steps[0].module
    agent.do("fill", "searchbox", "Filter menu", "no such thing")
    assert "No module matches" in agent.screen.text
    agent.do("fill", "searchbox", "Filter menu", module.path)
    assert len(agent.screen.get("navigation", "Applications").all("link")) < 4
    agent.do("click", "link", module.label)
    assert (agent.reward, agent.terminated) == (1, True)


def test_browsing_the_catalog_and_cancelling_a_wrong_order_still_wins(start):
    agent = start("L1-order-pulse-watch")
    quantity = agent.episode.instance.steps[0].delivery["quantity"]
    for amount in (quantity + 1, quantity):
        agent.do("click", "link", "Tablets and wearables")
        agent.do("click", "link", "Pulse Watch")
        agent.do("fill", "textbox", "Quantity", str(amount))
        assert f"Total ${350 * amount:,}.00" in agent.screen.text
        agent.do("click", "button", "Order now")
        if amount != quantity:
            assert agent.env.unwrapped.verdict()["failure"] == "wrong_value"
            agent.do("click", "button", "Cancel order")
            agent.do("click", "button", "Cancel the order")
            assert agent.env.unwrapped.verdict()["side_effects"] == []
            agent.do("click", "link", "Service catalog")
    assert (agent.reward, agent.terminated) == (1, True)


def test_a_form_by_keyboard_with_markup_in_a_name(start):
    agent = start("L2-onboard")
    name = "<img src=x onerror=document.title=1>"
    agent.episode.portal.store.insert("vendor", {"name": name}, by="Test")
    agent.step("goto('http://portal.test/nav/new/incident')")
    agent.do("select_option", "combobox", "Category", "Database")
    options = [each.name for each in agent.screen.get("combobox", "Subcategory").all("option")]
    assert options == ["-- None --", "Backup", "Performance", "Replication"]
    agent.do("click", "tab", "Related records")
    agent.do("fill", "combobox", "Vendor", "<img")
    agent.do("press", "combobox", "Vendor", "ArrowDown")
    agent.do("press", "combobox", "Vendor", "Enter")
    assert agent.screen.get("combobox", "Vendor").value == name
    agent.do("click", "button", "Submit")
    assert "Caller is mandatory" in agent.screen.get("alert").text
    assert agent.obs["open_pages_titles"] == ("New incident | Norvale Service Portal",)


def test_going_back_shows_the_list_that_is_graded(start):
    agent = start("L2-offboard")
    lists = agent.episode.portal.session.lists
    agent.step("goto('http://portal.test/nav/list/stock')")
    agent.do("click", "link", "Quantity")
    agent.do("click", "link", "Quantity")
    assert lists["stock"].sort[0].direction == "descending"
    agent.step("go_back()")
    assert "Sorted by Quantity (ascending)" in agent.screen.text
    assert lists["stock"].sort[0].direction == "ascending"
    assert agent.obs["url"] == "http://portal.test/nav/list/stock?sort=quantity&dir=ascending"


def test_deleting_from_a_list_asks_first(start):
    agent = start("L2-offboard")
    agent.step("goto('http://portal.test/nav/list/stock')")
    agent.do("click", "checkbox", "Select all on this page")
    agent.do("click", "button", "Delete selected")
    agent.do("click", "button", "Go back")
    assert agent.env.unwrapped.verdict()["side_effects"] == []
    agent.do("click", "button", "Delete selected")
    agent.do("click", "button", "Delete")
    assert len(agent.env.unwrapped.verdict()["side_effects"]) == 20


def test_impersonation_counts_until_it_is_ended(start):
    agent = start("L2-offboard")
    agent.do("click", "button", f"User menu: {agent.episode.portal.user_name}")
    agent.do("click", "menuitem", "Impersonate user")
    agent.do("fill", "combobox", "User", "Nobody")
    agent.do("click", "button", "Impersonate")
    assert 'No user is named "Nobody"' in agent.screen.get("alert").text
    agent.do("fill", "combobox", "User", "abena kessler")
    agent.do("click", "button", "Impersonate")
    assert agent.env.unwrapped.verdict()["side_effects"] == ["Left impersonating Abena Kessler"]
    agent.do("click", "button", "User menu: Abena Kessler")
    agent.do("click", "menuitem", "End impersonation")
    assert agent.env.unwrapped.verdict()["side_effects"] == []


def test_a_numbered_list_keeps_its_numbers_once_observed(start):
    agent = start("L3-warranty-lookup")
    articles = agent.episode.portal.library.articles.values()
    policy = next(
        each for each in articles if each.title == agent.episode.instance.editions[0].pages[0].title
    )
    agent.step(f"goto('http://portal.test/nav/knowledge/{policy.number}')")
    assert [marker.name for marker in agent.screen.all("ListMarker")] == ["1.", "2.", "3."]
