"""Reading the options of `run` that hold JSON or money."""

import json
import math
from collections.abc import Sequence
from typing import Any

from workarena_pp.agents.keys import holds_a_key, without_keys
from workarena_pp.traces.format import Prices

AGENTS_OWN_FIELDS = (
    "model",
    "messages",
    "input",
    "tools",
    "stream",
    "background",
    "conversation",
    "previous_response_id",
)
DEEPEST_JSON = 20


def extra_fields(text: str | None) -> dict[str, Any] | None:
    if text is None:
        return None
    try:
        fields = _json(text)
    except ValueError as error:
        raise ValueError(f"--extra-body is not valid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise ValueError("""--extra-body takes a JSON object, such as '{"top_p": 0.9}'.""")
    if own := [name for name in AGENTS_OWN_FIELDS if name in fields]:
        raise ValueError(f"--extra-body cannot set {own[0]}, which is the agent's to decide.")
    if not isinstance(fields.get("reasoning") or {}, dict):
        raise ValueError("""In --extra-body, reasoning is an object, such as {"summary": "auto"}.""")
    return _fit_to_record("--extra-body", fields)


def agent_arguments(pairs: Sequence[str]) -> dict[str, Any] | None:
    """Reads NAME=VALUE pairs. A value is JSON if it parses as that, and else text."""
    arguments = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not (equals and name.isidentifier()):
            raise ValueError(f"--agent-arg takes NAME=VALUE, not {without_keys(pair)[:80]!r}.")
        if name in arguments:
            raise ValueError(f"--agent-arg gives {name} twice.")
        try:
            arguments[name] = _json(text)
        except ValueError:
            arguments[name] = text
    return _fit_to_record("--agent-arg", arguments)


def prices_of(max_cost: float | None, **given: float | None) -> Prices | None:
    """The checked prices, from options named as the fields of `Prices`, or None if there are none."""
    for name, price in given.items():
        if price is not None and not 0 <= price < math.inf:
            raise ValueError(f"--{name.replace('_', '-')}-price must be a number of 0 or more.")
    if max_cost is not None and not 0 < max_cost < math.inf:
        raise ValueError("--max-cost must be a number above 0.")
    if all(each is None for each in (max_cost, *given.values())):
        return None
    if given["input"] is None or given["output"] is None:
        raise ValueError("A cost needs both --input-price and --output-price, each for a million tokens.")
    return Prices.model_validate(given)


def _json(text: str) -> Any:
    """Parses JSON, and refuses NaN and infinity, which a manifest cannot hold."""
    try:
        value = json.loads(text)
        json.dumps(value, allow_nan=False)
    except RecursionError:
        raise ValueError("it is nested too deeply.") from None
    return value


def _fit_to_record(option: str, fields: dict[str, Any]) -> dict[str, Any] | None:
    if _depth(fields) > DEEPEST_JSON:
        raise ValueError(f"{option} is nested more than {DEEPEST_JSON} deep.")
    if secret := next((name for name, value in fields.items() if holds_a_key(value, name)), None):
        raise ValueError(
            f"{option} is recorded, so it cannot hold a key or a password, as {secret} seems to. "
            "Keep that in the environment."
        )
    return fields or None


def _depth(value: Any, above: int = 0) -> int:
    if above > DEEPEST_JSON or not isinstance(value, dict | list):
        return above
    inner = value.values() if isinstance(value, dict) else value
    return max((_depth(each, above + 1) for each in inner), default=above + 1)
