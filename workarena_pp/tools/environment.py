"""The environment that `gym.make(id, interface="tools")` returns."""

import difflib
import json
from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import numpy as np

from workarena_pp.common.calls import Call, PastLimit, action_text, check_length, read_call
from workarena_pp.common.surrogates import encodable
from workarena_pp.episodes.adapter import EpisodeAdapter, Observation, View
from workarena_pp.episodes.episode import Info
from workarena_pp.episodes.vectors import Observations
from workarena_pp.portal.operations import Refused
from workarena_pp.portal.query import MalformedQuery
from workarena_pp.portal.schema import InvalidValue
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.steps.step import Reply
from workarena_pp.suites.registry import check_interface, find_suite, find_task
from workarena_pp.tasks.l2.office.terms import CLOCK
from workarena_pp.tools.catalog import schemas_of, tools_of
from workarena_pp.tools.tool import InvalidCall, Tool

FORMS = (
    "An action is one call, as \"knowledge_search(words='laptop')\" or as {'name': ..., 'arguments': {...}}."
)


class Anything(gym.Space[Any]):
    """A space that contains every value."""

    def __init__(self, example: object = "") -> None:
        super().__init__()
        self.example = example

    def contains(self, x: Any) -> bool:
        return True

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return self.example

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Anything)


class ToolEnv(EpisodeAdapter):
    """A task with function calls in place of a browser.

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
        dom: bool = False,
        skin: str = "default",
        render_mode: str | None = None,
    ) -> None:
        """`screenshot`, `dom`, `skin` and "rgb_array" are taken so that one call can make either interface."""
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode must be None, 'ansi' or 'rgb_array', not {render_mode!r}.")
        super().__init__(task_id, skin="default", reward=reward)
        task = find_task(task_id)
        check_interface(task, "tools")
        self._site = find_suite(task.suite).site
        self.render_mode = render_mode
        self._shown: dict[str, str] = {}
        """The last observation, without its goal and tools."""
        self.action_space = Anything("knowledge_search('policy')")
        keys = ("goal", "tools", "result", "last_action", "last_action_error")
        self.observation_space = Observations({key: Anything() for key in keys})

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The function schemas, ready for the `tools` argument of the Chat Completions API."""
        return list(json.loads(schemas_of(self._site)))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        episode, view = self._begin(seed, options)
        # What the browser's header shows.
        context = {"signed_in_as": episode.portal.user_name, "clock": CLOCK}
        self._shown = view.get("tools") or _shown(context)
        if "tools" not in view:
            # A browser's last page is not part of this observation.
            episode.portal.looks.latest = {}
        return self._observe(), {"task_info": episode.first_info}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        episode, error = self._started("step"), ""
        if episode.ended:
            raise gym.error.ResetNeeded("The episode has ended: call reset() before step().")
        try:
            call = read_action(action)
            tool = self._tool(call.name)
            result = tool.run(episode.portal, tool.read(call.args, call.kwargs))
        except (InvalidCall, InvalidRecord, InvalidValue, MalformedQuery, PastLimit, Refused) as invalid:
            error = str(invalid)
            result = {"error": error}
        reply = result if isinstance(result, Reply) else None
        reward, task_info = episode.judge(reply)
        if self._site.has_desk and isinstance(result, dict):
            # A shift is too long for its calls to be counted by eye.
            result["calls_made"] = episode.steps_taken
        self._shown = _shown({"sent": True} if reply else result, action, error)
        return self._observe(), reward, episode.ended, False, {"task_info": task_info}

    def render(self) -> Any:
        """The last result as text. There is no screen, so an image is empty."""
        if self.render_mode == "rgb_array":
            return np.zeros((0, 0, 3), dtype=np.uint8)
        return self._shown.get("result", "") if self.render_mode else None

    def close(self) -> None:
        if self.episode:
            self.episode.close()
        self.episode = None

    def _tool(self, name: str) -> Tool:
        tools = tools_of(self._site)
        if name not in tools:
            nearest = difflib.get_close_matches(name[:50], tools, 3, cutoff=0)
            raise InvalidCall(f"There is no tool {name[:50]!r}. The nearest are {', '.join(nearest)}.")
        return tools[name]

    def _view(self) -> View:
        return {"tools": self._shown}

    def _observe(self) -> Observation:
        return {"goal": self._goal("tools"), "tools": schemas_of(self._site), **self._shown}


def _shown(result: object, action: object = "", error: str = "") -> dict[str, str]:
    return {
        "result": encodable(json.dumps(result, ensure_ascii=False)),
        "last_action": encodable(action_text(action)),
        "last_action_error": encodable(error),
    }


def read_action(action: object) -> Call:
    """The call in a text, or in an object with a `name` and `arguments`. Raises `InvalidCall` or `PastLimit`."""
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
    return call
