"""Makes the agent that `--agent` names."""

import copy
import dataclasses
import importlib
import os
import pkgutil
import sys
import traceback
from collections.abc import Callable
from functools import cache
from typing import Any

import gymnasium
from browsergym.core.action.highlevel import HighLevelActionSet

from workarena_pp.agents.base import Agent, AgentMisconfigured, action_set, every_action
from workarena_pp.agents.baselines import NoopAgent, OracleAgent, RandomAgent
from workarena_pp.agents.browsergym import BrowserGymAgent
from workarena_pp.agents.faults import ending_of
from workarena_pp.agents.fingerprint import fingerprint
from workarena_pp.common.screens import COMPUTER_USE
from workarena_pp.suites.registry import find_suite, find_task
from workarena_pp.traces.format import AgentSettings, EpisodeKey

AgentMaker = Callable[[gymnasium.Env[Any, Any], EpisodeKey], Agent]
"""Makes an agent after each reset. Only the oracle is handed the environment."""


@cache
def load_agent(settings: AgentSettings) -> AgentMaker:
    match settings.name:
        case "oracle":
            return lambda env, key: OracleAgent(env, settings.mistakes)
        case "noop":
            return lambda env, key: NoopAgent()
        case "random":
            return lambda env, key: RandomAgent(key, settings.actions)
        case "openai":
            from workarena_pp.agents.openai import OpenAIAgent

            agent = OpenAIAgent(settings)
            return lambda env, key: agent
        case name if ":" in name:
            factory, _ = _import(name)
            return lambda env, key: _make(name, factory, copy.deepcopy(settings.arguments or {}))
    raise AgentMisconfigured(
        f"There is no agent {settings.name!r}. Choose from oracle, openai, noop, random, or give module:Class."
    )


def agent_code(settings: AgentSettings) -> dict[str, str]:
    """Returns the fingerprint of the agent's code as this process imported it, which is empty for built-in agents."""
    return _import(settings.name)[1] if ":" in settings.name else {}


def action_options(settings: AgentSettings, task: str) -> dict[str, Any]:
    """The arguments of `gym.make` that give a browser this agent's action set."""
    if settings.actions in COMPUTER_USE:
        return {"actions": settings.actions}
    return {"action_mapping": accepted_actions(settings, task).to_python_code}


def accepted_actions(settings: AgentSettings, task: str) -> HighLevelActionSet:
    has_files = find_suite(find_task(task).suite).site.has_files
    return every_action() if ":" in settings.name else action_set(settings.actions, has_files)


@cache
def _import(name: str) -> tuple[Any, dict[str, str]]:
    # A console script, unlike `python`, does not look in the current folder.
    sys.path.append(os.getcwd())
    before = set(sys.modules)
    try:
        factory = pkgutil.resolve_name(name)
    except BaseException as error:
        raise AgentMisconfigured(f"The agent {name} cannot be imported: {_explained(error)}") from error
    return factory, fingerprint(name.partition(":")[0], also=set(sys.modules) - before)


def _explained(error: BaseException) -> str:
    """Describes the error, with its traceback if that passes through the agent's own code."""
    report = traceback.TracebackException.from_exception(error)
    machinery = (__file__, pkgutil.__file__, importlib.__file__, "<frozen ")
    report.stack[:] = [each for each in report.stack if not each.filename.startswith(machinery)]
    return f"{error!r}\n{''.join(report.format()).rstrip()}" if report.stack else repr(error)


def _make(name: str, factory: Any, arguments: dict[str, Any]) -> Agent:
    try:
        if callable(factory):
            agent = factory(**arguments)
        else:  # An instance takes arguments only if it is a dataclass, as AgentArgs are.
            agent = dataclasses.replace(factory, **arguments) if arguments else factory
        if hasattr(agent, "make_agent"):  # BrowserGym's and AgentLab's AgentArgs.
            agent = agent.make_agent()
    except Exception as error:
        if ending_of(error) == "error":
            raise
        given = (
            f"with the arguments {', '.join(arguments)}" if arguments else "without arguments (--agent-arg)"
        )
        raise AgentMisconfigured(f"The agent {name} cannot be made {given}: {_explained(error)}") from error
    if hasattr(agent, "get_action"):
        return BrowserGymAgent(agent)
    raise AgentMisconfigured(f"The agent {name} has no method get_action(obs).")
