"""The oracle beside another agent: what it would do at each step, and which steps it takes itself."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import gymnasium

from workarena_pp.agents.base import Choice
from workarena_pp.common.dice import Dice
from workarena_pp.common.errors import Unrecoverable
from workarena_pp.oracle import Oracle
from workarena_pp.traces.format import EpisodeKey, Label, RunSettings
from workarena_pp.traces.observing import target_box


class Teacher:
    def __init__(self, env: gymnasium.Env[Any, Any], key: EpisodeKey, settings: RunSettings) -> None:
        self._env, self._key, self._settings = env, key, settings
        self._oracle: Oracle | None = None
        self._has_failed = False

    def label(self, obs: Mapping[str, Any]) -> Label | None:
        """Returns what the oracle would do, or None if it fails, since that must not affect the episode."""
        try:
            oracle = self._oracle = self._oracle or Oracle(self._env)
            action = oracle.act(obs)
            target = target_box(obs, action, self._settings.screen)
            return Label(action=action, thought=oracle.thought, target=target, guessed=oracle.guessed)
        except Unrecoverable as why:
            return Label(unrecoverable=str(why) or "No action can still win.")
        except Exception as error:
            if self._settings.labels and not self._has_failed:
                print(f"{self._key.name}: a step has no label. The oracle raised {error!r}", file=sys.stderr)
            self._has_failed = True
            return None

    def takes(self, number: int) -> bool:
        """Tells whether the oracle takes the step of that number, counted from 1, if it has an action."""
        first, rate = self._settings.takeover_from, self._settings.takeover_rate
        if not (first or rate) or number < (first or 1):
            return False
        return Dice("takeover", *self._key, number).chance(rate or 1)


def overruled(choice: Choice, label: Label) -> Choice:
    """Puts the oracle's step in the agent's place, and keeps the signatures that a provider wants back."""
    echo = choice.echo
    if echo and "reasoning_content" in echo:
        echo = echo | {"reasoning_content": label.thought}
    return replace(choice, action=label.action, thought=label.thought, slip=False, echo=echo)
