"""What an agent of the user's says about a step, besides its action and thought."""

import contextlib
import dataclasses
import json
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from workarena_pp.agents.keys import without_keys
from workarena_pp.agents.sizes import without_middle

LONGEST_ENTRY = 4000
MOST_ENTRIES = 20


class _Tee:
    def __init__(self, stream: Any) -> None:
        self.stream = stream
        self.copy: list[str] | None = []

    def write(self, text: str) -> Any:
        if self.copy is not None:
            self.copy.append(text)
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextlib.contextmanager
def printed() -> Iterator[list[str]]:
    """Gathers what is printed inside, which still reaches the terminal."""
    tee = _Tee(sys.stdout)
    assert tee.copy is not None
    try:
        with contextlib.redirect_stdout(tee):
            yield tee.copy
    finally:
        tee.copy = None  # The agent may have kept the stream.


def log_of(info: Any, output: str) -> dict[str, str]:
    """Turns each entry of an agent's info into text. Of `chat_messages` it keeps the last: the rest is the prompt."""
    if dataclasses.is_dataclass(info):
        info = {each.name: getattr(info, each.name) for each in dataclasses.fields(info)}
    entries = dict(info) if isinstance(info, Mapping) else {"info": info}
    log: dict[str, str] = {}
    for name, value in [("printed", output.rstrip()), *entries.items()]:
        # An entry that cannot be told is no reason to lose the episode.
        with contextlib.suppress(Exception):
            text = _text(value[-1] if name == "chat_messages" else value)
            if name != "think" and text not in ("", "null", "{}", "[]") and len(log) < MOST_ENTRIES:
                log[_shortened(str(name))] = _shortened(text)
    return log


def _text(value: object) -> str:
    try:
        return str(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    except (TypeError, ValueError):
        return repr(value)


def _shortened(text: str) -> str:
    # Keys go first, or a cut could leave half of one.
    return without_middle(without_keys(text), LONGEST_ENTRY)
