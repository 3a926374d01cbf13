"""Native function calling: the conversation that a model is sent, and the reading of its reply."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from workarena_pp.agents.base import AgentMisconfigured, Turn
from workarena_pp.agents.history import CALLS, Entry, Form, cut_to_fit
from workarena_pp.agents.messages import ITEMS, Message, without_items
from workarena_pp.agents.prompt import LONGEST_REMARK, shortened_to
from workarena_pp.agents.replies import UnreadableReply
from workarena_pp.agents.sizes import BYTES_PER_TOKEN, byte_size, json_size
from workarena_pp.common import calls
from workarena_pp.common.calls import Call, PastLimit, parse_call
from workarena_pp.common.surrogates import encodable
from workarena_pp.traces.format import AgentSettings, Observation, TraceStep

SYSTEM = (
    "You do office work for a company by calling functions, one at a time. "
    "A reply without a function call is sent as your message to the user, which ends the episode."
)
ADVICE = "Call one function, with its arguments as a JSON object."
LEFT_OUT = '{"note": "This result is left out to save room."}'
ARGUMENTS_LEFT_OUT = '{"note": "These arguments are left out to save room."}'

# DeepSeek and Kimi want the first back, OpenRouter the second, and Gemini the third.
_ECHOED = ("reasoning_content", "reasoning_details", "extra_content", ITEMS)
_CALL_ID = re.compile(r"[\w.:-]{1,200}", re.ASCII)
_CALL_MARKUP = re.compile(
    r"</?\W?(?:\w{1,20}:)?(?:tool[_\u2581]?call|function[=_ >]|invoke |python_tag)"
    r"|\[TOOL_CALLS\]|to=functions\.|```tool_"
    r"""|\{\s*["'](?:name|function)["']\s*:[^{}]{0,200}\{?[^{}]{0,200}["'](?:arguments|parameters)["']""",
    re.IGNORECASE,
)
Exchange = tuple[Message, Message]


def conversation(turn: Turn, settings: AgentSettings) -> list[Message]:
    context, *results = (each.result for each in turn.observations)
    start: list[Message] = [
        {"role": "system", "content": f"{SYSTEM}\n\n{context}"},
        {"role": "user", "content": turn.goal},
    ]
    room = int(settings.token_budget * BYTES_PER_TOKEN) - json_size([turn.tools, start])
    if room < 0:
        needed = settings.token_budget + math.ceil(-room / BYTES_PER_TOKEN)
        raise AgentMisconfigured(f"The token budget leaves no room for results. It must be over {needed}.")
    entries = list(map(_entry, turn.history, results))
    if entries:  # The latest result is what the model must act on, so it is at most cut short.
        entries[-1] = entries[-1]._replace(sizes=entries[-1].sizes[: Form.WITHOUT_WHAT_WAS_SEEN])
    forms, notes = cut_to_fit(entries, room, CALLS)
    places = [at for at, form in enumerate(forms) if form is not Form.LEFT_OUT]
    messages = [start[0], start[1] | {"content": f"{turn.goal}\n\n{notes}"}] if notes else [*start]
    for at, asked in zip(places, assistant_messages(turn.history, places), strict=True):
        messages += _exchange(asked, results[at], forms[at])
    if len(places) == 1 and (excess := json_size(messages) - json_size(start) - room) > 0:
        messages[-1]["content"] = shortened_to(results[-1], byte_size(results[-1]) - excess)
    return messages


def read_call(text: str, tool_calls: Any, tools: Sequence[Mapping[str, Any]]) -> tuple[str, str]:
    """Reads a reply's thought and action. Of several calls, only the first is made and shown to the model."""
    if not tool_calls:
        message = text.rpartition("</think>")[2].strip()
        if not message or message.startswith("<think>"):
            raise UnreadableReply("It is empty.")
        if _holds_a_call(message, tools):
            raise UnreadableReply("Its function call came as text, and cannot be read.")
        return "", str(Call("send_msg_to_user", (), {"text": message}))
    try:
        function = tool_calls[0]["function"]
        arguments = function.get("arguments") or "{}"
        named = dict(**(json.loads(arguments) if isinstance(arguments, str) else arguments))
        action = str(Call(function["name"], (), named))
        call = calls.read_call(action)
    except PastLimit as limit:
        raise UnreadableReply(str(limit)) from None
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        call = None
    if call is None:
        raise UnreadableReply("Its function call cannot be read.")
    return text.strip(), action


def echo(message: Message) -> Message | None:
    """Picks out the parts of a reply that its provider wants back in later requests."""
    if not message.get("tool_calls"):
        return None
    call = message["tool_calls"][0]
    kept = {name: message[name] for name in _ECHOED if message.get(name) not in (None, [])}
    return kept | {"tool_call": {name: call[name] for name in ("id", *_ECHOED) if call.get(name)}}


def _holds_a_call(message: str, tools: Sequence[Mapping[str, Any]]) -> bool:
    """Tells whether the text holds a call that the server could not parse, in the markup of any model family."""
    names = "|".join(re.escape(tool["function"]["name"]) for tool in tools)
    by_name = rf"""^[ \t`\[]{{0,20}}(?:functions\.)?(?:{names}) ?[({{]|["']name["']: ?["'](?:{names})["']"""
    return bool(_CALL_MARKUP.search(message) or re.search(by_name, message, re.MULTILINE))


def assistant_messages(steps: Sequence[TraceStep], places: Iterable[int]) -> Iterator[Message]:
    """Yields the assistant message that makes the call of each step at the given indices."""
    ids = set()
    for at in places:
        step = steps[at]
        echoed = dict(step.echo or {})
        of_call = echoed.pop("tool_call", {})
        id = str(of_call.get("id", ""))
        id = id if _CALL_ID.fullmatch(id) and id not in ids else f"call{at + 1:05}"
        ids.add(id)
        function = dict(_function(step.action))
        asked = {
            "role": "assistant",
            "content": step.thought[-LONGEST_REMARK:] or None,
            "tool_calls": [of_call | {"id": id, "type": "function", "function": function}],
        }
        yield asked | echoed


@lru_cache(maxsize=8192)  # Every prompt goes through all the calls so far, and a month has thousands.
def _function(action: str) -> Mapping[str, str]:
    call = parse_call(action) or Call("unreadable", (), {})
    arguments = json.dumps(call.kwargs, ensure_ascii=False, default=repr, skipkeys=True)
    # Servers refuse a history with a longer name or half a surrogate pair, even though their model wrote it.
    return {"name": call.name[:64], "arguments": encodable(arguments)}


def _entry(step: TraceStep, result: str) -> Entry:
    sizes = _sizes(step.action, step.thought, json.dumps(step.echo) if step.echo else "{}", result)
    return Entry(sizes, step.thought, result if _function(step.action)["name"] == "knowledge_get" else "")


@lru_cache(maxsize=8192)
def _sizes(action: str, thought: str, echo: str, result: str) -> tuple[int, ...]:
    step = TraceStep(observation=Observation(), action=action, thought=thought, echo=json.loads(echo))
    (asked,) = assistant_messages([step], [0])
    return *(json_size(_exchange(asked, result, form)) for form in Form if form < Form.LEFT_OUT), 0


def _exchange(asked: Message, result: str, form: Form) -> Exchange:
    exchange = asked, {"role": "tool", "tool_call_id": asked["tool_calls"][0]["id"], "content": result}
    for shorten in (_briefer, _without_items, _without_result)[:form]:
        exchange = shorten(*exchange)
    return exchange


def _briefer(asked: Message, result: Message) -> Exchange:
    (call,) = asked["tool_calls"]
    if len(call["function"]["arguments"]) > LONGEST_REMARK:
        call = call | {"function": call["function"] | {"arguments": ARGUMENTS_LEFT_OUT}}
    reasoning = asked.get("reasoning_content")
    shorter = {"reasoning_content": reasoning[-LONGEST_REMARK:]} if isinstance(reasoning, str) else {}
    return asked | shorter | {"tool_calls": [call]}, result


def _without_items(asked: Message, result: Message) -> Exchange:
    return without_items(asked), result


def _without_result(asked: Message, result: Message) -> Exchange:
    return asked, result | {"content": min(result["content"], LEFT_OUT, key=len)}
