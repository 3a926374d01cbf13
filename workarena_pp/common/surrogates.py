"""Replaces half of a surrogate pair, which a model can write but no tokenizer, server or UTF-8 file takes."""

import json
from typing import Any


def encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def encodable_json(value: object) -> Any:
    """A copy of a JSON value in which every text is encodable."""
    return json.loads(encodable(json.dumps(value, ensure_ascii=False)))
