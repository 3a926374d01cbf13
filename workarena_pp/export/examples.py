"""The prompt at each step of an episode, and a reply to it that may be learnt."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Any

from workarena_pp.agents.base import Turn
from workarena_pp.agents.calling import assistant_messages
from workarena_pp.agents.memory import new_text
from workarena_pp.agents.messages import Message
from workarena_pp.agents.prompt import WITH_IMAGE
from workarena_pp.export.evidence import Evidence, Reader
from workarena_pp.export.grounds import Grounds, Lack
from workarena_pp.traces.damage import is_whole_picture
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, Result, Trace, TraceStep

NOT_OFFERED = "the action is not one that the prompt offers"
NO_LIMIT = 10**12


class LeftOut(Exception):
    """A step makes no row. The message is the reason under which it is counted."""

    def __init__(self, why: str, value: str = "") -> None:
        super().__init__(why)
        self.value = value
        """The value that the prompt lacks, if that is the reason."""


@dataclass(frozen=True)
class Example:
    """A prompt and what to learn from it, as messages of the Chat Completions API."""

    prompt: list[Message]
    completion: list[Message]
    """The reply to learn. In a conversation several, with what came back between them."""
    steps: Sequence[int]
    """The steps that those replies are for, counted from 1."""
    tools: Sequence[Mapping[str, Any]] = ()
    images: Sequence[tuple[str, bytes]] = ()
    """The prompt's PNGs, each under a file name that is unique in its run."""
    rejected: Message | None = None
    """In a pair, the worse reply."""


class Prompter(ABC):
    """The prompts of one episode."""

    tools: Sequence[Mapping[str, Any]] = ()
    history: Sequence[TraceStep]
    """The steps as later prompts have them."""

    def __init__(self, run: Run, result: Result, trace: Trace, settings: AgentSettings) -> None:
        self.run, self.result, self.trace, self.settings = run, result, trace, settings
        self._reader, self._content = Reader(), cache(new_text)

    @abstractmethod
    def example(self, at: int, target: TraceStep) -> Example:
        """The prompt before step `at`, with the target's thought and action as its reply. Raises `LeftOut`."""

    @abstractmethod
    def bare_reply(self, at: int, target: TraceStep) -> Message:
        """The target's action alone, in the one spelling that any agent's gets. Raises `LeftOut`."""

    @cached_property
    def conversation(self) -> list[Message]:
        """The whole episode up to its last reply, for a trace that has steps."""
        return self._messages(len(self.history) - 1, NO_LIMIT)

    @abstractmethod
    def _messages(self, at: int, token_budget: int) -> list[Message]:
        """The conversation before step `at`."""

    def _conversation_before(self, at: int) -> list[Message]:
        budget = self.settings.token_budget
        return self.conversation[: 2 * at + 2] if budget == NO_LIMIT else self._messages(at, budget)

    def _turn(self, at: int, screenshot: bytes | None = None) -> Turn:
        observation = self.history[at].observation
        return Turn(self.trace.goal, observation, self.history[:at], screenshot, tools=self.tools)

    def _screenshot(self, at: int) -> bytes | None:
        if self.settings.observation not in WITH_IMAGE:
            return None
        file = self.run.screenshot(self.result, self.history[at].observation)
        if file and not is_whole_picture(file):
            raise LeftOut(f"{file} is missing or damaged")
        return file.read_bytes() if file else None

    def _reply(self, at: int, target: TraceStep) -> Message:
        """Makes the message with the target's call, whose id must not repeat one that a provider gave earlier."""
        *_, reply = assistant_messages([*self.history[:at], target], range(at + 1) if target.echo else [at])
        return reply

    def _check_grounds(
        self,
        at: int,
        thought: str,
        shown: str,
        *,
        is_whole: Callable[[], bool],
        of_action: Callable[[Grounds], Iterator[Lack]],
    ) -> None:
        """Raises `LeftOut` if the reply uses something that `shown`, the prompt's text, does not give."""

        def seen() -> str:
            pages = (step.observation for step in self.history[: at + 1])
            return "\n\n".join(page.result or self._content(page.axtree) for page in pages)

        grounds = Grounds(Evidence(shown, seen, self._reader), thought, is_whole, self.result.shown_skin)
        if lack := next(chain(of_action(grounds), grounds.of_thought()), None):
            raise LeftOut(*lack)
