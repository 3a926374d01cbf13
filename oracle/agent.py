"""The oracle as an agent of one episode."""

from collections.abc import Mapping
from typing import Any

import gymnasium

from workarena_pp.dice import Dice
from workarena_pp.oracle.calls import Caller
from workarena_pp.oracle.screen import OracleError
from workarena_pp.oracle.slips import STEPS_PER_SLIP, Slips
from workarena_pp.oracle.solver import Solver
from workarena_pp.scenario import branches
from workarena_pp.tasks.l1.steps import Filter, Sort


class Oracle:
    def __init__(self, env: gymnasium.Env[Any, Any], *, mistakes: float = 0.0) -> None:
        """Make one after each `env.reset`. `mistakes` is the chance of a slip at each module or value."""
        task: Any = getattr(env.unwrapped, "task", None)
        episode = getattr(task, "episode", None)
        if episode is None:
            raise ValueError("The oracle needs a workarena_pp environment that has been reset.")
        self._by_calls = hasattr(type(env.unwrapped), "tools")
        if not 0 <= mistakes <= 1:
            raise ValueError(f"mistakes is a chance from 0 to 1, not {mistakes!r}.")
        if mistakes and self._by_calls:
            raise ValueError("The oracle makes mistakes only in a browser.")
        slips = _slips(task, mistakes) if mistakes else None
        self._solver = (
            Caller(episode.steps) if self._by_calls else Solver(episode.steps, episode.portal.skin, slips)
        )
        self.thought = ""
        """Why it chose its last action."""
        self.slipped = False
        """Whether that action was a deliberate mistake."""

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
        self.thought, self.slipped = move.thought, move.slip
        return move.action


def _slips(task: Any, chance: float) -> Slips:
    graded = [step.table for step in next(branches(task.episode.steps)) if isinstance(step, Filter | Sort)]
    dice = Dice("slips", task.spec.id, task.seed)
    return Slips(chance, task.spec.max_steps // STEPS_PER_SLIP, dice, graded)
