"""Reads a server's answer to one request, in the form of Chat Completions."""

import json
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from workarena_pp.agents.faults import Cause, cause_of
from workarena_pp.agents.keys import without_keys
from workarena_pp.common.surrogates import encodable
from workarena_pp.traces.format import Usage

LONGEST_QUOTE = 1000

_FILTERED = re.compile(r"content_filter|refusal|safety|prohibited|blocklist|recitation|sensitive")
_ABORTED = ("abort", "insufficient_system_resource", "network_error")
_STATUS_BY_CODE = {429: re.compile(r"rate_limit"), 400: re.compile(r"invalid|policy|filter|quota|mismatch")}
_NUMBER = r"\d{1,9}(?:\.\d+)?"
_WAIT = re.compile(rf"(?:retry|try again)(?: in| after|delay)\W+((?:{_NUMBER} ?(?:ms|[hms]) ?)+)")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


@dataclass(frozen=True)
class Completion:
    message: dict[str, Any]
    """The reply's message, as the server sent it."""
    text: str
    cut_off: bool
    usage: Usage | None
    filled_the_context: bool
    """Whether the reply was cut off because prompt and reply together filled the model's context."""


class Fault(Exception):
    """A request got no reply."""

    def __init__(self, cause: Cause, said: str, *, status: int = 0, usage: Usage | None = None) -> None:
        super().__init__(without_keys(said)[:LONGEST_QUOTE])
        self.cause, self.status, self.usage = cause, status, usage
        self.wait: float | None = None
        """The seconds that the server asks for before another try."""


def read_completion(
    status: int, headers: Mapping[str, str], body: str, translate: Callable[[Any], Any]
) -> Completion:
    """Returns the reply in a response, or raises Fault, also for a failure that comes with status 200."""
    try:
        if status >= 300:
            raise _error(status, body)
        try:
            return _completion(translate(json.loads(body)))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Fault(Cause.CRASH, f"No answer from the model's server, which sent: {body}") from None
    except Fault as fault:
        fault.wait = _wait(headers, body if fault.cause is Cause.OUTAGE else "")
        raise


def _completion(answer: Any) -> Completion:
    choice = (answer.get("choices") or [{}])[0]
    usage, message = _usage(answer.get("usage")), choice.get("message") or {}
    finish = str(choice.get("finish_reason")).lower()
    reasons = f"{finish} {choice.get('native_finish_reason') or ''}".lower().strip()
    said = f"The reply ended with the reason {reasons}."
    if message.get("refusal"):
        raise Fault(Cause.REFUSAL, f"The model said: {message['refusal']}", usage=usage)
    if cause_of(500, reasons) is Cause.BAD_OUTPUT:
        raise Fault(Cause.BAD_OUTPUT, said, usage=usage)
    if _FILTERED.search(reasons):
        raise Fault(Cause.REFUSAL, said, usage=usage)
    if error := answer.get("error") or choice.get("error"):
        raise _error(_status(error), json.dumps(error), usage)
    if finish == "error" or finish in _ABORTED:
        raise Fault(Cause.CRASH if finish == "error" else Cause.OUTAGE, said, usage=usage)
    if not message and finish not in ("stop", "length"):
        raise LookupError
    content = message.get("content")
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content if isinstance(part, dict))
    text = encodable(str(content or ""))
    # Few servers say so, but a context is a round number of tokens.
    total = usage.input_tokens + usage.output_tokens if usage else 0
    is_round = total > 2000 and any((total + 2) % size <= 4 for size in (1000, 1024))
    is_full = "context_window_exceeded" in reasons or (finish == "length" and is_round)
    return Completion(message, text, is_full or finish == "length", usage, is_full)


def _status(error: Any) -> int:
    """The status that an error sent with status 200 stands for."""
    code = str(error.get("code") if isinstance(error, dict) else None)
    if re.fullmatch(r"[45]\d\d", code):
        return int(code)
    return next((status for status, words in _STATUS_BY_CODE.items() if words.search(code)), 500)


def _error(status: int, body: str, usage: Usage | None = None) -> Fault:
    said = f"Status {status}: {' '.join(body.split())}"
    return Fault(cause_of(status, body), said, status=status, usage=usage)


def _usage(counts: Any) -> Usage | None:
    names = "prompt_tokens", "completion_tokens", "total_tokens"
    sent, received, total = (counts.get(name) if isinstance(counts, dict) else None for name in names)
    if sent is None and received is None:
        return None
    # Gemini counts thinking in the total only.
    unlisted = max(total - sent - (received or 0), 0) if sent and total else 0
    of_input, of_output = (counts.get(f"{name}_details") or {} for name in names[:2])
    return Usage(
        input_tokens=sent or 0,
        output_tokens=(received or 0) + unlisted,
        # The second name is DeepSeek's.
        cached_tokens=of_input.get("cached_tokens") or counts.get("prompt_cache_hit_tokens") or 0,
        cache_write_tokens=of_input.get("cache_write_tokens") or 0,
        reasoning_tokens=of_output.get("reasoning_tokens") or unlisted,
    )


def _wait(headers: Mapping[str, str], body: str) -> float | None:
    """Finds the longest wait, in seconds, that a header or the body asks for."""
    waits = [
        float(headers[name]) * unit
        for name, unit in (("retry-after", 1), ("retry-after-ms", 0.001))
        if re.fullmatch(_NUMBER, headers.get(name, ""))
    ]
    if date := parsedate_tz(headers.get("retry-after")):
        waits.append(max(0, mktime_tz(date) - time.time()))
    if found := _WAIT.search(body.lower().replace("millis", "ms")):
        parts = re.findall(rf"({_NUMBER}) ?(ms|[hms])", found[1])
        waits.append(sum(float(number) * _SECONDS[unit] for number, unit in parts))
    return max(waits, default=None)
