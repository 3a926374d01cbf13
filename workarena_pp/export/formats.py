"""An example as a row of each format."""

import json
from pathlib import Path
from typing import Any, Literal

from workarena_pp.agents.controls import Message
from workarena_pp.export.examples import Example

Format = Literal["trl", "trl-vision", "openai"]
Row = dict[str, Any]


def openai_row(example: Example) -> Row:
    """A weight of 0 keeps the loss off the earlier calls, of which some failed and the rest have their own rows."""
    prompt = [each | {"weight": 0} if each["role"] == "assistant" else each for each in example.prompt]
    return {"messages": [*prompt, example.reply]} | ({"tools": example.tools} if example.tools else {})


def trl_row(example: Example) -> Row:
    """Prompt and completion are apart, so that TRL puts the loss on the reply alone."""
    *prompt, reply = map(_for_a_template, [*example.prompt, example.reply])
    return {"prompt": prompt, "completion": [reply]} | ({"tools": example.tools} if example.tools else {})


def trl_vision_row(example: Example, image: Path) -> Row:
    """TRL takes pixels from the `images` column only. It would ignore an `image_url` part without a word."""
    system, user = example.prompt

    def in_parts(message: Message) -> Message:
        return message | {"content": [{"type": "text", "text": message["content"]}]}

    return {
        "prompt": [in_parts(system), user | {"content": [user["content"][0], {"type": "image"}]}],
        "completion": [in_parts(example.reply)],
        "images": [image.as_posix()],
    }


def _for_a_template(message: Message) -> Message:
    """As a server hands it to a chat template, which would quote arguments that are JSON text a second time."""
    if "tool_calls" not in message:
        return message
    (call,) = message["tool_calls"]
    function = call["function"] | {"arguments": json.loads(call["function"]["arguments"])}
    return message | {"content": message["content"] or "", "tool_calls": [call | {"function": function}]}
