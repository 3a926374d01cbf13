"""Turns each interface's observations into Inspect's messages, and a model's replies into steps."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import gymnasium
from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageTool, ChatMessageUser, ModelOutput
from inspect_ai.tool import ToolCall, ToolInfo

from workarena_pp.agents import calling
from workarena_pp.agents.base import Turn, action_set
from workarena_pp.agents.loading import action_options
from workarena_pp.agents.prompt import build_prompt
from workarena_pp.agents.replies import UnreadableReply, read_reply
from workarena_pp.common.surrogates import encodable_json
from workarena_pp.episodes.episode import Info
from workarena_pp.traces.format import AgentSettings, TraceStep
from workarena_pp.traces.observing import observe

_SETTINGS = AgentSettings(name="inspect")
_UNREADABLE = ""
"""The action for a reply that holds none. Like any invalid action, it costs a step."""


class Player(ABC):
    def __init__(self, task: str, **options: Any) -> None:
        self.env = gymnasium.make(task, screenshot=False, disable_env_checker=True, **options)
        self.tools: Sequence[ToolInfo] = []
        self.ending: str | None = None
        self.steps = 0

    def start(self, seed: int) -> None:
        self._observation, _ = self.env.reset(seed=seed)

    @abstractmethod
    def prompt(self) -> list[ChatMessage]: ...

    @abstractmethod
    def take(self, reply: ModelOutput) -> list[ChatMessage]:
        """Takes the reply's steps, and returns the messages that answer it."""

    def outcome(self, stopped: str | None) -> Info:
        verdict: Info = self.env.get_wrapper_attr("verdict")()
        return verdict | {"steps": self.steps, "ending": self.ending or stopped}

    def _step(self, action: object) -> None:
        self._observation, _, terminated, truncated, _ = self.env.step(action)
        self.steps += 1
        self.ending = "finished" if terminated else "out_of_steps" if truncated else None


class ToolPlayer(Player):
    """Plays by function calls in one conversation, with the environment's own schemas."""

    def __init__(self, task: str, skin: str) -> None:
        super().__init__(task, interface="tools")
        self._schemas = self.env.get_wrapper_attr("tools")
        self.tools = [ToolInfo(**schema["function"]) for schema in self._schemas]

    def start(self, seed: int) -> None:
        super().start(seed)
        self._messages = [
            ChatMessageSystem(content=f"{calling.SYSTEM}\n\n{self._observation['result']}"),
            ChatMessageUser(content=self._observation["goal"]),
        ]

    def prompt(self) -> list[ChatMessage]:
        return list(self._messages)

    def take(self, reply: ModelOutput) -> list[ChatMessage]:
        calls = reply.message.tool_calls
        answers = [self._call(call) for call in calls if not self.ending] if calls else self._say(reply)
        self._messages += map(_encodable, [reply.message, *answers])
        return answers

    def _call(self, call: ToolCall) -> ChatMessage:
        # Inspect empties arguments that it cannot parse. Its complaint, sent instead, is refused as invalid JSON.
        self._step({"name": call.function, "arguments": call.parse_error or call.arguments})
        return ChatMessageTool(
            content=self._observation["result"], tool_call_id=call.id, function=call.function
        )

    def _say(self, reply: ModelOutput) -> list[ChatMessage]:
        try:
            _, action = calling.read_call(_whole_text(reply), None, self._schemas)
        except UnreadableReply as error:
            self._step(_UNREADABLE)
            return [ChatMessageUser(content=f"That reply cannot be used. {error} {calling.ADVICE}")]
        self._step(action)
        return []


class BrowserPlayer(Player):
    """Plays in a browser, with the `openai` agent's accessibility-tree prompt built anew at each step."""

    def __init__(self, task: str, skin: str) -> None:
        super().__init__(task, skin=skin, **action_options(_SETTINGS, task))
        self._history: list[TraceStep] = []

    def prompt(self) -> list[ChatMessage]:
        self._turn = Turn(self._observation["goal"], observe(self._observation), tuple(self._history))
        prompt = build_prompt(self._turn, _SETTINGS)
        return [ChatMessageSystem(content=prompt.system), _encodable(ChatMessageUser(content=prompt.user))]

    def take(self, reply: ModelOutput) -> list[ChatMessage]:
        thought, action, error = "", _UNREADABLE, ""
        try:
            thought, action = read_reply(
                _whole_text(reply), action_set(uploads=self._turn.uploads).action_set
            )
        except UnreadableReply as unreadable:
            error = f"That reply cannot be used. {unreadable}"
        self._step(action)
        error = error or self._observation["last_action_error"]
        self._history.append(
            TraceStep(observation=self._turn.observation, thought=thought, action=action, error=error)
        )
        return []


PLAYERS: dict[str, type[ToolPlayer | BrowserPlayer]] = {"tools": ToolPlayer, "browser": BrowserPlayer}


def _whole_text(reply: ModelOutput) -> str:
    if reply.stop_reason == "max_tokens":
        raise UnreadableReply("It was cut off at the token limit, so be briefer.")
    return str(reply.message.text)


def _encodable(message: ChatMessage) -> ChatMessage:
    """Half a surrogate pair from the model would make every later request fail, and its episode an error."""
    return message.model_validate(encodable_json(message.model_dump()))
