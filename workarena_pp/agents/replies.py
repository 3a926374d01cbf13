"""The form of a model's reply: written one way, read in the several ways that models write it."""

import re
from collections.abc import Collection

from workarena_pp.common.calls import PastLimit, find_calls

FORM = "Thought: <your reasoning, with any fact that you will need later>\nAction: <one call>"

# None of these may start anew at each character of a long run: a model that loops writes such runs.
_LABEL = re.compile(r"(?:\*{0,3}\bAction\**:\**|<action>)\s*(?:`+(?:\w+\n)?\s*)?(?=\w+\()", re.IGNORECASE)
_THOUGHT_LABEL = re.compile(r"\A[\s#*]*Thought\**:\**|(?<!`)`+\w*\s*\Z", re.IGNORECASE)
_CALL_ON_ITS_OWN = re.compile(r"(?:^|;)[ \t`]*(?P<name>\w+)\(", re.MULTILINE)


class UnreadableReply(ValueError):
    """A reply holds no usable action. The message is addressed to the model."""


def write_reply(thought: str, action: str) -> str:
    return (
        f"Thought: {' '.join(thought.split())}\nAction: {action}" if thought.strip() else f"Action: {action}"
    )


def read_reply(reply: str, actions: Collection[str]) -> tuple[str, str]:
    """Reads a reply's thought and action. A call between <think> tags is never taken for the action."""
    reasoning, text = reply.split("</think>", 1) if "</think>" in reply else ("", reply)
    label = _LABEL.search(text)
    try:
        calls = list(find_calls(text[label.end() :] if label else text, _CALL_ON_ITS_OWN))
    except PastLimit as limit:
        raise UnreadableReply(str(limit)) from None
    if not calls:
        raise UnreadableReply("It has no action that is a complete call with literal arguments.")
    if len(calls) > 1:
        raise UnreadableReply(f"It has {len(calls)} actions, and only one can be taken at a time.")
    (found,) = calls
    if found.call.name not in actions:
        raise UnreadableReply(f"There is no action {found.call.name}.")
    thought = _THOUGHT_LABEL.sub("", text[: label.start() if label else found.start]).strip()
    return thought or reasoning.lstrip().removeprefix("<think>").strip(), str(found.call)
