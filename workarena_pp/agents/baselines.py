"""The agents that need no model: the ceiling, two floors, and a script."""

from collections.abc import Iterable
from typing import Any

import gymnasium

from workarena_pp.agents.base import AgentFailure, Choice, Turn
from workarena_pp.common.dice import Dice
from workarena_pp.common.screens import COMPUTER_USE, Screen
from workarena_pp.oracle import Oracle
from workarena_pp.oracle.computer import computer
from workarena_pp.traces.format import EpisodeKey

DONE = "send_msg_to_user('done')"


class OracleAgent:
    def __init__(self, env: gymnasium.Env[Any, Any], mistakes: float) -> None:
        self._oracle = Oracle(env, mistakes=mistakes)

    def act(self, turn: Turn) -> Choice:
        action = self._oracle.act(turn.raw)
        return Choice(action, self._oracle.thought, slip=self._oracle.slipped)


class NoopAgent:
    """Says at once that it has finished."""

    def act(self, turn: Turn) -> Choice:
        return Choice(DONE)


class RandomAgent:
    """Clicks anything clickable in view or calls any tool, and now and then says that it has finished."""

    MEAN_STEPS = 10

    def __init__(self, key: EpisodeKey, actions: str = "bid") -> None:
        self._screen = Screen(actions) if actions in COMPUTER_USE else None
        self._dice = Dice("random agent", key.task, key.seed, key.repeat)

    def act(self, turn: Turn) -> Choice:
        if turn.tools:
            tool = self._dice.pick(turn.tools)["function"]["name"]
            return Choice(f"{tool}()" if self._dice.pick(range(self.MEAN_STEPS)) else DONE)
        elements = turn.raw["extra_element_properties"]
        bids = sorted(bid for bid, each in elements.items() if each["clickable"] and each["visibility"])
        if not bids or self._dice.pick(range(self.MEAN_STEPS)) == 0:
            return Choice(DONE)
        bid = self._dice.pick(bids)
        if self._screen:
            left, top, width, height = elements[bid]["bbox"] or (0, 0, 0, 0)
            middle = self._screen.coordinate((left + width / 2, top + height / 2))
            return Choice(computer("left_click", coordinate=middle))
        return Choice(f"click({bid!r})")


class ScriptedAgent:
    def __init__(self, actions: Iterable[str]) -> None:
        self._actions = iter(actions)

    def act(self, turn: Turn) -> Choice:
        action = next(self._actions, None)
        if action is None:
            raise AgentFailure("The script has no more actions.")
        return Choice(action)
