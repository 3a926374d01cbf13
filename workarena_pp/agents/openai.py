"""An agent for any server that speaks OpenAI's Chat Completions or Responses API."""

import math
import re
import sys
from collections.abc import Hashable
from dataclasses import replace

from workarena_pp.agents import calling, computer
from workarena_pp.agents.base import AgentFailure, AgentRefused, Choice, Turn, action_set
from workarena_pp.agents.completions import LONGEST_QUOTE, Completion, Fault
from workarena_pp.agents.controls import Request
from workarena_pp.agents.endpoint import Endpoint, Overflow
from workarena_pp.agents.faults import Cause
from workarena_pp.agents.fitting import FittedPrompt
from workarena_pp.agents.keys import without_keys
from workarena_pp.agents.messages import ITEMS, Message
from workarena_pp.agents.prompt import WITH_IMAGE, check_settings, quoted_steps
from workarena_pp.agents.replies import FORM, UnreadableReply, read_reply
from workarena_pp.common.screens import COMPUTER_USE, Screen
from workarena_pp.env.computer.tool import computer_tools
from workarena_pp.traces.format import AgentSettings, Observation, Usage

ASKS = 3
RETRIES = 6
TIMEOUT_SECONDS = 300
ADVICE = f"Reply in this form:\n{FORM}"

_CALL_COUNT = re.compile(r'"calls_made": \d+}$')
"""Ends each result at the desk, and so differs where nothing else does."""
_WITHOUT_A_REASK = {
    Cause.TOO_LONG: "What the model wrote made the prompt too long.",
    Cause.CRASH: "The server fails on this turn, though it answers the same request without the model's words.",
}


class OpenAIAgent:
    """Asks a model for each action. It keeps nothing between turns, so one serves every episode of a worker."""

    def __init__(self, settings: AgentSettings) -> None:
        check_settings(settings)
        self._settings = settings
        self._endpoint = Endpoint(settings, retries=RETRIES, timeout=TIMEOUT_SECONDS)
        self._has_shortened = False
        self._is_computer_use = settings.actions in COMPUTER_USE

    def act(self, turn: Turn) -> Choice:
        if self._is_computer_use:
            turn = replace(turn, tools=computer_tools(Screen(self._settings.actions)))
        prompt, advice = FittedPrompt(turn, self._settings), calling.ADVICE if turn.tools else ADVICE
        correction: list[Message] = []
        usage: Usage | None = None
        for _ in range(ASKS):
            try:
                completion = self._ask(turn, prompt, correction)
                usage = _sum(usage, completion.usage)
                decision = self._read(completion, turn, usage)
            except Fault as fault:
                usage = _sum(usage, fault.usage)
                if fault.cause is Cause.REFUSAL:
                    raise AgentRefused(f"The model or its provider refused. {fault}", usage) from None
                if fault.cause in _WITHOUT_A_REASK:
                    raise AgentFailure(f"{_WITHOUT_A_REASK[fault.cause]} {fault}", usage) from None
                problem, said = f"The server could not use it. {fault}", {"content": ""}
            except UnreadableReply as error:
                problem, said = str(error), completion.message | {"content": completion.text}
            else:
                self._stop_loop(turn, decision.action, usage)
                return replace(decision, token_budget=prompt.lowered_budget)
            quote = without_keys(said["content"])[-LONGEST_QUOTE:].strip() or "(empty)"
            reasoning = turn.tools and said.get("reasoning_content")
            correction = [
                {"role": "assistant", "content": quote}
                | ({"reasoning_content": str(reasoning)[-LONGEST_QUOTE:]} if reasoning else {}),
                {"role": "user", "content": f"That reply cannot be used. {problem[:LONGEST_QUOTE]} {advice}"},
            ]
        raise AgentFailure(f"No usable reply in {ASKS} tries. {problem} The last one ended: {quote}", usage)

    def _ask(self, turn: Turn, prompt: FittedPrompt, correction: list[Message]) -> Completion:
        quoted = () if turn.tools or self._settings.conversation else quoted_steps(turn)
        can_be_shorter = True
        while True:
            request = Request([*prompt.messages, *correction], turn.tools, turn.goal, quoted)
            try:
                completion = self._endpoint.complete(request, turn, can_be_shorter=can_be_shorter)
            except Overflow:
                can_be_shorter = self._shorten(prompt)
                continue
            if self._lacked_room(completion):
                self._shorten(prompt)
            return completion

    def _lacked_room(self, completion: Completion) -> bool:
        """Whether the prompt is why the reply was cut off, and not our limit or a reply that ran on."""
        if not (completion.filled_the_context and (usage := completion.usage)):
            return completion.filled_the_context
        return usage.output_tokens < min(usage.input_tokens, self._settings.max_output_tokens or math.inf)

    def _shorten(self, prompt: FittedPrompt) -> bool:
        if not prompt.shorten():
            return False
        if not self._has_shortened:
            print(
                f"A prompt was over the context of {self._settings.model}. Where that happens, the rest of the "
                f"episode has a lower budget than --token-budget {self._settings.token_budget}.",
                file=sys.stderr,
            )
        self._has_shortened = True
        return True

    def _read(self, completion: Completion, turn: Turn, usage: Usage | None) -> Choice:
        if completion.cut_off:
            raise UnreadableReply("It was cut off at the token limit, so be briefer.")
        if turn.tools:
            thought, action = (computer if self._is_computer_use else calling).read_call(
                completion.text, completion.message.get("tool_calls"), turn.tools
            )
            return Choice(action, thought, usage, echo=calling.echo(completion.message))
        thought, action = read_reply(
            completion.text, action_set(self._settings.actions, turn.uploads).action_set
        )
        items = self._settings.conversation and completion.message.get(ITEMS)
        return Choice(action, thought, usage, echo={ITEMS: items} if items else None)

    def _stop_loop(self, turn: Turn, action: str, usage: Usage | None) -> None:
        """Fails once the action is over its limit on this page, counted since the last step that was new."""
        if not self._settings.loop_limit:
            return
        now = self._page(turn.observation), action
        known: set[Hashable] = set()
        times = 0
        for step in [*((self._page(each.observation), each.action) for each in turn.history), now]:
            # Sound work repeats steps too, as when each of three new records gets the same caller.
            times = (times if step in known else 0) + (step == now)
            known.add(step)
        if times > self._settings.loop_limit:
            raise AgentFailure(f"It is in a loop: {action} on the same page, {times} times.", usage)

    def _page(self, seen: Observation) -> Hashable:
        # Scrolling changes nothing but where things are, which only a picture shows.
        places = self._settings.observation in WITH_IMAGE and frozenset(seen.marks.items())
        return seen.url, seen.axtree, _CALL_COUNT.sub("", seen.result), places


def _sum(usage: Usage | None, more: Usage | None) -> Usage | None:
    return usage + more if usage and more else usage or more
