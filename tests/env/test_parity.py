"""Our environment and an unmodified BrowserEnv, side by side. PARITY_TASKS=all compares far more."""

import os

import pytest
from browsergym.core.action.highlevel import HighLevelActionSet
from browsergym.utils.obs import flatten_axtree_to_str, flatten_dom_to_str

from workarena_pp import list_tasks
from workarena_pp.env.environment import PortalEnv
from workarena_pp.env.stock import stock_browsergym, stock_env
from workarena_pp.oracle import Oracle
from workarena_pp.oracle.screen import read_screen

ONE_OF_EACH_KIND = {task.family: task.id for task in reversed(list_tasks(level=1))}.values()
# Sorting has the pages of filtering, and the last test is on a form.
OTHER_KINDS = [task for task in ONE_OF_EACH_KIND if "-sort-" not in task and "-create-" not in task]
CASES = [(task, "default") for task in (*OTHER_KINDS, "workarena_pp.L3-offboard")]
CASES += [("workarena_pp.L1-open-module", "legacy")]
# A step of the stock environment takes seconds, so by default only the start of each episode is compared.
MAX_STEPS = 3
if os.environ.get("PARITY_TASKS") == "all":
    TASKS = {
        (task.level, task.id if task.level == 1 else task.family): task.id
        for task in list_tasks()
        if (task.difficulty or 1) <= 2
    }.values()
    CASES = [(task, "default") for task in TASKS]
    CASES += [(task, skin) for task in ONE_OF_EACH_KIND for skin in ("legacy", "modern")]
    MAX_STEPS = 1000

ACTIONS = HighLevelActionSet()
WAIT_UNTIL_IDLE = """
for tab in page.context.pages:
    try:
        tab.wait_for_timeout(30)
        tab.wait_for_function("window.portalIsIdle?.() ?? true", timeout=60_000)
    except Exception:
        if not tab.is_closed():  # A look-up window closes itself.
            raise
"""
SAME_KEYS = (
    "goal",
    "goal_object",
    "url",
    "open_pages_urls",
    "open_pages_titles",
    "active_page_index",
    "extra_element_properties",
    "focused_element_bid",
    "last_action",
    "last_action_error",
)


def patient_action(action):
    """BrowserEnv's own timeouts and sleep would make it the flaky side on a busy machine."""
    return ACTIONS.to_python_code(action).replace("timeout=500", "timeout=60_000") + WAIT_UNTIL_IDLE


@pytest.fixture(scope="module", autouse=True)
def stock_browser():
    with stock_browsergym():
        yield


class Pair:
    def __init__(self, ours, stock):
        self.ours, self.stock = ours, stock
        self.obs, info = ours.reset(seed=0)
        stock_obs, stock_info = stock.reset(seed=0)
        assert info == stock_info
        self.compare(stock_obs)

    def step(self, action):
        self.obs, *outcome, info = self.ours.step(action)
        stock_obs, *stock_outcome, stock_info = self.stock.step(action)
        self.compare(stock_obs)
        assert outcome == stock_outcome
        assert info.keys() == stock_info.keys()
        assert info["task_info"] == stock_info["task_info"]
        return outcome

    def compare(self, stock):
        ours = self.obs
        assert ours.keys() == stock.keys()
        for key in SAME_KEYS:
            assert ours[key] == stock[key], key
        assert flatten_axtree_to_str(ours["axtree_object"]) == flatten_axtree_to_str(stock["axtree_object"])
        assert flatten_dom_to_str(ours["dom_object"]) == flatten_dom_to_str(stock["dom_object"])
        assert said(ours) == said(stock)
        assert ours["screenshot"].shape == stock["screenshot"].shape == (720, 1280, 3)
        # The text cursor blinks, and edges are smoothed a little differently when only a part is repainted.
        difference = abs(ours["screenshot"].astype("int16") - stock["screenshot"]).max(axis=2)
        assert (difference > 32).sum() < 100, ours["last_action"]


def said(obs):
    return [(message["role"], message["message"]) for message in obs["chat_messages"]]


@pytest.fixture
def pair():
    envs = []

    def make(task_id, skin="default"):
        patience = {"pre_observation_delay": 0, "action_mapping": patient_action, "timeout": 60_000}
        envs.extend(
            [PortalEnv(task_id, skin=skin), stock_env(task_id, task_kwargs={"skin": skin}, **patience)]
        )
        return Pair(*envs)

    yield make
    for env in envs:
        env.close()


@pytest.mark.parametrize(("task_id", "skin"), CASES)
def test_an_oracle_episode_looks_the_same_at_every_step(pair, task_id, skin):
    both = pair(task_id, skin)
    oracle = Oracle(both.ours)
    for _ in range(MAX_STEPS):
        reward, terminated, _ = both.step(oracle.act(both.obs))
        if terminated:
            assert reward == 1
            break


def test_actions_that_the_oracle_never_takes_look_the_same(pair):
    both = pair("workarena_pp.L1-create-incident")

    def bid(role, name):
        return repr(read_screen(both.obs["axtree_object"]).get(role, name).bid)

    both.step(f"click({bid('textbox', 'Work notes')})")
    both.step(f"fill({bid('combobox', 'Caller')}, 'an', True)")
    both.step(f"press({bid('combobox', 'Caller')}, 'ArrowDown')")
    both.step(f"fill({bid('combobox', 'Caller')}, '')")
    both.step(f"hover({bid('button', 'Submit')})\nclick('a99999')")
    both.step("new_tab()")
    both.step("tab_focus(0)")
