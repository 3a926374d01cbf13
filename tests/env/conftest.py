import gymnasium as gym
import pytest

import workarena_pp  # noqa: F401
from workarena_pp.oracle.screen import read_screen


class Session:
    """An episode driven by role and name, which keeps the latest observation."""

    def __init__(self, task, seed=0, **arguments):
        arguments = {"screenshot": False, "max_episode_steps": 1000} | arguments
        self.env = gym.make(f"workarena_pp.{task}", **arguments)
        self.reset(seed)

    def reset(self, seed=0):
        self.obs, self.info = self.env.reset(seed=seed)

    @property
    def page(self):
        return self.env.unwrapped.page

    @property
    def content(self):
        return self.page.frame("content")

    @property
    def screen(self):
        return read_screen(self.obs["axtree_object"])

    def bid(self, role, name=None):
        return self.screen.get(role, name).bid

    def step(self, action):
        """Returns the action's error."""
        self.obs, self.reward, self.terminated, _, self.info = self.env.step(action)
        return self.obs["last_action_error"]

    def do(self, function, role, name, *arguments):
        return self.step(f"{function}({', '.join(map(repr, (self.bid(role, name), *arguments)))})")


@pytest.fixture
def start():
    sessions = []

    def start(task="L1-create-incident", **arguments):
        sessions.append(Session(task, **arguments))
        return sessions[-1]

    yield start
    for session in sessions:
        session.env.close()
