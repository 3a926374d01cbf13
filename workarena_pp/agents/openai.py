"""An agent for any server that speaks OpenAI's Chat Completions API."""

import os
from collections.abc import Sequence
from typing import Any

import openai

from workarena_pp.agents import calling
from workarena_pp.agents.base import (
    AgentFailure,
    AgentMisconfigured,
    AgentOutage,
    AgentSettings,
    Decision,
    Turn,
    Usage,
    action_set,
)
from workarena_pp.agents.prompt import build_prompt, check_settings
from workarena_pp.agents.replies import FORM, UnreadableReply, read_reply
from workarena_pp.runs.format import Observation

ASKS = 3
RETRIES = 6
"""The client waits between them, for as long as a Retry-After header says or else for longer each time."""
TIMEOUT_SECONDS = 300
LONGEST_QUOTE = 1000
REFUSALS = ("content_filter", "content_policy_violation", "invalid_prompt")


class OpenAIAgent:
    """Keeps nothing from one turn to the next, so one serves every episode of a worker."""

    def __init__(self, settings: AgentSettings) -> None:
        check_settings(settings)
        if not settings.model:
            raise AgentMisconfigured("The openai agent needs --model.")
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key or settings.base_url or os.environ.get("OPENAI_BASE_URL")):
            raise AgentMisconfigured("Set OPENAI_API_KEY, or give --base-url for a server that needs no key.")
        if settings.base_url and not settings.base_url.startswith(("http://", "https://")):
            raise AgentMisconfigured("--base-url must start with http:// or https://.")
        self._settings, self._model = settings, settings.model
        self._limit_name = "max_tokens"
        self._client = openai.OpenAI(
            api_key=self._key or "none",
            base_url=settings.base_url,
            max_retries=RETRIES,
            timeout=TIMEOUT_SECONDS,
        )

    def act(self, turn: Turn) -> Decision:
        if turn.tools:
            prompt, advice = calling.conversation(turn, self._settings), calling.ADVICE
        else:
            prompt, advice = build_prompt(turn, self._settings).messages(), f"Reply in this form:\n{FORM}"
        correction: list[dict[str, Any]] = []
        usage: Usage | None = None
        for _ in range(ASKS):
            completion = self._complete([*prompt, *correction], turn.tools, usage)
            if used := _usage(completion):
                usage = usage + used if usage else used
            choice = completion.choices[0]
            reply = _text(choice.message.content)
            try:
                if choice.finish_reason == "length":
                    raise UnreadableReply("It was cut off at the token limit, so be briefer.")
                if turn.tools:
                    thought, action = calling.read_call(reply, choice.message.tool_calls)
                else:
                    actions = action_set(self._settings.actions, turn.uploads).action_set
                    thought, action = read_reply(reply, actions)
                self._stop_loop(turn, action, usage)
                return Decision(action, thought, usage)
            except UnreadableReply as error:
                problem, quote = str(error), reply[-LONGEST_QUOTE:].strip() or "(empty)"
            correction = [
                {"role": "assistant", "content": quote},
                {"role": "user", "content": f"That reply cannot be used. {problem} {advice}"},
            ]
        raise AgentFailure(f"No usable reply in {ASKS} tries. {problem} The last one ended: {quote}", usage)

    def _stop_loop(self, turn: Turn, action: str, usage: Usage | None) -> None:
        def page(seen: Observation) -> tuple[str, str, str]:
            return seen.url, seen.axtree, seen.result

        if not self._settings.loop_limit:
            return
        now = page(turn.observation), action
        before = sum((page(each.observation), each.action) == now for each in turn.history)
        if before >= self._settings.loop_limit:
            raise AgentFailure(f"It is in a loop: {action} on the same page, {before + 1} times.", usage)

    def _complete(self, messages: list[Any], tools: Sequence[Any], usage: Usage | None) -> Any:
        options = {
            "tools": list(tools) or None,
            "temperature": self._settings.temperature,
            self._limit_name: self._settings.max_output_tokens,
        }
        try:
            completion = self._client.chat.completions.create(
                model=self._model,
                messages=messages,
                extra_body={name: value for name, value in options.items() if value is not None},
            )
        except openai.APIStatusError as error:
            # Reasoning models know the limit only by its new name, and many other servers only by its old one.
            if self._limit_name == "max_tokens" and "max_completion_tokens" in error.message:
                self._limit_name = "max_completion_tokens"
                return self._complete(messages, tools, usage)
            raise self._meaning_of(error, usage) from None
        except (openai.APIError, ValueError) as error:
            raise AgentOutage(self._without_key(f"No answer from the model's server: {error}")) from None
        # Gateways report some failures with status 200, and the client does not check what it is sent.
        if not (getattr(completion, "choices", None) and getattr(completion.choices[0], "message", None)):
            raise AgentOutage(self._without_key(f"The server's answer holds no reply: {completion}"))
        return completion

    def _meaning_of(self, error: openai.APIStatusError, usage: Usage | None) -> Exception:
        # Servers and versions of the client differ on where in the body the error's code is.
        said, body, status = self._without_key(error.message), str(error.body).lower(), error.status_code
        if status < 500 and any(code in body for code in REFUSALS):
            return AgentFailure(f"The model's provider refused the prompt. {said}", usage)
        if (status in (408, 409, 429) or status >= 500) and "insufficient_quota" not in body:
            return AgentOutage(said)
        if status in (401, 403):
            advice = "Check OPENAI_API_KEY."
        elif status == 404:
            advice = "Check --model and --base-url."
        elif status == 413 or "context" in body:
            advice = "Lower --token-budget to fit the model's context."
        else:
            advice = ""
        return AgentMisconfigured(f"The server refused a request for {self._model}. {said} {advice}".strip())

    def _without_key(self, text: str) -> str:
        """Some servers quote the key, and errors are stored in the run folder."""
        return (text.replace(self._key, "<key>") if self._key else text)[:LONGEST_QUOTE]


def _text(content: Any) -> str:
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content if isinstance(part, dict))
    # Half of a surrogate pair could not be stored or sent back.
    return str(content or "").encode(errors="replace").decode()


def _usage(completion: Any) -> Usage | None:
    sent, received = (
        getattr(completion.usage, name, None) for name in ("prompt_tokens", "completion_tokens")
    )
    if sent is None and received is None:
        return None
    return Usage(input_tokens=sent or 0, output_tokens=received or 0)
