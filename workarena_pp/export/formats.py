"""An example as a row of each format."""

import json
from pathlib import Path
from typing import Any, Literal

from workarena_pp.agents.messages import Message, without_items
from workarena_pp.export.examples import Example
from workarena_pp.traces.format import Result

Format = Literal["trl", "trl-vision", "openai"]
Row = dict[str, Any]


def openai_row(example: Example) -> Row:
    """Makes a row for OpenAI-style services. A weight of 0 keeps the loss off the replies that it does not teach."""
    # From the first reply on, every second message is the reply of the next step.
    taught = {len(example.prompt) + 2 * (step - example.steps[0]) for step in example.steps}
    # Only the provider that encrypted a reply's reasoning can read it.
    weighted = [
        each | {"weight": 0} if each["role"] == "assistant" and at not in taught else each
        for at, each in enumerate(map(without_items, [*example.prompt, *example.completion]))
    ]
    return {"messages": weighted} | ({"tools": example.tools} if example.tools else {})


def trl_row(example: Example) -> Row:
    """Makes a row with prompt and completion apart, so that TRL keeps the loss off the prompt."""
    row = {name: list(map(_for_a_template, messages)) for name, messages in _columns(example).items()}
    return row | ({"tools": example.tools} if example.tools else {})


def trl_vision_row(example: Example, folder: Path) -> Row:
    """Makes a row with an `images` column, since TRL silently ignores `image_url` parts."""

    def in_parts(message: Message) -> Message:
        if isinstance(message["content"], list):
            return message | {"content": [message["content"][0], {"type": "image"}]}
        return message | {"content": [{"type": "text", "text": message["content"]}]}

    row = trl_row(example)
    row |= {name: list(map(in_parts, row[name])) for name in _columns(example)}
    return row | {"images": [(folder / name).as_posix() for name, _ in example.images]}


def source_of(result: Result, example: Example) -> Row:
    episode = result.model_dump(include={"task", "seed", "repeat", "family"})
    return episode | {"skin": result.shown_skin, "steps": list(example.steps)}


def _columns(example: Example) -> dict[str, list[Message]]:
    if example.rejected:
        return {"prompt": example.prompt, "chosen": example.completion, "rejected": [example.rejected]}
    return {"prompt": example.prompt, "completion": example.completion}


def _for_a_template(message: Message) -> Message:
    """Parses a call's arguments, as a server does for a chat template, which would quote JSON text a second time."""
    message = without_items(message)
    if "tool_calls" not in message:
        return message
    (call,) = message["tool_calls"]
    function = call["function"] | {"arguments": json.loads(call["function"]["arguments"])}
    return message | {"content": message["content"] or "", "tool_calls": [call | {"function": function}]}
