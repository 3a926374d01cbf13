"""A request to a model, and the control requests that show whether a failure is the model's doing."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from workarena_pp.agents.messages import ITEMS, Message, text_of, with_text
from workarena_pp.agents.sizes import BYTES_PER_TOKEN, byte_size

ASK_LITTLE = "\nThis only tests the connection. Reply OK."
_ONE_TOKEN = " of"


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    tools: Sequence[Mapping[str, Any]] = ()
    goal: str = ""
    quoted: Sequence[str] = ()
    """The model's own words, where a user message may quote them."""

    @property
    def is_first(self) -> bool:
        """Whether nothing in the request comes from the model."""
        return not self.quoted and all(each["role"] != "assistant" for each in self.messages)

    @property
    def tokens(self) -> int:
        """Estimates the request's tokens, leaving out images and the model's own words."""
        texts = [text_of(each) for each in self.messages if each["role"] != "assistant"]
        return self._tokens(json.dumps(self.tools, separators=(",", ":")) + "".join(texts))

    def control(self) -> "Request":
        """Makes a request of the same form and size, with filler for the model's words and their effects."""
        *messages, last = map(self._neutral, self.messages)
        return Request([*messages, with_text(last, text_of(last) + ASK_LITTLE)], self.tools)

    def padded(self, tokens: int) -> "Request":
        """Adds `tokens` to the request, and a new start, since some servers do not count what they cached."""
        first, *messages, last = self.messages
        first = with_text(first, f"{secrets.token_hex(4)}\n{text_of(first)}")
        last = with_text(last, text_of(last) + _ONE_TOKEN * tokens + ASK_LITTLE)
        return replace(self, messages=[first, *messages, last])

    def _neutral(self, message: Message) -> Message:
        if message["role"] == "system":
            return message
        if message["role"] != "assistant":
            text = text_of(message)
            goal = self.goal if self.goal in text else ""
            return with_text(message, goal + _ONE_TOKEN * self._tokens(text.replace(goal, "", 1)))
        neutral = message | {name: "OK" for name in ("content", "reasoning_content") if message.get(name)}
        if ITEMS in message:
            neutral[ITEMS] = list(map(_without_words, message[ITEMS]))
        if "tool_calls" in message:
            function = {"name": self.tools[0]["function"]["name"], "arguments": "{}"}
            neutral["tool_calls"] = [call | {"function": function} for call in message["tool_calls"]]
        return neutral

    def _tokens(self, text: str) -> int:
        for words in self.quoted:
            text = text.replace(words, "", 1)
        return int(byte_size(text) / BYTES_PER_TOKEN)


def _without_words(item: Message) -> Message:
    """Replaces readable reasoning only: if a server refuses what it encrypted, that is not the model's doing."""
    readable = (name for name in ("summary", "content") if item.get(name))
    kinds = {"summary": "summary_text", "content": "reasoning_text"}
    return item | {name: [{"type": kinds[name], "text": "OK"}] for name in readable}
