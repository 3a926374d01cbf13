"""Measures text in bytes of UTF-8 and in estimated tokens, and cuts it."""

import json
import math

BYTES_PER_TOKEN = 2.5
IMAGE_TOKENS = 1500


def byte_size(text: str) -> int:
    return len(text.encode(errors="replace"))


def json_size(value: object) -> int:
    return byte_size(json.dumps(value, ensure_ascii=False))


def tokens_of(value: object) -> int:
    """Estimates the `token_budget` that these messages and schemas need."""
    return math.ceil(json_size(value) / BYTES_PER_TOKEN)


def first_bytes(text: str, size: int) -> str:
    """Returns the whole characters that fit in `size` bytes."""
    return text.encode(errors="replace")[: max(size, 0)].decode(errors="ignore")


def without_middle(text: str, length: int) -> str:
    """Keeps only the start and the end of a text that has more than `length` characters."""
    return text if len(text) <= length else f"{text[: length // 2]} … {text[-(length // 2) :]}"
