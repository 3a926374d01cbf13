"""The environment that `gym.make(id, interface="tools")` returns."""

import difflib
import json
import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import gymnasium as gym

from workarena_pp.agents.replies import Call, parse_call
from workarena_pp.episode import Episode
from workarena_pp.grading import Verdict
from workarena_pp.portal.schema import InvalidValue
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.registry import CURRICULUM_SEEDS, Task, build_episode, check_interface, find_task
from workarena_pp.scenario import Reply
from workarena_pp.tasks.l2.office.terms import CLOCK
from workarena_pp.tools.catalog import TOOLS
from workarena_pp.tools.tool import InvalidCall
from workarena_pp.version import SUITE_VERSION

Observation = dict[str, Any]
Info = dict[str, Any]
SCHEMAS = json.dumps([tool.schema() for tool in TOOLS.values()])
LONGEST_ACTION = 100_000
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


class ToolEnv(gym.Env[Observation, Any]):
    """An office task with function calls in place of a browser.

    An observation has the `goal`, the `tools` and the last call's `result` as JSON, `last_action` and
    `last_action_error`. An invalid call costs a step, changes nothing and is explained.
    """

    def __init__(
        self, task_id: str, *, reward: str = "sparse", screenshot: bool = False, skin: str = "default"
    ) -> None:
        """`screenshot` and `skin` are taken so that one call can make either interface. They change nothing."""
        self._spec = find_task(task_id)
        check_interface(self._spec, "tools")
        if reward not in ("sparse", "dense"):
            raise ValueError(f"reward must be 'sparse' or 'dense', not {reward!r}.")
        self.reward = reward
        self.task: ToolTask | None = None
        self.action_space = Anything("directory_search()")
        keys = ("goal", "tools", "result", "last_action", "last_action_error")
        self.observation_space = gym.spaces.Dict({key: Anything() for key in keys})
        self._ended = False
        self._progress = 0.0
        self._verdict: Verdict | None = None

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
        self.task = ToolTask(self._spec, seed, build_episode(self._spec.id, seed))
        self._ended, self._progress, self._verdict = False, 0.0, None
        # What the browser's header shows.
        context = {"signed_in_as": self.task.episode.portal.user_name, "clock": CLOCK}
        task_info = {"seed": seed, "task_id": self._spec.id, "suite_version": SUITE_VERSION}
        return self._observe(self.task.episode, context), {"task_info": task_info}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if self.task is None or self._ended:
            state = "The episode has ended" if self.task else "No episode has started"
            raise gym.error.ResetNeeded(f"{state}: call reset() before step().")
        episode, error = self.task.episode, ""
        writes = episode.portal.store.writes
        try:
            call = _read(action)
            tool = TOOLS[call.name]
            result = tool.run(episode.portal, tool.read(call.args, call.kwargs))
        except (InvalidCall, InvalidRecord, InvalidValue) as invalid:
            error = str(invalid)
            result = {"error": error}
        reply = result if isinstance(result, Reply) else None
        # Most calls only read, which leaves the verdict as it was.
        if reply or self._verdict is None or episode.portal.store.writes != writes:
            self._verdict = episode.grader.grade(reply)
        verdict = self._verdict
        task_info = verdict.as_info()
        if self._spec.level == 3:
            task_info["policy_opened"] = episode.policy_opened
        gained, self._progress, self._ended = verdict.progress - self._progress, verdict.progress, bool(reply)
        observation = self._observe(episode, {"sent": True} if reply else result, action, error)
        reward = gained if self.reward == "dense" else float(verdict.success)
        return observation, reward, self._ended, False, {"task_info": task_info}

    def close(self) -> None:
        if self.task:
            self.task.episode.portal.close()
        self.task = None

    def _observe(self, episode: Episode, result: object, action: object = "", error: str = "") -> Observation:
        return {
            "goal": episode.goal,
            "tools": SCHEMAS,
            "result": json.dumps(result, ensure_ascii=False),
            "last_action": action if isinstance(action, str) else repr(action),
            "last_action_error": error,
        }


def _read(action: object) -> Call:
    call = None
    if isinstance(action, str):
        call = parse_call(action) if len(action) <= LONGEST_ACTION else None
    elif isinstance(action, Mapping) and isinstance(action.get("name"), str):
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
