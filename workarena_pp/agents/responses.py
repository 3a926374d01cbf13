"""The Responses API in the terms of Chat Completions, so that one prompt and one reading of faults serve both."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workarena_pp.agents.messages import ITEMS, Message

_FINISH_BY_STATUS = {None: "stop", "completed": "stop", "failed": "error"}
_MODELS_LIMITS = (None, "max_output_tokens", "max_messages", "reasoning_deadline_exceeded")
_SENT_BACK = {
    "reasoning": ("type", "id", "summary", "content", "encrypted_content"),
    "message": ("type", "id", "phase"),
    "function_call": ("type", "id"),
}


def input_items(messages: Sequence[Message]) -> list[Message]:
    return [item for message in messages for item in _items(message)]


def function_tools(tools: Sequence[Mapping[str, Any]]) -> list[Message]:
    # Left unsaid, `strict` is true here, and the model would have to give every optional argument.
    return [{"type": "function", **each["function"], "strict": False} for each in tools]


def as_chat_answer(answer: Any, *, by_tools: bool) -> Any:
    """The answer as Chat Completions would give it. A malformed one raises an error such as KeyError."""
    output = answer["output"] if answer.get("status") == "completed" else answer.get("output") or []
    calls = [
        {"id": each.get("call_id"), "function": {name: each.get(name) for name in ("name", "arguments")}}
        for each in output
        if each["type"] == "function_call"
    ]
    said = [each for each in output if each["type"] == "message"]
    if by_tools and not calls:  # This text ends the episode, which a remark on the way must not.
        said = [each for each in said if each.get("phase") != "commentary"]
    parts = [part for each in said for part in each["content"]]
    message = {
        "content": "\n".join(part["text"] for part in parts if part.get("text")),
        "refusal": " ".join(part.get("refusal") or "No." for part in parts if part.get("type") == "refusal"),
        "tool_calls": calls,
        ITEMS: _to_send_back(output),
    }
    reason = (answer.get("incomplete_details") or {}).get("reason")
    finish = _FINISH_BY_STATUS.get(answer.get("status"), "abort")
    if answer.get("status") == "incomplete":
        finish = "length" if reason in _MODELS_LIMITS else "error"
    counts = answer.get("usage") or {}
    return {
        "choices": [{"message": message, "finish_reason": finish, "native_finish_reason": reason}]
        if output or answer.get("status")
        else [],
        "error": answer.get("error"),
        "usage": {
            name.replace("input", "prompt").replace("output", "completion"): count
            for name, count in counts.items()
        },
    }


def _to_send_back(output: Sequence[Message]) -> list[Message]:
    """Keeps the reasoning items, and the ids of the text and of the first call, which is the only one made."""
    kept = []
    for item in output:
        if names := _SENT_BACK.get(item["type"]):
            kept.append({name: item[name] for name in names if item.get(name) is not None})
        if item["type"] == "function_call":
            break
    while kept and kept[-1]["type"] == "reasoning":  # It is refused without the item that it led to.
        kept.pop()
    # Nothing is stored, so a bare id names nothing that the server could find.
    reasoning = [each for each in kept if each["type"] == "reasoning"]
    return kept if all(each.get("encrypted_content") or each.get("content") for each in reasoning) else []


def _items(message: Message) -> Iterator[Message]:
    role, content = message["role"], message["content"]
    if role == "tool":
        yield {"type": "function_call_output", "call_id": message["tool_call_id"], "output": content}
    elif role == "assistant":
        yield from _reply_items(message)
    else:
        yield {"role": role, "content": list(map(_part, content)) if isinstance(content, list) else content}


def _reply_items(message: Message) -> Iterator[Message]:
    """A reply's items in their first order, since a server refuses reasoning apart from the item that it led to."""
    items, text = message.get(ITEMS, ()), message["content"]
    last_text = max((at for at, each in enumerate(items) if each["type"] == "message"), default=None)
    if text and last_text is None:
        yield {"role": "assistant", "content": text}
    for at, item in enumerate(items):
        if item["type"] == "reasoning":
            yield {"summary": []} | item
        elif item["type"] == "message":
            said = (at == last_text and text) or ""
            part: Message = {"type": "output_text", "text": said, "annotations": []}
            yield item | {"role": "assistant", "status": "completed", "content": [part]}
    for call in message.get("tool_calls", ()):
        own = next((each for each in items if each["type"] == "function_call"), {"type": "function_call"})
        yield own | {"call_id": call["id"], **call["function"]}


def _part(part: Message) -> Message:
    if part["type"] == "text":
        return {"type": "input_text", "text": part["text"]}
    image = part["image_url"]
    return {"type": "input_image", "image_url": image["url"], "detail": image.get("detail", "auto")}
