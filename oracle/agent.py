"""The oracle as an agent of one episode."""

from collections.abc import Mapping
from typing import Any

import gymnasium

from workarena_pp.oracle.calls import Caller
from workarena_pp.oracle.screen import OracleError
from workarena_pp.oracle.solver import Solver


class Oracle:
    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        """Make one after each `env.reset`."""
        episode = getattr(getattr(env.unwrapped, "task", None), "episode", None)
        if episode is None:
            raise ValueError("The oracle needs a workarena_pp environment that has been reset.")
        self._by_calls = hasattr(type(env.unwrapped), "tools")
        self._solver = Caller(episode.steps) if self._by_calls else Solver(episode.steps)
        self.thought = ""
        """Why it chose its last action."""

    def act(self, obs: Mapping[str, Any]) -> str:
        """The next action, as a BrowserGym action string or a function call."""
        seen = "result" if self._by_calls else "axtree_object"
        if seen not in obs:
            raise ValueError(
                "The oracle reads the accessibility tree, which use_raw_page_output=True leaves out."
            )
        if obs["last_action_error"]:
            raise OracleError(f"{obs['last_action']} failed: {obs['last_action_error']}")
        move = self._solver.next_move(obs[seen])
        if move is None:
            raise OracleError("The oracle has done every step. Make a new one after each reset.")
        self.thought = move.thought
        return move.action
