"""The form of a model's reply: written one way, read in the several ways that models write it."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

FORM = "Thought: <your reasoning, with any fact that you will need later>\nAction: <one call>"
MOST_BRACKETS = 200

_REASONING = re.compile(r"\s*(?:<think>)?(.*?)</think>", re.DOTALL)
_LABEL = re.compile(r"(?:\**\bAction\**:\**|<action>)\s*(?:`+(?:\w+\n)?\s*)?(?=\w+\()", re.IGNORECASE)
_THOUGHT_LABEL = re.compile(r"\A[\s#*]*Thought\**:\**|`+\w*\s*\Z", re.IGNORECASE)
_CALL = re.compile(r"(?:^|;)[ \t`]*(\w+)\(", re.MULTILINE)


class UnreadableReply(ValueError):
    """Its message is addressed to the model."""


@dataclass(frozen=True)
class Call:
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def __str__(self) -> str:
        named = (f"{name}={value!r}" for name, value in self.kwargs.items())
        return f"{self.name}({', '.join([*map(repr, self.args), *named])})"


def write_reply(thought: str, action: str) -> str:
    return (
        f"Thought: {' '.join(thought.split())}\nAction: {action}" if thought.strip() else f"Action: {action}"
    )


def read_reply(reply: str, actions: Collection[str]) -> tuple[str, str]:
    """The thought and the action. What a model tries out between <think> tags is never taken for its action."""
    reasoning = _REASONING.match(reply)
    text = reply[reasoning.end() :] if reasoning else reply
    label = _LABEL.search(text)
    calls = list(_calls(text[label.end() :] if label else text))
    if not calls:
        raise UnreadableReply("It has no action that is a complete call with literal arguments.")
    if len(calls) > 1:
        raise UnreadableReply(f"It has {len(calls)} actions, and only one can be taken at a time.")
    ((start, call),) = calls
    if call.name not in actions:
        raise UnreadableReply(f"There is no action {call.name}.")
    thought = _THOUGHT_LABEL.sub("", text[: label.start() if label else start]).strip()
    return thought or (reasoning[1].strip() if reasoning else ""), str(call)


def parse_call(source: str) -> Call | None:
    """None unless `source` is one call with literal arguments."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Models write backslashes that Python warns of.
            node = ast.parse(source.strip(), mode="eval").body
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
            return None
        kwargs = {each.arg or "": ast.literal_eval(each.value) for each in node.keywords}
        return None if "" in kwargs else Call(node.func.id, tuple(map(ast.literal_eval, node.args)), kwargs)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None


def _calls(text: str) -> Iterator[tuple[int, Call]]:
    """The calls that begin a line, each with its position."""
    at = 0
    while found := _CALL.search(text, at):
        start, at = found.start(1), found.end()
        # A bracket may be inside a string, so try each in turn as the call's end.
        for bracket in islice(re.compile(r"\)").finditer(text, at), MOST_BRACKETS):
            if call := parse_call(text[start : bracket.end()]):
                yield start, call
                at = bracket.end()
                break
