"""The oracle as an agent of one episode."""

from collections.abc import Mapping
from typing import Any

import gymnasium

from workarena_pp.common.dice import Dice
from workarena_pp.oracle.calls import Caller
from workarena_pp.oracle.desk_calls import DeskCaller
from workarena_pp.oracle.office_calls import OfficeCaller
from workarena_pp.oracle.screen import OracleError
from workarena_pp.oracle.slips import STEPS_PER_SLIP, Slips
from workarena_pp.oracle.solver import Solver
from workarena_pp.steps import Filter, Sort
from workarena_pp.steps.step import Step, branches
from workarena_pp.tasks.instance import Instance


class Oracle:
    def __init__(self, env: gymnasium.Env[Any, Any], *, mistakes: float = 0.0) -> None:
        """Make one after each `env.reset`. `mistakes` is the chance of a slip at each module or value."""
        # An unmodified BrowserEnv has the episode in its task.
        episode = getattr(getattr(env.unwrapped, "task", env.unwrapped), "episode", None)
        if episode is None:
            raise ValueError("The oracle needs a workarena_pp environment that has been reset.")
        self._by_calls = hasattr(type(env.unwrapped), "tools")
        if not 0 <= mistakes <= 1:
            raise ValueError(f"mistakes is a chance from 0 to 1, not {mistakes!r}.")
        if mistakes and self._by_calls:
            raise ValueError("The oracle makes mistakes only in a browser.")
        slips = _slips(episode.instance, mistakes) if mistakes else None
        steps, portal = episode.instance.steps, episode.portal
        caller = DeskCaller if portal.site.has_desk else OfficeCaller if portal.site.has_office else Caller
        self.solver = caller(steps) if self._by_calls else Solver(steps, portal.skin, slips)
        self.step: Step | None = None
        """The step that its last action belongs to."""
        self.thought = ""
        """Why it chose its last action."""
        self.slipped = False
        """Whether that action was a deliberate mistake."""
        self.guessed = False
        """Whether that action puts back an overwritten value which the episode never showed."""

    def act(self, obs: Mapping[str, Any]) -> str:
        """The next action, as a BrowserGym action string or a function call."""
        seen = "result" if self._by_calls else "axtree_object"
        if seen not in obs:
            raise ValueError(
                "The oracle reads the accessibility tree, which use_raw_page_output=True leaves out."
            )
        if obs["last_action_error"]:
            raise OracleError(f"{obs['last_action']} failed: {obs['last_action_error']}")
        move = self.solver.next_move(obs[seen])
        if move is None:
            raise OracleError("The oracle has done every step. Make a new one after each reset.")
        self.step, self.thought, self.slipped = move.step, move.thought, move.slip
        return move.action


def _slips(instance: Instance, chance: float) -> Slips:
    graded = [step.table for step in next(branches(instance.steps)) if isinstance(step, Filter | Sort)]
    dice = Dice("slips", instance.task.id, instance.seed)
    return Slips(chance, instance.task.max_steps // STEPS_PER_SLIP, dice, graded)
