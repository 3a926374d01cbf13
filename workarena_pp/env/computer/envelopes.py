"""Takes a model's actions out of whatever its provider wraps them in."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from workarena_pp.common.calls import PastLimit, action_text, check_length, find_calls, read_call

LONGEST_BATCH = 50
EXAMPLE = '{"action": "left_click", "coordinate": [640, 360]}'

_TOOL_NAMES = ("computer", "computer_use")
_THINKING = ("reasoning", "thinking", "redacted_thinking")
_TEXT_ARGUMENTS = ("text", "content", "reason", "key")
_CALL = re.compile(r"(?:^|Action:)[ \t`]*(?P<name>\w+)\(", re.MULTILINE)
MARKS_AN_ACTION = re.compile(r"<tool_call>|Action:\s*\w+\(")
_FUNCTION = re.compile(r"\s*<function=(\w+)>")
_PARAMETER = re.compile(r"(\w+)>\n?(.*?)\n?</parameter>", re.DOTALL)
_FIRST_ARGUMENT = {"send_msg_to_user": "text", "report_infeasible": "reason", "goto": "url", "noop": "ms"}


@dataclass(frozen=True)
class SentAction:
    """One action, in its model's own words."""

    name: str
    arguments: dict[str, Any]
    in_pixels: bool = False
    """Whether it came in a `computer_call`, whose points are always pixels."""


def as_text(action: object) -> str:
    """An action as text, with an object as JSON, so that a replay reads just what the episode read."""
    try:
        if isinstance(action, str):
            return action
        return json.dumps(json.loads(json.dumps(action, default=_plain), object_hook=_without_thinking))
    except (TypeError, ValueError, RecursionError):
        return action_text(action)


def actions_in(text: str) -> list[SentAction]:
    """The actions in what a model sent. Raises `ValueError` with a message for the agent."""
    check_length(text)
    try:
        found = list(_in_text(text))
    except RecursionError:
        raise PastLimit("The action is nested too deeply.") from None
    if not found:
        raise ValueError(
            f"There is no action here. Send one such as {EXAMPLE}, or end with "
            '{"action": "answer", "text": "done"}.'
        )
    if len(found) > LONGEST_BATCH:
        raise PastLimit(f"A batch may have {LONGEST_BATCH} actions at most. None was taken.")
    return found


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):  # The providers' clients all give pydantic models.
        return value.model_dump(exclude_none=True)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, bytes):  # Gemini's signature of a thought.
        return None
    raise TypeError


def _without_thinking(part: dict[str, Any]) -> dict[str, Any]:
    """Drops a model's reasoning, which with its signature can be longer than any action may be."""
    if part.get("type") in _THINKING:
        return {"type": part["type"]}
    if part.get("thought") is True:
        return {"thought": True}
    return {name: value for name, value in part.items() if not name.startswith("reasoning")}


def _in_text(text: str) -> Iterator[SentAction]:
    if text.lstrip().startswith(("{", "[")):
        return iter(_in_reply(_decoded(text)))
    return _in_words(text)


def _in_words(text: str) -> Iterator[SentAction]:
    """The actions that a text spells out, as calls or in `<tool_call>` tags."""
    if not read_call(text):
        text = text.rpartition("</think>")[2]
        if "<tool_call>" in text:
            blocks = (each.partition("</tool_call>")[0] for each in text.split("<tool_call>")[1:])
            yield from _in_reply([_in_tags(each) or _decoded(each) for each in blocks])
            return
    for found in find_calls(text.strip(), _CALL):
        name, given = found.call.name, found.call.args
        if len(given) > (name in _FIRST_ARGUMENT):
            raise ValueError(
                f"{name} takes no bid or other unnamed argument here. Send one such as {EXAMPLE}."
            )
        first = {_FIRST_ARGUMENT[name]: given[0]} if given else {}
        yield from _in_reply({"name": name, "arguments": first | found.call.kwargs})


def _in_reply(reply: object) -> list[SentAction]:
    """The actions in a decoded reply. Words with no action beside or in them are the final message."""
    parts = list(_parts(reply))
    actions = [each for each in parts if isinstance(each, SentAction)]
    words = "\n".join(each for each in parts if isinstance(each, str)).rpartition("</think>")[2].strip()
    if actions or not words:
        return actions
    return (
        list(_in_words(words)) if MARKS_AN_ACTION.search(words) else [SentAction("answer", {"text": words})]
    )


def _parts(part: Any) -> Iterator[SentAction | str]:
    match part:
        case list():
            for each in part:
                yield from _parts(each)
        case {"type": str(kind)} if kind in _THINKING:
            pass
        case {"thought": True}:
            pass
        case {"type": "computer_call"}:
            for each in _parts(part.get("actions") or part.get("action")):
                yield replace(each, in_pixels=True) if isinstance(each, SentAction) else each
        case {"role": _, **message}:
            content = message.get("content") or message.get("parts") or []
            yield from [content] if isinstance(content, str) else _parts(content)
            yield from _parts(message.get("tool_calls") or [])
        case {"function": dict(call)} | {"function_call": dict(call)} | {"functionCall": dict(call)}:
            yield from _parts(call)
        case {"action": dict(inner)} | {"actions": list(inner)}:
            yield from _parts(inner)
        case {"action": str(name)}:
            yield SentAction(name, _arguments(part, besides="action"))
        case {"name": str(name)}:
            given = part.get("input") or part.get("args") or part.get("arguments") or {}
            given = _decoded(given) if isinstance(given, str) else given
            if not isinstance(given, dict):
                raise ValueError(f"The arguments of {name[:50]} must be an object.")
            if name in _TOOL_NAMES and not given.keys() & {"action", "actions", "type"}:
                raise ValueError(f"{name} needs an action, as in {EXAMPLE}.")
            yield from (
                _parts(given)
                if name in _TOOL_NAMES
                else [SentAction(name.removeprefix("computer."), _arguments(given))]
            )
        case {"type": "text" | "output_text", "text": str(words)}:
            yield words
        case {"type": str(name)}:
            yield SentAction(name, _arguments(part, besides="type"))
        case {"text": str(words)} if all(str(key).startswith(("text", "thought")) for key in part):
            yield words
        case _:
            raise ValueError(f"{action_text(part)[:100]} names no action. Send one such as {EXAMPLE}.")


def _arguments(part: dict[Any, Any], *, besides: str = "") -> dict[str, Any]:
    return {str(name): value for name, value in part.items() if name != besides}


def _in_tags(block: str) -> dict[str, Any] | None:
    """Reads Qwen's `<function=…>` form of a call, in which each value but a text is JSON."""
    if not (function := _FUNCTION.match(block)):
        return None
    given = (found.groups() for each in block.split("<parameter=") if (found := _PARAMETER.match(each)))
    arguments = {
        name: _decoded(value)
        if name not in _TEXT_ARGUMENTS and re.match(r"[-\d\[]|true$|false$", value)
        else value
        for name, value in given
    }
    return {"name": function[1], "arguments": arguments}


def _decoded(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except ValueError as error:
        raise ValueError(f"The action is not valid JSON: {error}.") from None
