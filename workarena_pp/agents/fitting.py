"""A step's prompt, which is built again shorter when the model's context turns out too small for it."""

import contextlib

from workarena_pp.agents import calling, computer, dialogue
from workarena_pp.agents.base import AgentMisconfigured, Turn
from workarena_pp.agents.messages import Message
from workarena_pp.agents.prompt import build_prompt
from workarena_pp.agents.sizes import IMAGE_TOKENS, tokens_of
from workarena_pp.common.screens import COMPUTER_USE
from workarena_pp.traces.format import AgentSettings

SHARES_KEPT = (0.75, 0.9, 0.97)
"""A prompt is shortened to the first of these shares that leaves room for the goal and the tools."""


class FittedPrompt:
    def __init__(self, turn: Turn, settings: AgentSettings) -> None:
        self._turn, self._settings = turn, settings
        self.lowered_budget = turn.history[-1].token_budget if turn.history else None
        """The budget for the rest of the episode, or None while the run's own holds."""
        self.messages = self._build(self.lowered_budget or settings.token_budget)

    def shorten(self) -> bool:
        """Builds the messages again with a lower budget, and says whether that made them shorter."""
        tokens = self._tokens(self.messages)
        for share in SHARES_KEPT:
            budget = int(share * min(tokens, self.lowered_budget or self._settings.token_budget))
            with contextlib.suppress(AgentMisconfigured):
                if self._tokens(messages := self._build(budget)) < tokens:
                    self.messages, self.lowered_budget = messages, budget
                    return True
        return False

    def _build(self, budget: int) -> list[Message]:
        settings = self._settings.with_budget(budget)
        if settings.actions in COMPUTER_USE:
            return computer.conversation(self._turn, settings)
        if self._turn.tools:
            return calling.conversation(self._turn, settings)
        if settings.conversation:
            return dialogue.conversation(self._turn, settings)
        return build_prompt(self._turn, settings).messages()

    def _tokens(self, messages: list[Message]) -> int:
        texts = [each for each in messages if not isinstance(each["content"], list)]
        parts = [part for each in messages if isinstance(each["content"], list) for part in each["content"]]
        images = sum("image_url" in part for part in parts)
        rest = [self._turn.tools, texts, [part.get("text") for part in parts]]
        return tokens_of(rest) + IMAGE_TOKENS * images
