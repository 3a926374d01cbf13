"""The program of a worker of `serve`: it holds sessions' environments, and answers requests as lines of JSON."""

import base64
import contextlib
import json
import os
import sys
import threading
import traceback
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import gymnasium

from workarena_pp.agents.loading import action_options
from workarena_pp.common.calls import action_text
from workarena_pp.common.errors import InfrastructureError
from workarena_pp.env.browsers import warm_browser
from workarena_pp.runs import processes
from workarena_pp.servers.functions import Written, function_schemas, written
from workarena_pp.servers.options import ResetOptions
from workarena_pp.suites.registry import find_task
from workarena_pp.traces.observing import observe, screenshot_png

Json = dict[str, Any]
MOST_THREADS = 1024


class EnvSession:
    """One client's environment. Its methods are the requests."""

    def __init__(self) -> None:
        self._env: gymnasium.Env[Any, Any] | None = None
        self._options = ResetOptions()

    def reset(self, given: Json) -> Json:
        # An environment that is kept draws no rows anew for another rollout of the same seed.
        options = ResetOptions.model_validate(given | {"seed": None, "episode_id": None})
        if self._env is None or options != self._options:
            self.close()
            self._env, self._options = _make(options), options
        obs, info = self._env.reset(seed=given["seed"])
        shown = self._shown(obs) | {"tools": function_schemas(options.settings, options.task)}
        return {"shown": shown, "info": info["task_info"], "max_steps": self._budget()}

    def step(self, action: object) -> Json:
        assert self._env
        complaint = ""
        # The other environments read objects themselves.
        if not (
            isinstance(action, str) or self._options.interface == "tools" or self._options.settings.screen
        ):
            call = self._in_browser(action)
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

    def _budget(self) -> int:
        assert self._env
        assert self._env.spec
        return int(self._env.spec.max_episode_steps or 0)

    def _in_browser(self, action: object) -> Written:
        if isinstance(action, dict) and isinstance(action.get("name"), str):
            arguments: Any = action.get("arguments") or {}
            with contextlib.suppress(TypeError, ValueError, RecursionError):
                arguments = json.loads(arguments)
            if isinstance(arguments, dict):
                return written(self._options.settings, self._options.task, action["name"], arguments)
        forms = "An action is one call, as \"click('a12')\" or as {'name': ..., 'arguments': {...}}."
        return Written(f"# {action_text(action)}", forms)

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


def _warm_up(interface: str) -> Json:
    if interface == "browser":
        warm_browser()
    return {}


def serve() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sessions: defaultdict[int, EnvSession] = defaultdict(EnvSession)
    writing = threading.Lock()

    def answer(number: int, session: int, method: str, argument: Any) -> None:
        try:
            reply = (_warm_up if method == "warm_up" else getattr(sessions[session], method))(argument)
        except Exception as error:
            traceback.print_exc(file=sys.stderr)
            # Any other message might quote the instance.
            reply = {"fault": str(error) if isinstance(error, InfrastructureError) else type(error).__name__}
        if method == "close" or "fault" in reply:
            with contextlib.suppress(Exception):
                sessions.pop(session).close()
        line = json.dumps([number, reply]).encode()
        with writing:
            answers.write(line + b"\n")
            answers.flush()

    # Function calls only compute, and threads would fight over the interpreter. Steps in a browser mostly wait.
    # Many resets at once would all end late.
    calls, resets, steps = (ThreadPoolExecutor(threads) for threads in (1, 2, MOST_THREADS))
    try:
        for number, session, interface, method, argument in map(json.loads, requests):
            queue = calls if interface == "tools" else resets if method == "reset" else steps
            queue.submit(answer, number, session, method, argument)
    finally:  # The server has gone, perhaps killed.
        processes.end(processes.started_by(os.getpid()))
        os._exit(0)
