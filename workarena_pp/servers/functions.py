"""An interface's actions as functions with JSON arguments, which is how a remote client calls them."""

import inspect
import json
import typing
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import pydantic

from workarena_pp.agents.loading import accepted_actions
from workarena_pp.common.calls import Call
from workarena_pp.env.computer.tool import computer_tools
from workarena_pp.suites.registry import find_suite, find_task
from workarena_pp.tools.catalog import schemas_of
from workarena_pp.tools.tool import Tool
from workarena_pp.traces.format import RunSettings


@dataclass(frozen=True)
class Written:
    action: str
    complaint: str = ""
    """Why the call is no action. It is then written as a comment, which costs a step and does nothing."""


def function_schemas(settings: RunSettings, task: str) -> list[dict[str, Any]]:
    """As the Chat Completions API takes them."""
    if settings.interface == "tools":
        return list(json.loads(schemas_of(find_suite(find_task(task).suite).site)))
    if settings.screen:
        return computer_tools(settings.screen)
    actions = accepted_actions(settings.agent, task).action_set
    return [_schema(name, each.signature, each.description) for name, each in actions.items()]


def written(settings: RunSettings, task: str, name: str, arguments: Mapping[str, Any]) -> Written:
    """A call as the action that an environment takes and a trace holds."""
    call = Call(name, (), dict(arguments))
    if settings.interface == "tools" or settings.screen:
        return Written(str(call))
    actions = accepted_actions(settings.agent, task).action_set
    if name not in actions:
        return Written(f"# {str(call)!r}", f"There is no action {name[:50]!r}.")
    signature = _signature(actions[name].signature)
    given = {key: value for key, value in arguments.items() if value is not None}
    try:
        signature.bind(**given)
    except TypeError as error:
        return Written(f"# {str(call)!r}", f"{name}: {str(error)[:200]}.")
    # BrowserGym drops the names of arguments, so they go in order.
    names = list(signature.parameters)
    names = names[: max(map(names.index, given), default=-1) + 1]
    values = (given.get(each, signature.parameters[each].default) for each in names)
    return Written(str(Call(name, tuple(values), {})))


@cache
def _signature(text: str) -> inspect.Signature:
    """An action set keeps no more of its functions than this text."""
    names: dict[str, Any] = {"typing": typing, **vars(typing)}
    exec(f"def {text}: ...", names)
    return inspect.signature(names[text.partition("(")[0]])


@cache
def _schema(name: str, signature: str, description: str) -> dict[str, Any]:
    parameters = {
        each.name: (each.annotation, pydantic.Field(... if each.default is each.empty else each.default))
        for each in _signature(signature).parameters.values()
    }
    return Tool(name, description, parameters, run=lambda portal, given: None).schema()
