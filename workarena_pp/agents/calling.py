"""Native function calling: the conversation that a model is sent, and the reading of its reply."""

import json
import math
from typing import Any

from workarena_pp.agents.base import AgentMisconfigured, AgentSettings, Turn
from workarena_pp.agents.prompt import BYTES_PER_TOKEN, LONGEST_REMARK
from workarena_pp.agents.replies import Call, UnreadableReply, parse_call

SYSTEM = (
    "You do office work for a company by calling functions, one at a time. "
    "A reply without a function call is sent as your chat message, which ends the episode."
)
ADVICE = "Call one function, with its arguments as a JSON object."
LEFT_OUT = '{"note": "This result is left out to save room."}'
Message = dict[str, Any]


def conversation(turn: Turn, settings: AgentSettings) -> list[Message]:
    """Over the token budget, results are left out from the middle: tickets and policies are read early."""
    context, *results = (
        each.result for each in (*(step.observation for step in turn.history), turn.observation)
    )
    messages: list[Message] = [
        {"role": "system", "content": f"{SYSTEM}\n\n{context}"},
        {"role": "user", "content": turn.goal},
    ]
    for number, (step, result) in enumerate(zip(turn.history, results, strict=True), 1):
        call, id = parse_call(step.action) or Call("unreadable", (), {}), f"call{number:05}"
        function = {"name": call.name, "arguments": json.dumps(call.kwargs, ensure_ascii=False)}
        messages += [
            {
                "role": "assistant",
                "content": step.thought[-LONGEST_REMARK:] or None,
                "tool_calls": [{"id": id, "type": "function", "function": function}],
            },
            {"role": "tool", "tool_call_id": id, "content": result},
        ]
    excess = _size([turn.tools, messages]) - settings.token_budget * BYTES_PER_TOKEN
    if excess > 0 and not turn.history:
        needed = settings.token_budget + math.ceil(excess / BYTES_PER_TOKEN)
        raise AgentMisconfigured(f"The token budget leaves no room for results. It must be over {needed}.")
    earlier = messages[3:-1:2]
    for at in sorted(range(len(earlier)), key=lambda at: abs(2 * at - len(earlier))):
        saved = _size(earlier[at]["content"]) - _size(LEFT_OUT)
        if excess > 0 and saved > 0:
            earlier[at]["content"], excess = LEFT_OUT, excess - saved
    return messages


def read_call(text: str, tool_calls: Any) -> tuple[str, str]:
    """The thought and the action. Of several calls only the first is made, and the model is shown only that."""
    if not tool_calls:
        message = text.rpartition("</think>")[2].strip()
        if not message:
            raise UnreadableReply("It is empty.")
        return "", str(Call("send_msg_to_user", (), {"text": message}))
    try:
        function = tool_calls[0].function
        arguments = function.arguments or "{}"
        action = str(
            Call(
                function.name,
                (),
                dict(**(json.loads(arguments) if isinstance(arguments, str) else arguments)),
            )
        )
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        action = ""
    if parse_call(action) is None:
        raise UnreadableReply("Its function call cannot be read.")
    return text.strip(), action


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
