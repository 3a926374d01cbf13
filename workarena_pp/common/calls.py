"""Reads calls with literal arguments out of an agent's text, in time proportional to its length."""

import ast
import contextlib
import math
import re
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

LONGEST_ACTION = 100_000
MOST_TOKENS = 500
LONGEST_NUMBER = 100

_ANYWHERE = re.compile(r"#.*|\b(?P<name>[A-Za-z_]\w*)\s*\(", re.ASCII)
_STRING = "|".join(rf"{quote}(?:[^\\]|\\.)*?{quote}" for quote in ('"""', "'''", '"', "'"))
_TOKEN = re.compile(
    rf"(?P<gap>\s+|#[^\n]*)|(?P<string>[rRuU]?(?:{_STRING}))|(?P<number>\.?\d(?:[eE][+-]|[\w.])*)"
    r"|[A-Za-z_]\w*\s*=|True|False|None|[-+,:()\[\]{}]",
    re.ASCII | re.DOTALL,
)
_ESCAPE_OR_RAW = re.compile(r"\\.|([\n\r\0\ud800-\udfff])", re.DOTALL)
_SURROGATE_PAIR = re.compile(r"[\ud800-\udbff][\udc00-\udfff]")
_PARSING = threading.Lock()
"""Neither `ast.parse` nor `catch_warnings` is safe in two threads at once."""


class PastLimit(ValueError):
    """An action asks for more than a stated limit allows. Its message is addressed to the agent."""


@dataclass(frozen=True)
class Call:
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def __str__(self) -> str:
        named = (f"{name}={value!r}" for name, value in self.kwargs.items())
        return f"{self.name}({', '.join([*map(repr, self.args), *named])})"


@dataclass(frozen=True)
class Found:
    call: Call
    start: int
    end: int


def check_length(action: str) -> None:
    if len(action) > LONGEST_ACTION:
        raise PastLimit(f"An action may be {LONGEST_ACTION:,} characters long at most.")


def action_text(action: object) -> str:
    """What an observation shows as `last_action`."""
    try:
        return action if isinstance(action, str) else repr(action)
    except (ValueError, RecursionError):  # A number with thousands of digits, or a list as deep.
        return f"<{type(action).__name__}>"


def find_calls(text: str, starts: re.Pattern[str] = _ANYWHERE) -> Iterator[Found]:
    """The calls at which `starts` finds a `name` and its bracket: by default all but those in comments.

    A quoted argument may run over several lines. Raises `PastLimit`.
    """
    at = 0
    while start := starts.search(text, at):
        at = start.end()
        if start["name"]:
            arguments, at = _arguments(text, at)
            if call := _evaluate(f"{start['name']}({arguments}"):
                check_length(text[start.start("name") : at])
                yield Found(call, start.start("name"), at)


def read_call(source: str) -> Call | None:
    """The call that `source` consists of, with at most a comment after it, or None. Raises `PastLimit`."""
    check_length(source)
    source = source.strip()
    found = next(find_calls(source), None)
    is_whole = found and found.start == 0 and re.fullmatch(r"\s*(#.*)?", source[found.end :])
    return found.call if found and is_whole else None


def parse_call(source: str) -> Call | None:
    """Like `read_call`, but gives None for a call that is past a limit."""
    with contextlib.suppress(PastLimit):
        return read_call(source)
    return None


def _arguments(text: str, at: int) -> tuple[str, int]:
    """The arguments as Python source, and where they end: at the closing bracket or the first non-literal."""
    tokens: list[str] = []
    depth = 1
    while depth and (token := _TOKEN.match(text, at)):
        at = token.end()
        if len(tokens) == MOST_TOKENS:
            raise PastLimit("A call has too many arguments, or a list too many items.")
        if len(token["number"] or "") > LONGEST_NUMBER:
            raise PastLimit("A number is too large.")
        if not token["gap"]:
            tokens.append(_on_one_line(token[0]) if token["string"] else token[0])
            depth += (token[0] == "(") - (token[0] == ")")
    return " ".join(tokens), at


def _on_one_line(string: str) -> str:
    string = string.replace("\r\n", "\n")
    if string[0] in "rR":
        quotes = 3 if string[1:4] in ('"""', "'''") else 1
        return repr(string[1 + quotes : -quotes])
    return _ESCAPE_OR_RAW.sub(lambda found: ascii(found[1])[1:-1] if found[1] else found[0], string)


def _evaluate(source: str) -> Call | None:
    if not source.endswith(")"):
        return None
    try:
        with _PARSING, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Models write backslashes that Python warns of.
            node = ast.parse(source, mode="eval").body
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
            return None
        for each in ast.walk(node):
            if isinstance(each, ast.Constant):
                each.value = _checked(each.value)
        kwargs = {str(each.arg): ast.literal_eval(each.value) for each in node.keywords}
        return Call(node.func.id, tuple(map(ast.literal_eval, node.args)), kwargs)
    except PastLimit:
        raise
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None


def _checked(value: Any) -> Any:
    if isinstance(value, float) and math.isinf(value):
        raise PastLimit("A number is too large.")
    if isinstance(value, str):  # Models write an emoji as JSON does, in two halves.
        return _SURROGATE_PAIR.sub(
            lambda pair: pair[0].encode("utf-16", "surrogatepass").decode("utf-16"), value
        )
    return value
