"""Native function calling: the conversation that a model is sent, and the reading of its reply."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from workarena_pp.agents.base import AgentMisconfigured, AgentSettings, Turn
from workarena_pp.agents.controls import Message
from workarena_pp.agents.prompt import BYTES_PER_TOKEN, LONGEST_REMARK, shortened_to
from workarena_pp.agents.replies import UnreadableReply
from workarena_pp.common import calls
from workarena_pp.common.calls import Call, PastLimit, parse_call
from workarena_pp.traces.format import TraceStep

SYSTEM = (
    "You do office work for a company by calling functions, one at a time. "
    "A reply without a function call is sent as your message to the user, which ends the episode."
)
ADVICE = "Call one function, with its arguments as a JSON object."
LEFT_OUT = '{"note": "This result is left out to save room."}'
ARGUMENTS_LEFT_OUT = '{"note": "These arguments are left out to save room."}'
OPENING_CALLS, RECENT_CALLS = 24, 60
"""Enough to take up the longest queue, and to work a ticket. A call between them is stale unless it read an article."""
SMALLEST_EXCHANGE = 180
"""The bytes that any call and its result take."""

# DeepSeek and Kimi want the first back, OpenRouter the second, and Gemini the third.
_ECHOED = ("reasoning_content", "reasoning_details", "extra_content")
_CALL_ID = re.compile(r"[\w.:-]{1,200}", re.ASCII)
_CALL_MARKUP = re.compile(
    r"</?\W?(?:\w{1,20}:)?(?:tool[_\u2581]?call|function[=_ >]|invoke |python_tag)"
    r"|\[TOOL_CALLS\]|to=functions\.|```tool_"
    r"""|\{\s*["'](?:name|function)["']\s*:[^{}]{0,200}\{?[^{}]{0,200}["'](?:arguments|parameters)["']""",
    re.IGNORECASE,
)
Exchange = tuple[Message, Message]


def conversation(turn: Turn, settings: AgentSettings) -> list[Message]:
    context, *results = (
        each.result for each in (*(step.observation for step in turn.history), turn.observation)
    )
    start: list[Message] = [
        {"role": "system", "content": f"{SYSTEM}\n\n{context}"},
        {"role": "user", "content": turn.goal},
    ]
    room = int(settings.token_budget * BYTES_PER_TOKEN) - _size([turn.tools, start])
    if room < 0:
        needed = settings.token_budget + math.ceil(-room / BYTES_PER_TOKEN)
        raise AgentMisconfigured(f"The token budget leaves no room for results. It must be over {needed}.")
    tiers = _tiers(turn.history, room)
    places = sorted({*tiers[0], *tiers[1], len(results) - 1}) if results else []
    exchanges = {
        at: (asked, {"role": "tool", "tool_call_id": asked["tool_calls"][0]["id"], "content": results[at]})
        for at, asked in zip(places, assistant_messages(turn.history, places), strict=True)
    }
    return [*start, *(message for exchange in _fitted(exchanges, tiers, room) for message in exchange)]


def read_call(text: str, tool_calls: Any, tools: Sequence[Mapping[str, Any]]) -> tuple[str, str]:
    """The thought and the action. Of several calls only the first is made, and the model is shown only that."""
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
    """What must be sent back of a reply that `read_call` has read."""
    if not message.get("tool_calls"):
        return None
    call = message["tool_calls"][0]
    kept = {name: message[name] for name in _ECHOED if message.get(name) is not None}
    return kept | {"tool_call": {name: call[name] for name in ("id", *_ECHOED) if call.get(name)}}


def _holds_a_call(message: str, tools: Sequence[Mapping[str, Any]]) -> bool:
    """Servers leave a call that they cannot parse in the text, in the markup of the model's family."""
    names = "|".join(re.escape(tool["function"]["name"]) for tool in tools)
    by_name = rf"""^[ \t`\[]{{0,20}}(?:functions\.)?(?:{names}) ?[({{]|["']name["']: ?["'](?:{names})["']"""
    return bool(_CALL_MARKUP.search(message) or re.search(by_name, message, re.MULTILINE))


def assistant_messages(steps: Sequence[TraceStep], places: Iterable[int]) -> Iterator[Message]:
    """The steps at those places, each as the message that makes its call."""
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
    return {"name": call.name[:64], "arguments": arguments.encode(errors="replace").decode()}


def _tiers(steps: Sequence[TraceStep], room: int) -> tuple[list[int], list[int]]:
    """The places of the stale calls and of the others but the last, each from the middle outwards.

    Stale calls for which there can be no room are left out at once, so that a month's prompt is quick to build.
    """
    last = len(steps) - 1
    earlier = sorted(range(last), key=lambda at: abs(2 * at - last))
    stale = {at for at in range(OPENING_CALLS, last - RECENT_CALLS) if not _reads_article(steps[at])}
    too_many = room // SMALLEST_EXCHANGE + 1
    return [at for at in earlier if at in stale][-too_many:], [at for at in earlier if at not in stale]


def _fitted(kept: dict[int, Exchange], tiers: tuple[list[int], list[int]], room: int) -> list[Exchange]:
    """The model's long texts give way first, then results, then whole calls, and last the latest result.

    Each from the middle outwards, since tickets and policies are read early. In a long episode the stale
    calls go whole before any other loses its result.
    """
    sizes = {at: _size(each) for at, each in kept.items()}
    excess, last = sum(sizes.values()) - room, max(kept, default=-1)
    earlier = sorted(kept.keys() - {last}, key=lambda at: (abs(2 * at - last), at))
    cuts = [(shorten, tier) for tier in tiers for shorten in (_without_result, None)]
    for shorten, places in ((_briefer, [*earlier, last]), *cuts):
        for at in places:
            if excess <= 0 or not kept:
                return list(kept.values())
            if not shorten:
                excess -= sizes[at]
                del kept[at]
            elif (shorter := shorten(*kept[at])) != kept[at] and (size := _size(shorter)) < sizes[at]:
                excess -= sizes[at] - size
                kept[at], sizes[at] = shorter, size
    if excess > 0:
        result = kept[last][1]
        result["content"] = shortened_to(
            result["content"], len(result["content"].encode(errors="replace")) - excess
        )
    return list(kept.values())


def _reads_article(step: TraceStep) -> bool:
    return _function(step.action)["name"] == "knowledge_get"


def _briefer(asked: Message, result: Message) -> Exchange:
    (call,) = asked["tool_calls"]
    if len(call["function"]["arguments"]) > LONGEST_REMARK:
        call = call | {"function": call["function"] | {"arguments": ARGUMENTS_LEFT_OUT}}
    reasoning = asked.get("reasoning_content")
    shorter = {"reasoning_content": reasoning[-LONGEST_REMARK:]} if isinstance(reasoning, str) else {}
    return asked | shorter | {"tool_calls": [call]}, result


def _without_result(asked: Message, result: Message) -> Exchange:
    return asked, result | {"content": LEFT_OUT}


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
