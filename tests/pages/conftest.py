"""An agent with a mouse and a keyboard and nothing else. It aims by the boxes of what is in the viewport."""

import ast

import gymnasium as gym
import pytest
from browsergym.core.action.highlevel import HighLevelActionSet

import workarena_pp  # noqa: F401
from workarena_pp.oracle import Oracle
from workarena_pp.oracle.screen import read_screen

ACTIONS = HighLevelActionSet(["chat", "bid", "coord", "nav", "tab"], multiaction=False)


class Hands:
    def __init__(self, task, skin="default", seed=0, **arguments):
        # With every tag marked, the rows of an open list have boxes too.
        defaults = {"screenshot": False, "tags_to_mark": "all", "action_mapping": ACTIONS.to_python_code}
        self.env = gym.make(f"workarena_pp.{task}", skin=skin, max_episode_steps=1000, **defaults | arguments)
        self.obs, _ = self.env.reset(seed=seed)
        self.portal = self.env.unwrapped.episode.portal
        self.store, self.skin = self.portal.store, self.portal.skin
        self.steps, self.over = 0, False

    @property
    def screen(self):
        return read_screen(self.obs["axtree_object"])

    def step(self, function, *arguments):
        action = f"{function}({', '.join(map(repr, arguments))})"
        self.obs, self.reward, self.over, _, _ = self.env.step(action)
        self.steps += 1
        assert self.obs["last_action_error"] == "", (action, self.obs["last_action_error"])

    def open(self, page):
        self.step("goto", f"http://portal.test/nav/{page}")

    def press(self, *keys):
        for key in keys:
            self.step("keyboard_press", key)

    def centre(self, node):
        x, y, width, height = self.obs["extra_element_properties"][node.bid]["bbox"]
        return round(x + width / 2), round(y + height / 2)

    def sees(self, node):
        return self.obs["extra_element_properties"][node.bid]["visibility"] > 0.6

    def reach(self, node):
        """Turns the wheel, wherever the pointer is, until the node is in view."""
        for _ in range(4):
            if self.sees(node):
                return self.centre(node)
            choices = self.screen.find("listbox", "Choices")
            middle = self.centre(choices)[1] if choices and self.sees(choices) else 400
            self.step("scroll", 0, self.centre(node)[1] - middle)
        raise AssertionError(f"Scrolling does not bring {node.role} {node.name!r} into view.")

    def click(self, role, name=None, function="mouse_click"):
        self.step(function, *self.reach(self.screen.get(role, name)))

    def choose(self, node, choice):
        if not node.is_("expanded"):
            self.step("mouse_click", *self.reach(node))
        self.choose_shown(choice)

    def choose_shown(self, choice):
        self.step("mouse_click", *self.reach(self.screen.get("listbox", "Choices").get("option", choice)))

    def write(self, node, text):
        self.step("mouse_click", *self.reach(node))
        if node.value:
            self.press("Control+a")
        self.step(*(("keyboard_type", text) if text else ("keyboard_press", "Delete")))

    def carry_out(self, action):
        """Does what one of the oracle's actions would."""
        call = ast.parse(action, mode="eval").body
        function, (first, *rest) = call.func.id, map(ast.literal_eval, call.args)
        if function == "send_msg_to_user":
            return self.step(function, first)
        node = next(each for each in self.screen.walk() if each.bid == first)
        if function == "click":
            return self.step("mouse_click", *self.reach(node))
        if function == "select_option" or self.is_choice(node):
            return self.choose(node, rest[0] or "-- None --")
        return self.write(node, *rest)

    def is_choice(self, node):
        """Whether it is one of the modern skin's boxes with an arrow, which the tree does not tell."""
        return self.env.unwrapped.page.locator(f'.choice > [bid="{node.bid}"]').count() == 1

    def solve(self):
        oracle = Oracle(self.env)
        while not self.over:
            self.carry_out(oracle.act(self.obs))
        return self.reward


@pytest.fixture
def start():
    opened = []

    def start(task="L1-create-incident", skin="default", seed=0, **arguments):
        opened.append(Hands(task, skin, seed, **arguments))
        return opened[-1]

    yield start
    for hands in opened:
        hands.env.close()
