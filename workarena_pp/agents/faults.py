"""What a provider's error means, whether our client met it or that of someone's own agent."""

import errno
import re
from collections.abc import Collection
from enum import Enum, auto
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from workarena_pp.agents.base import AgentRefused
from workarena_pp.traces.format import Ending


class Cause(Enum):
    REFUSAL = auto()
    BAD_OUTPUT = auto()
    """The server could not use what the model wrote."""
    TOO_LONG = auto()
    SETTING = auto()
    REJECTED = auto()
    """Any other refused request. A setting or the model's text may be the reason."""
    CRASH = auto()
    """A failure of the server that the model's text may have set off."""
    TIMEOUT = auto()
    OUTAGE = auto()


_BAD_OUTPUT = re.compile(
    r"tool_use_failed|failed_generation|output_parse_failed|malformed_function_call|unexpected_tool_call"
    r"|model (produced|generated) (output|invalid)|(parse|parsing) tool call|output limit was reached"
    r"|could not parse (region|after dialect)|python-call-list: "
    r"|transform placeholder \S+ (is missing key|cannot index)"
)
_REFUSAL = re.compile(
    r"content[_ ](filter|policy|management policy|exists risk)|invalid_prompt|(cyber|bio|misalignment)_policy"
    r"|flagged for|requires moderation|data_inspection_failed|prohibited_content"
)
_TOO_LONG = re.compile(
    r"context[_ -](length|size|window|limit)|maximum context|(prompt|input) is too long|request too large"
    r"|input token count|model token limit|maximum model length|max_model_len|(model takes|kv cache holds) at most"
)
_SETTING = re.compile(
    r"insufficient_quota|api key not valid|api key expired|credit balance|(use|supported in) /?v1/responses"
)


def cause_of(status: int, text: str) -> Cause:
    """Finds the cause of an error from its HTTP status and its whole body, whose layout differs between servers."""
    text = text.lower()
    if _BAD_OUTPUT.search(text):
        return Cause.BAD_OUTPUT
    if status < 500 and status not in (401, 429) and _REFUSAL.search(text):
        return Cause.REFUSAL
    if status == 429 and "request too large" not in text and not _SETTING.search(text):
        return Cause.OUTAGE  # Whatever it says of tokens, waiting helps.
    if status == 413 or _TOO_LONG.search(text):
        return Cause.TOO_LONG
    if status in (401, 402, 403, 404, 405, 407) or (status < 500 and _SETTING.search(text)):
        return Cause.SETTING
    # Gateways pass a server's crash on as 502, and send the last two when they tire of waiting for the model.
    if status in (500, 502, 504, 524):
        return Cause.CRASH
    return Cause.OUTAGE if status in (408, 409) or status >= 500 else Cause.REJECTED


def proxy_note(url: str | None = None) -> str:
    """Names the proxy that a request to `url`, or to anywhere, goes through. Empty if there is none.

    It goes before the error, which may be a whole page of the proxy's, and of which only the start is printed.
    """
    address, proxies = urlsplit(url or ""), getproxies()
    if url and proxy_bypass(address.netloc):
        return ""
    for scheme in (address.scheme, "all") if url else ("https", "http", "all"):
        if proxy := proxies.get(scheme):
            public = re.sub(r"(?s)^(\w+://)?.*@", r"\1", proxy)
            return (
                f"Requests go through the proxy {public}, which {scheme.upper()}_PROXY names. "
                "To go round it, unset that or list the host in NO_PROXY. "
            )
    return ""


# The exceptions of other people's clients are known by name: we import none, and a saved study keeps no more.
_OUTAGES = re.compile(
    r"AgentOutage|InfrastructureError|MemoryError|\w*Connection\w*Error|APITimeoutError|URLError"
    r"|(Connect|Read|Write|Pool)(Error|Timeout)|(RemoteProtocol|Proxy|ChunkedEncoding|ServiceUnavailable)Error"
    r"|(ServerDisconnected|ClientConnector|ClientConnectorDNS)Error|RemoteDisconnected|IncompleteRead|Timeout"
)
_HAVE_A_STATUS = re.compile(
    r"(APIStatus|HTTPStatus|HTTP|BadRequest|Authentication|PermissionDenied|NotFound|Conflict|RateLimit"
    r"|InternalServer|Overloaded|Client|Server)Error"
)
_STATUS = re.compile(r"(?:Error code: |HTTP Error |(?:Client|Server) error ')?([45]\d\d)\b")
# AgentLab's clients drop the exception that they gave up on, or stumble over an error sent with status 200.
_AGENTLAB_GAVE_UP = {
    "RetryError": re.compile(r"Failed to get a response from the API after \d+ retries\nLast error: "),
    "RuntimeError": re.compile(r"API call failed after \d+ retries\.$"),
    "AttributeError": re.compile(r"'NoneType' object has no attribute 'prompt_tokens'$"),
}


def ending_of(error: BaseException) -> Ending:
    """Decides the ending of an episode whose agent raised `error`, from it and the errors that caused it."""
    waiting, seen = [error], set()
    while waiting:
        error = waiting.pop()
        seen.add(id(error))
        if isinstance(error, AgentRefused):
            return "refused"
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            return "error"
        names = [kind.__name__ for kind in type(error).__mro__]
        status = getattr(error, "status_code", None)
        if ending := ending_by_name(names, _message(error), status if isinstance(status, int) else None):
            return ending
        inner = [error.__cause__, *(error.exceptions if "BaseExceptionGroup" in names else ())]  # type: ignore[attr-defined]
        waiting += [each for each in inner if each is not None and id(each) not in seen]
    return "agent_failed"


def ending_by_name(names: Collection[str], message: str, status: int | None = None) -> Ending | None:
    """Decides the ending for a client's exception, known by its class names, and returns None for any other."""
    gave_up = next(
        (found for name in names if (kind := _AGENTLAB_GAVE_UP.get(name)) and (found := kind.match(message))),
        None,
    )
    if gave_up or any(map(_HAVE_A_STATUS.fullmatch, names)):
        stated = _STATUS.match(message, gave_up.end() if gave_up else 0)
        status = status or (int(stated[1]) if stated else None)
    if status is None or status < 400:
        return "error" if gave_up or any(map(_OUTAGES.fullmatch, names)) else None
    cause = cause_of(status, message)
    if cause is Cause.REFUSAL:
        return "refused"
    counts = cause in (Cause.BAD_OUTPUT, Cause.TOO_LONG, Cause.REJECTED) and status != 429
    return "agent_failed" if counts else "error"


def _message(error: BaseException) -> str:
    try:
        # httpx and requests leave the body out of the message.
        return f"{error}{getattr(getattr(error, 'response', None), 'text', '')}"
    except Exception:
        return ""
