"""One episode, told as it happens, so that whoever listens keeps the steps if this process has to be killed."""

import contextlib
import errno
import re
from collections.abc import Iterator, Mapping
from typing import Any

import gymnasium

from workarena_pp.agents.base import AgentMisconfigured, AgentOutage, Turn
from workarena_pp.agents.loading import AgentMaker, accepted_actions
from workarena_pp.errors import InfrastructureError
from workarena_pp.runs.events import Acted, Decided, Ended, Event, Observed
from workarena_pp.runs.format import EpisodeKey, RunSettings, Step, TaskInfo, Usage
from workarena_pp.runs.observing import observe, screenshot_png, target_box


def run_episode(key: EpisodeKey, settings: RunSettings, make_agent: AgentMaker) -> Iterator[Event]:
    """Raises AgentMisconfigured, and whatever the environment raises."""
    in_browser: dict[str, Any] = {"action_mapping": accepted_actions(settings.agent, key.task).to_python_code}
    env = gymnasium.make(
        key.task,
        screenshot=settings.screenshots,
        skin=key.skin,
        interface=settings.interface,
        disable_env_checker=True,
        **(in_browser if settings.interface == "browser" else {}),
    )
    with contextlib.closing(env):
        obs, _ = env.reset(seed=key.seed)
        agent, tools = None, getattr(env.unwrapped, "tools", ())
        steps: list[Step] = []
        terminated = truncated = False
        while not (terminated or truncated):
            seen = _observed(obs, len(steps), settings)
            yield seen
            try:
                agent = agent or make_agent(env, key)
                turn = Turn(seen.goal, seen.observation, tuple(steps), seen.png, obs, tools)
                decision = agent.act(turn)
                if not isinstance(decision.action, str):
                    raise TypeError(f"An action is a string, not {type(decision.action).__name__}.")
            except AgentMisconfigured:
                raise
            except (Exception, SystemExit) as error:
                usage = getattr(error, "usage", None)
                yield Ended(
                    "error" if _is_outage(error) else "agent_failed",
                    f"{type(error).__name__}: {error}",
                    usage if isinstance(usage, Usage) else None,
                )
                return
            yield Decided(idles=bool(re.search(r"\bnoop\s*\(", decision.action)))
            target = target_box(obs, decision.action)
            obs, reward, terminated, truncated, _ = env.step(decision.action)
            steps.append(
                Step(
                    observation=seen.observation,
                    thought=decision.thought,
                    action=decision.action,
                    target=target,
                    error=obs["last_action_error"],
                    reward=float(reward),
                    usage=decision.usage,
                    slip=decision.slip,
                )
            )
            yield Acted(steps[-1], TaskInfo.model_validate(env.get_wrapper_attr("verdict")()))
        yield _observed(obs, len(steps), settings, last=True)
        yield Ended("finished" if terminated else "out_of_steps")


def _observed(obs: Mapping[str, Any], index: int, settings: RunSettings, last: bool = False) -> Observed:
    name = f"{index:03}.png" if settings.screenshots else None
    observation = observe(obs, html=settings.agent.observation == "html", screenshot=name)
    return Observed(obs["goal"], observation, screenshot_png(obs) if name else None, awaits_agent=not last)


def _is_outage(error: BaseException | None) -> bool:
    """Other people's agents do not know our exceptions, so this also knows those of the usual API clients."""
    while error is not None:
        status = getattr(error, "status_code", None)
        if (
            isinstance(error, AgentOutage | InfrastructureError | ConnectionError | MemoryError)
            or (isinstance(error, OSError) and error.errno == errno.ENOSPC)
            or (isinstance(status, int) and (status in (401, 408, 429) or status >= 500))
            or any(kind.__name__.endswith("ConnectionError") for kind in type(error).__mro__)
        ):
            return True
        error = error.__cause__
    return False
