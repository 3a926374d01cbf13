"""An example as a row of each format."""

from pathlib import Path
from typing import Any, Literal

from workarena_pp.export.examples import Example

Format = Literal["trl", "trl-vision", "openai"]
Row = dict[str, Any]


def openai_row(example: Example) -> Row:
    return {"messages": [*example.prompt.messages(), {"role": "assistant", "content": example.reply}]}


def trl_row(example: Example) -> Row:
    """Prompt and completion are apart, so that TRL puts the loss on the reply alone."""
    return {
        "prompt": example.prompt.messages(),
        "completion": [{"role": "assistant", "content": example.reply}],
    }


def trl_vision_row(example: Example, image: Path) -> Row:
    """TRL takes pixels from the `images` column only. It would ignore an `image_url` part without a word."""

    def message(role: str, text: str, *parts: Row) -> Row:
        return {"role": role, "content": [{"type": "text", "text": text}, *parts]}

    return {
        "prompt": [
            message("system", example.prompt.system),
            message("user", example.prompt.user, {"type": "image"}),
        ],
        "completion": [message("assistant", example.reply)],
        "images": [image.as_posix()],
    }
