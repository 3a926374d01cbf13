"""The environment of one session of `serve`, in its worker process."""

import base64
from collections.abc import Mapping
from typing import Any

import gymnasium

from workarena_pp.agents.loading import action_options
from workarena_pp.common.calls import PastLimit, action_text
from workarena_pp.servers.functions import WrittenCall, function_schemas, write_call
from workarena_pp.servers.options import ResetOptions
from workarena_pp.suites.registry import find_task
from workarena_pp.tools.environment import read_action
from workarena_pp.tools.tool import InvalidCall
from workarena_pp.traces.observing import observe, screenshot_png

Json = dict[str, Any]
FORMS = "An action is one call, as \"click('a12')\" or as {'name': ..., 'arguments': {...}}."


class EnvSession:
    """One client's environment, whose public methods are the requests that a worker takes."""

    def __init__(self) -> None:
        self._env: gymnasium.Env[Any, Any] | None = None
        self._options = ResetOptions()

    def reset(self, given: Json) -> Json:
        # The environment is kept where it can be, so that another rollout of the same seed reuses its rows.
        options = ResetOptions.model_validate(given | {"seed": None, "episode_id": None})
        if self._env is None or options != self._options:
            self.close()
            self._env, self._options = _make(options), options
        obs, info = self._env.reset(seed=given["seed"])
        assert self._env.spec
        shown = self._shown(obs) | {"tools": function_schemas(options.settings, options.task)}
        return {"shown": shown, "info": info["task_info"], "max_steps": self._env.spec.max_episode_steps}

    def step(self, action: object) -> Json:
        assert self._env
        complaint = ""
        # The environments for tools and computer use read an object themselves.
        if not (
            isinstance(action, str) or self._options.interface == "tools" or self._options.settings.screen
        ):
            call = self._browser_call(action)
            action, complaint = call.action, call.complaint
        obs, reward, terminated, truncated, info = self._env.step(action)
        shown = self._shown(obs) | {"reward": float(reward), "done": terminated or truncated}
        shown["last_action_error"] = complaint or shown["last_action_error"]
        if terminated or truncated:
            shown["metadata"] = {"task_info": info["task_info"], "truncated": truncated and not terminated}
            self._env.close()
        return {"shown": shown, "info": info["task_info"], "steps": info.get("actions_taken", 1)}

    def close(self, _: object = None) -> Json:
        env, self._env = self._env, None
        if env:
            env.close()
        return {}

    def _browser_call(self, action: object) -> WrittenCall:
        try:
            call = read_action(action)
        except (InvalidCall, PastLimit) as error:
            return WrittenCall(
                f"# {action_text(action)}", str(error) if isinstance(error, PastLimit) else FORMS
            )
        return write_call(self._options.settings, self._options.task, call.name, call.kwargs)

    def _shown(self, obs: Mapping[str, Any]) -> Json:
        shown = {"goal": obs["goal"], "last_action_error": obs["last_action_error"]}
        if self._options.interface == "tools":
            return shown | {"result": obs["result"]}
        if "cursor_position" in obs:
            shown["cursor_position"] = obs["cursor_position"].tolist()
        if self._options.shows_screenshots:
            shown["screenshot"] = base64.b64encode(screenshot_png(obs)).decode()
        return shown | observe(obs).model_dump(include={"url", "axtree", "focused_bid", "tabs", "active_tab"})


def _make(options: ResetOptions) -> gymnasium.Env[Any, Any]:
    task = find_task(options.task).id
    in_browser: Json = {"dom": False, **action_options(options.settings.agent, task)}
    return gymnasium.make(
        task,
        interface=options.interface,
        skin=options.skin,
        reward=options.reward,
        screenshot=options.shows_screenshots,
        disable_env_checker=True,
        **(in_browser if options.interface == "browser" else {}),
    )
