"""Keeps API keys out of what is stored. A server may quote one in an error, or in an ordinary reply."""

import os
import re
from collections.abc import Collection
from typing import Any

# Not after a hyphen, or it would sooner or later be found in encrypted reasoning, and spoil that.
_WRITTEN_IN_CODE = re.compile(r"(?<![\w-])sk-[\w-]{20,}", re.ASCII)
# Not every name that ends in key or token: `prompt_cache_key` and `eos_token` are no secrets.
_NAME_OF_A_KEY = re.compile(
    r"(^|api|access|secret|subscription)[_-]?key$|(^|api|access|auth|bearer|hf|session)[_-]?token$"
    r"|(secret|password|authorization)$",
    re.IGNORECASE,
)
_PASSWORD_IN_URL = re.compile(r"://[^\s/:@]*:[^\s/@]+@")
SHORTEST_API_KEY = 7


def keys_in_environment() -> dict[str, str]:
    """Maps each key to its variable's name, the longest first. Short values, such as `EMPTY`, are not keys."""
    found = {
        value.strip(): name
        for name, value in os.environ.items()
        if name.endswith(("KEY", "TOKEN", "SECRET", "PASSWORD"))
        and len(value.strip()) >= (SHORTEST_API_KEY if name.endswith("API_KEY") else 16)
    }
    return dict(sorted(found.items(), key=lambda each: -len(each[0])))


def holds_a_key(value: Any, name: str = "") -> bool:
    """Whether JSON data holds a key, known by its value or by the name that it is given under."""
    if isinstance(value, dict):
        return any(holds_a_key(each, inner) for inner, each in value.items())
    if isinstance(value, list):
        return any(holds_a_key(each, name) for each in value)
    if not isinstance(value, str):
        return False
    is_named_so = len(value) >= SHORTEST_API_KEY and _NAME_OF_A_KEY.search(name)
    return bool(is_named_so or _PASSWORD_IN_URL.search(value)) or without_keys(value) != value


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
