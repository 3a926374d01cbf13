"""The environment that `gym.make(id, interface="tools")` returns."""

import copy
import difflib
import json
import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import gymnasium as gym
import numpy as np

from workarena_pp.calls import Call, PastLimit, action_text, check_length, read_call
from workarena_pp.episode import Episode
from workarena_pp.portal.schema import InvalidValue
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.referee import Referee, check_reward
from workarena_pp.registry import CURRICULUM_SEEDS, Task, build_episode, check_interface, find_task
from workarena_pp.scenario import Reply
from workarena_pp.tasks.l2.office.terms import CLOCK
from workarena_pp.tools.catalog import TOOLS
from workarena_pp.tools.tool import InvalidCall
from workarena_pp.version import SUITE_VERSION

Observation = dict[str, Any]
Info = dict[str, Any]
SCHEMAS = json.dumps([tool.schema() for tool in TOOLS.values()])
FORMS = "An action is one call, as \"crm_search(status='Lead')\" or as {'name': ..., 'arguments': {...}}."


class Anything(gym.Space[Any]):
    def __init__(self, example: object = "") -> None:
        super().__init__()
        self.example = example

    def contains(self, x: Any) -> bool:
        return True

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return self.example

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Anything)


@dataclass(frozen=True)
class ToolTask:
    spec: Task
    seed: int
    episode: Episode
    referee: Referee


class ToolEnv(gym.Env[Observation, Any]):
    """An office task with function calls in place of a browser.

    An observation has the `goal`, the `tools` and the last call's `result` as JSON, `last_action` and
    `last_action_error`. An invalid call costs a step, changes nothing and is explained.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        task_id: str,
        *,
        reward: str = "sparse",
        screenshot: bool = False,
        skin: str = "default",
        render_mode: str | None = None,
    ) -> None:
        """`screenshot`, `skin` and "rgb_array" are taken so that one call can make either interface."""
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode must be None, 'ansi' or 'rgb_array', not {render_mode!r}.")
        self.render_mode = render_mode
        self._shown = ""
        self._spec = find_task(task_id)
        check_interface(self._spec, "tools")
        check_reward(reward)
        self.reward = reward
        self.task: ToolTask | None = None
        self.action_space = Anything("directory_search()")
        keys = ("goal", "tools", "result", "last_action", "last_action_error")
        self.observation_space = gym.spaces.Dict({key: Anything() for key in keys})
        self._task_info: Info | None = None

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The function schemas, ready for the `tools` argument of the Chat Completions API."""
        return list(json.loads(SCHEMAS))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        seed = None if seed is None else operator.index(seed)
        super().reset(seed=seed)
        self.close()
        if seed is None:
            seed = int(self.np_random.integers(CURRICULUM_SEEDS.stop, 2**31))
        episode = build_episode(self._spec.id, seed)
        referee = Referee(episode, level=self._spec.level, reward=self.reward)
        self.task, self._task_info = ToolTask(self._spec, seed, episode, referee), None
        # What the browser's header shows.
        context = {"signed_in_as": self.task.episode.portal.user_name, "clock": CLOCK}
        task_info = {"seed": seed, "task_id": self._spec.id, "suite_version": SUITE_VERSION}
        return self._observe(self.task.episode, context), {"task_info": task_info}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if self.task is None or self.task.referee.ended:
            state = "The episode has ended" if self.task else "No episode has started"
            raise gym.error.ResetNeeded(f"{state}: call reset() before step().")
        episode, error = self.task.episode, ""
        before = _graded_state(episode)
        try:
            call = _read(action)
            tool = TOOLS[call.name]
            result = tool.run(episode.portal, tool.read(call.args, call.kwargs))
        except (InvalidCall, InvalidRecord, InvalidValue, PastLimit) as invalid:
            error = str(invalid)
            result = {"error": error}
        reply = result if isinstance(result, Reply) else None
        reward = 0.0
        # Most calls only read, which leaves the verdict as it was.
        if reply or self._task_info is None or _graded_state(episode) != before:
            reward, self._task_info = self.task.referee.judge(reply)
        observation = self._observe(episode, {"sent": True} if reply else result, action, error)
        return (
            observation,
            reward,
            self.task.referee.ended,
            False,
            {"task_info": copy.deepcopy(self._task_info)},
        )

    def verdict(self) -> Info:
        """The whole `task_info` as things stand, which names the expected records and values."""
        if self.task is None:
            raise gym.error.ResetNeeded("No episode has started: call reset() before verdict().")
        return self.task.referee.verdict()

    def render(self) -> Any:
        """The last result as text. There is no screen, so an image is empty."""
        if self.render_mode == "rgb_array":
            return np.zeros((0, 0, 3), dtype=np.uint8)
        return self._shown if self.render_mode else None

    def close(self) -> None:
        if self.task:
            self.task.episode.portal.close()
        self.task = None

    def _observe(self, episode: Episode, result: object, action: object = "", error: str = "") -> Observation:
        self._shown = json.dumps(result, ensure_ascii=False)
        return {
            "goal": episode.goal,
            "tools": SCHEMAS,
            "result": self._shown,
            "last_action": action_text(action),
            "last_action_error": error,
        }


def _graded_state(episode: Episode) -> tuple[int, int]:
    return episode.portal.store.writes, len(episode.portal.session.articles_opened)


def _read(action: object) -> Call:
    call = None
    if isinstance(action, str):
        call = read_call(action)
    elif isinstance(action, Mapping) and isinstance(action.get("name"), str):
        check_length(action_text(action))
        arguments = action.get("arguments") or {}
        if isinstance(arguments, str):
            try:
                arguments = json.loads(arguments)
            except (ValueError, RecursionError):
                raise InvalidCall("The arguments are not valid JSON.") from None
        call = Call(action["name"], (), dict(arguments)) if isinstance(arguments, Mapping) else None
    if call is None:
        raise InvalidCall(FORMS)
    if call.name not in TOOLS:
        nearest = difflib.get_close_matches(call.name[:50], TOOLS, 3, cutoff=0)
        raise InvalidCall(f"There is no tool {call.name[:50]!r}. The nearest are {', '.join(nearest)}.")
    return call
