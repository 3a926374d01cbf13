"""A message of the Chat Completions API, whose content is text, or text followed by an image."""

import base64
from collections.abc import Sequence
from typing import Any

Message = dict[str, Any]
ITEMS = "response_items"
"""The key under which a reply's message holds what the Responses API wants back of it."""


def user_message(text: str, png: bytes | None = None) -> Message:
    if not png:
        return {"role": "user", "content": text}
    image = {
        "type": "image_url",
        "image_url": {"url": f"data:image/png;base64,{base64.b64encode(png).decode()}"},
    }
    return {"role": "user", "content": [{"type": "text", "text": text}, image]}


def text_of(message: Message) -> str:
    content = message["content"]
    return str(content[0]["text"] if isinstance(content, list) else content or "")


def with_text(message: Message, text: str) -> Message:
    content = message["content"]
    parts = [{"type": "text", "text": text}, *content[1:]] if isinstance(content, list) else text
    return message | {"content": parts}


def arguments_in(messages: Sequence[Message]) -> list[str]:
    """Lists the arguments of each function call, as JSON text."""
    return [call["function"]["arguments"] for each in messages for call in each.get("tool_calls", ())]


def without_items(message: Message) -> Message:
    return {name: value for name, value in message.items() if name != ITEMS}
