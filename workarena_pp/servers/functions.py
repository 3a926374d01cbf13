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
class WrittenCall:
    """A client's call as the text that an environment takes and a trace holds."""

    action: str
    complaint: str = ""
    """What is wrong with the call, if anything. `action` is then a comment, which costs a step and does nothing."""


def function_schemas(settings: RunSettings, task: str) -> list[dict[str, Any]]:
    """The task's actions as schemas for the Chat Completions API."""
    if settings.interface == "tools":
        return list(json.loads(schemas_of(find_suite(find_task(task).suite).site)))
    if settings.screen:
        return computer_tools(settings.screen)
    actions = accepted_actions(settings.agent, task).action_set
    return [_schema(name, each.signature, each.description) for name, each in actions.items()]


def write_call(settings: RunSettings, task: str, name: str, arguments: Mapping[str, Any]) -> WrittenCall:
    call = Call(name, (), dict(arguments))
    if settings.interface == "tools" or settings.screen:
        return WrittenCall(str(call))
    actions = accepted_actions(settings.agent, task).action_set
    if name not in actions:
        return WrittenCall(f"# {str(call)!r}", f"There is no action {name[:50]!r}.")
    signature = _signature(actions[name].signature)
    given = {key: value for key, value in arguments.items() if value is not None}
    try:
        signature.bind(**given)
    except TypeError as error:
        return WrittenCall(f"# {str(call)!r}", f"{name}: {str(error)[:200]}.")
    # BrowserGym drops the names of arguments, so they go in order.
    names = list(signature.parameters)
    names = names[: max(map(names.index, given), default=-1) + 1]
    values = (given.get(each, signature.parameters[each].default) for each in names)
    return WrittenCall(str(Call(name, tuple(values), {})))


@cache
def _signature(text: str) -> inspect.Signature:
    """Parses a signature, which BrowserGym's action sets keep only as text."""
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
