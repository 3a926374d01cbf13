"""Keeps API keys out of what is stored. A server may quote one in an error, or in an ordinary reply."""

import os
import re
from collections.abc import Collection
from typing import Any

# Not after a hyphen, or it would sooner or later be found in encrypted reasoning, and spoil that.
_WRITTEN_IN_CODE = re.compile(r"(?<![\w-])sk-[\w-]{20,}", re.ASCII)


def keys_in_environment() -> dict[str, str]:
    """The name of each by its value, the longest first. Short values, such as `EMPTY`, are stand-ins."""
    found = {
        value.strip(): name
        for name, value in os.environ.items()
        if name.endswith(("KEY", "TOKEN", "SECRET", "PASSWORD"))
        and len(value.strip()) >= (7 if name.endswith("API_KEY") else 16)
    }
    return dict(sorted(found.items(), key=lambda each: -len(each[0])))


def without_keys(value: Any, public: Collection[str] = ()) -> Any:
    """Text, or JSON data, with each key replaced by its variable's name.

    A stand-in such as `password` that the `public` texts hold is no secret, and a task may need it typed.
    """
    if isinstance(value, dict):
        return {name: without_keys(each, public) for name, each in value.items()}
    if isinstance(value, list):
        return [without_keys(each, public) for each in value]
    if not isinstance(value, str):
        return value
    for key, name in keys_in_environment().items():
        if key in value and not any(key in text for text in public):
            value = value.replace(key, f"${name}")
    return _WRITTEN_IN_CODE.sub("<key>", value)
