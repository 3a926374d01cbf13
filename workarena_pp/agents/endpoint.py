"""A model's server: its faults are waited out, and told apart from the model's and from wrong settings."""

import itertools
import math
import os
import random
import re
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import openai

from workarena_pp.agents.base import AgentMisconfigured, AgentOutage, Turn
from workarena_pp.agents.completions import Completion, Fault, read_completion
from workarena_pp.agents.controls import ASK_LITTLE, Request
from workarena_pp.agents.faults import Cause, proxy_note
from workarena_pp.agents.messages import user_message
from workarena_pp.agents.responses import as_chat_answer, function_tools, input_items
from workarena_pp.common.surrogates import encodable_json
from workarena_pp.traces.format import AgentSettings, Usage

LONGEST_WAIT_SECONDS = 300
CONNECT_SECONDS = 30
CONTROL_OUTPUT_TOKENS = 16
CONTROLS_OF_A_CRASH = 3
"""How many controls must pass before a crash counts against the model. A merely flaky server seldom passes so many."""
SMALLEST_CONTEXT = 2000

_MODELS_OWN = (Cause.REFUSAL, Cause.BAD_OUTPUT)
_LASTING = (Cause.SETTING, Cause.TOO_LONG, Cause.REJECTED)
_LIMIT_FIELDS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_PER_MINUTE = re.compile(r"per min|\bTPM\b", re.IGNORECASE)


class Overflow(Exception):
    """The prompt is over the model's context."""


class Endpoint:
    def __init__(self, settings: AgentSettings, *, retries: int, timeout: float) -> None:
        if not settings.model:
            raise AgentMisconfigured("The openai agent needs --model.")
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (key or settings.base_url or os.environ.get("OPENAI_BASE_URL")):
            raise AgentMisconfigured("Set OPENAI_API_KEY, or give --base-url for a server that needs no key.")
        if not (key.isascii() and key.isprintable()):
            raise AgentMisconfigured("OPENAI_API_KEY holds a character that no key has.")
        if settings.base_url and not settings.base_url.startswith(("http://", "https://")):
            raise AgentMisconfigured("--base-url must start with http:// or https://.")
        try:
            self._client = openai.OpenAI(api_key=key or "none", base_url=settings.base_url, max_retries=0)
        except ImportError:
            raise AgentMisconfigured(
                "ALL_PROXY, HTTPS_PROXY or HTTP_PROXY names a SOCKS proxy. Run `pip install socksio`, or unset it."
            ) from None
        except Exception as error:
            raise AgentMisconfigured(
                f"{proxy_note()}--base-url or a proxy setting cannot be used ({type(error).__name__})."
            ) from None
        self._settings, self._model, self._retries, self._timeout = settings, settings.model, retries, timeout
        self._limit_name = "max_tokens"
        self._include: list[str] | None = ["reasoning.encrypted_content"]
        self._charge: Callable[[Usage], object] = lambda usage: None
        self._tokens_never_cut: float = 0
        self._overestimate = 0

    def complete(self, request: Request, turn: Turn, *, can_be_shorter: bool) -> Completion:
        """Gets a reply, or raises Fault for what counts against the model, or Overflow to ask for a shorter prompt."""
        excuse, self._charge = turn.excuse, turn.charge
        timeout: float | None = self._timeout
        crashes = 0
        for attempt in itertools.count():
            started = time.monotonic()
            try:
                completion = self._post(request, self._settings.max_output_tokens, timeout)
                break
            except Fault as raised:
                fault, cause = raised, raised.cause
            if cause in _MODELS_OWN:
                raise fault
            if can_be_shorter and _is_over_context(fault):
                excuse(time.monotonic() - started)
                raise Overflow
            if cause in (Cause.SETTING, Cause.TOO_LONG) and request.is_first:
                raise self._misconfigured(fault)
            is_late = attempt > self._retries - CONTROLS_OF_A_CRASH
            is_doubtful = cause in (*_LASTING, Cause.TIMEOUT) or (cause is Cause.CRASH and is_late)
            if is_doubtful and self._answers_control(request, cause):
                crashes += cause is Cause.CRASH
                if cause in _LASTING or crashes == CONTROLS_OF_A_CRASH:
                    raise fault
                if cause is Cause.TIMEOUT:  # The model may be thinking, which only the deadline limits.
                    timeout = None
                    excuse(time.monotonic() - started)
                    continue
            wait = _pause(fault, attempt)
            if attempt >= self._retries or wait is None:
                raise AgentOutage(f"{self._proxy_note()}{fault}")
            excuse(time.monotonic() - started + wait)
            time.sleep(wait)
        started = time.monotonic()
        self._refuse_silent_cut(request, completion.usage.input_tokens if completion.usage else 0)
        excuse(time.monotonic() - started)
        return completion

    def outage(self) -> str:
        """Says why the server does not answer a small request, or nothing if it does, if only to limit our rate."""
        try:
            self._post(Request([user_message(ASK_LITTLE)]), CONTROL_OUTPUT_TOKENS, self._timeout)
        except Fault as fault:
            if fault.cause in (Cause.OUTAGE, Cause.CRASH, Cause.TIMEOUT) and fault.status != 429:
                return f"{self._proxy_note()}{fault}"
        return ""

    def _answers_control(self, request: Request, cause: Cause) -> bool:
        """Tells whether the server takes the request without the model's words. If it refuses, the run stops."""
        # The user's limit may itself be the setting that is refused, so the control keeps it.
        limit, extra = self._settings.max_output_tokens, self._settings.extra_body or {}
        if cause not in _LASTING or not (limit or any(map(extra.get, _LIMIT_FIELDS))):
            limit = CONTROL_OUTPUT_TOKENS
        try:
            self._post(request.control(), limit, self._timeout)
        except Fault as control:
            if control.cause is Cause.SETTING or (
                cause in _LASTING and control.cause in (cause, Cause.REJECTED)
            ):
                raise self._misconfigured(control) from None
            return control.cause in (*_MODELS_OWN, *_LASTING)
        return True

    def _refuse_silent_cut(self, request: Request, counted: int) -> None:
        """Stops the run if a token count that is round, or far too low, does not grow with a longer prompt."""
        if counted < SMALLEST_CONTEXT:
            return
        expected = request.tokens
        is_round, is_low = (counted + 8) % 1024 <= 16, expected - self._overestimate > 2 * counted
        if not (is_round or is_low) or expected <= max(counted, self._tokens_never_cut):
            return
        padding = max(expected - counted, 100)
        try:
            usage = self._post(request.padded(padding), CONTROL_OUTPUT_TOKENS, self._timeout).usage
        except Fault as fault:
            # A server that refuses a long prompt does not cut it, but a 413 may come from a proxy before it.
            if _is_over_context(fault) and fault.status != 413:
                self._tokens_never_cut = math.inf
            return
        if usage and usage.input_tokens < counted + 0.9 * padding:
            raise AgentMisconfigured(
                "The server cuts prompts without saying so: "
                f"it read {usage.input_tokens:,} tokens of about {counted + padding:,}. "
                f"Give {self._model} a longer context (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower --token-budget."
            )
        self._tokens_never_cut = expected
        # A chat template that shortens the tools does so in every request. Only the probe's count shows
        # by how much, since `counted` may leave out what was cached.
        if usage and expected > 2 * (uncached := usage.input_tokens - padding):
            self._overestimate = expected - uncached

    def _post(self, request: Request, limit: int | None, timeout: float | None) -> Completion:
        # All goes in `extra_body`: the client would take long to check a history against its types.
        options: dict[str, Any] = {
            "model": self._model,
            "extra_body": encodable_json(self._body(request, limit)),
            "timeout": openai.Timeout(timeout, connect=min(CONNECT_SECONDS, self._timeout)),
        }
        is_chat = self._settings.api == "chat"
        try:
            response = (
                self._client.chat.completions.with_raw_response.create(messages=[], **options)
                if is_chat
                else self._client.responses.with_raw_response.create(input="", **options)
            ).http_response
        except openai.APIStatusError as error:
            response = error.response
            if self._adapts_to(error.message, options["extra_body"]):
                return self._post(request, limit, timeout)
        except openai.APIError as error:
            why = error.__cause__ or error
            cause = Cause.TIMEOUT if type(why).__name__ == "ReadTimeout" else Cause.OUTAGE
            raise Fault(cause, f"No answer from the model's server. {type(why).__name__}: {why}.") from None
        translate = (
            (lambda answer: answer) if is_chat else partial(as_chat_answer, by_tools=bool(request.tools))
        )
        try:
            completion = read_completion(response.status_code, response.headers, response.text, translate)
        except Fault as fault:
            if fault.usage:
                self._charge(fault.usage)
            raise
        if completion.usage:
            self._charge(completion.usage)
        return completion

    def _body(self, request: Request, limit: int | None) -> dict[str, Any]:
        """Builds a request's body, in which --extra-body replaces our defaults but no option that was given."""
        extra, effort = self._settings.extra_body or {}, self._settings.reasoning_effort
        given: dict[str, Any] = {"temperature": self._settings.temperature}
        if self._settings.api == "chat":
            given |= {"messages": request.messages, "tools": list(request.tools) or None}
            given |= {"reasoning_effort": effort, self._limit_name: limit}
        else:
            extra = {"store": False, "include": self._include} | extra
            given |= {"input": input_items(request.messages), "tools": function_tools(request.tools) or None}
            reasoning = effort and (extra.get("reasoning") or {}) | {"effort": effort}
            given |= {"reasoning": reasoning, "max_output_tokens": limit}
        return {name: value for name, value in (*extra.items(), *given.items()) if value is not None}

    def _adapts_to(self, complaint: str, sent: dict[str, Any]) -> bool:
        """Changes a field of our own choosing that the server refused, and says whether there was one."""
        # Reasoning models know the limit only by its new name, and many other servers only by its old one.
        if "max_tokens" in sent and self._limit_name == "max_tokens" and "max_completion_tokens" in complaint:
            self._limit_name = "max_completion_tokens"
            return True
        # A model that does not reason has nothing to encrypt.
        if "include" in sent and self._include and "encrypted content is not supported" in complaint.lower():
            self._include = None
            return True
        return False

    def _misconfigured(self, fault: Fault) -> AgentMisconfigured:
        said, is_chat = str(fault).lower(), self._settings.api == "chat"
        if is_chat and ("v1/responses" in said or "responses api" in said):
            advice = "This needs the Responses API: add --api responses."
        elif fault.cause is Cause.TOO_LONG and _PER_MINUTE.search(said):
            advice = "Lower --token-budget to fit your account's limit."
        elif fault.cause is Cause.TOO_LONG:
            advice = "No shorter prompt can be made. Give the model a longer context, or lower --max-output-tokens."
        elif fault.status in (401, 403) or "api key" in said:
            advice = "Check OPENAI_API_KEY."
        elif fault.status in (404, 405):
            advice = "Check --model and --base-url."
            if not is_chat:
                advice += " If the server speaks only Chat Completions, leave out --api responses."
        else:
            advice = ""
        message = f"The server refused a request for {self._model}. {fault} {advice}".strip()
        return AgentMisconfigured(self._proxy_note() + message)

    def _proxy_note(self) -> str:
        return proxy_note(str(self._client.base_url))


def _is_over_context(fault: Fault) -> bool:
    """Tells the model's context from an account's limit, which must not quietly lower the model's score."""
    return fault.cause is Cause.TOO_LONG and not _PER_MINUTE.search(str(fault))


def _pause(fault: Fault, attempt: int) -> float | None:
    """Seconds until the next try, or None if the server asks for too many."""
    if fault.wait is not None:
        seconds = fault.wait
    else:  # A rate limit is mostly by the minute, so those pauses add up to more than one.
        seconds = 2**attempt if fault.status == 429 else min(2**attempt / 2, 8)
    return seconds * random.uniform(1, 1.1) if seconds <= LONGEST_WAIT_SECONDS else None
