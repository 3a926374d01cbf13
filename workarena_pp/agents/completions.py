"""Reads a server's answer to one Chat Completions request."""

import json
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from workarena_pp.agents.faults import Cause, cause_of
from workarena_pp.agents.keys import without_keys
from workarena_pp.traces.format import Usage

LONGEST_QUOTE = 1000

_FILTERED = re.compile(r"content_filter|refusal|safety|prohibited|blocklist|recitation|sensitive")
_ABORTED = ("abort", "insufficient_system_resource", "network_error")
_NUMBER = r"\d{1,9}(?:\.\d+)?"
_WAIT = re.compile(rf"(?:retry|try again)(?: in| after|delay)\W+((?:{_NUMBER} ?(?:ms|[hms]) ?)+)")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


@dataclass(frozen=True)
class Completion:
    message: dict[str, Any]
    """As the server sent it."""
    text: str
    cut_off: bool
    usage: Usage | None


class Fault(Exception):
    """A request got no reply."""

    def __init__(self, cause: Cause, said: str, *, status: int = 0, usage: Usage | None = None) -> None:
        super().__init__(without_keys(said)[:LONGEST_QUOTE])
        self.cause, self.status, self.usage = cause, status, usage
        self.wait: float | None = None
        """The seconds that the server asks for before another try."""


def read_completion(status: int, headers: Mapping[str, str], body: str) -> Completion:
    """Raises Fault, also for a failure that comes with status 200."""
    try:
        if status >= 300:
            raise _error(status, body)
        try:
            return _completion(json.loads(body))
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
        code = str(error.get("code") if isinstance(error, dict) else None)
        raise _error(int(code) if re.fullmatch(r"[45]\d\d", code) else 500, json.dumps(error))
    if finish == "error" or finish in _ABORTED:
        raise Fault(Cause.CRASH if finish == "error" else Cause.OUTAGE, said)
    if not message and finish not in ("stop", "length"):
        raise LookupError
    content = message.get("content")
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content if isinstance(part, dict))
    # Half of a surrogate pair could not be stored.
    return Completion(
        message, str(content or "").encode(errors="replace").decode(), finish == "length", usage
    )


def _error(status: int, body: str) -> Fault:
    return Fault(cause_of(status, body), f"Status {status}: {' '.join(body.split())}", status=status)


def _usage(counts: Any) -> Usage | None:
    names = "prompt_tokens", "completion_tokens", "total_tokens"
    sent, received, total = (counts.get(name) if isinstance(counts, dict) else None for name in names)
    if sent is None and received is None:
        return None
    # Gemini counts thinking in the total only.
    rest = total - sent if sent and total else 0
    return Usage(input_tokens=sent or 0, output_tokens=max(received or 0, rest))


def _wait(headers: Mapping[str, str], body: str) -> float | None:
    """The longest that a header or the body asks for."""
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
