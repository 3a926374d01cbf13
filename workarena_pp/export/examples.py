"""The prompt at each step of an episode, and a reply to it that may be learnt."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Any

from workarena_pp.agents import dialogue
from workarena_pp.agents.base import Turn, action_set
from workarena_pp.agents.calling import LEFT_OUT, assistant_messages, conversation
from workarena_pp.agents.memory import new_text
from workarena_pp.agents.messages import Message, arguments_in, text_of
from workarena_pp.agents.prompt import WITH_IMAGE, build_prompt
from workarena_pp.agents.replies import write_reply
from workarena_pp.common.calls import Call, parse_call
from workarena_pp.export.coordinates import by_coordinates
from workarena_pp.export.evidence import Evidence, Reader
from workarena_pp.export.grounds import Grounds, Lack
from workarena_pp.suites.registry import find_suite
from workarena_pp.tasks.goals import UPLOADS
from workarena_pp.tools.catalog import schemas_of, tools_of
from workarena_pp.tools.tool import InvalidCall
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
        """What the prompt lacks, if that is why."""


@dataclass(frozen=True)
class Example:
    """In the terms of the Chat Completions API."""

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
        """Its call's id depends on the earlier ones, if a provider gave it one."""
        *_, reply = assistant_messages([*self.history[:at], target], range(at + 1) if target.echo else [at])
        return reply

    def _check(
        self,
        at: int,
        thought: str,
        shown: str,
        is_whole: Callable[[], bool],
        of_action: Callable[[Grounds], Iterator[Lack]],
    ) -> None:
        def seen() -> str:
            pages = (step.observation for step in self.history[: at + 1])
            return "\n\n".join(page.result or self._content(page.axtree) for page in pages)

        grounds = Grounds(Evidence(shown, seen, self._reader), thought, is_whole)
        if lack := next(chain(of_action(grounds), grounds.of_thought()), None):
            raise LeftOut(*lack)


class ToolPrompter(Prompter):
    def __init__(self, run: Run, result: Result, trace: Trace, settings: AgentSettings) -> None:
        super().__init__(run, result, trace, settings)
        site = find_suite(result.suite).site
        self._by_name, self.tools = tools_of(site), json.loads(schemas_of(site))
        self.history = [self._with_names(step) for step in trace.steps]

    def example(self, at: int, target: TraceStep) -> Example:
        call = self._offered(target)
        prompt = self._conversation_before(at)
        texts = list(map(text_of, prompt))
        is_whole = len(prompt) == 2 * at + 2 and LEFT_OUT not in texts
        # Being in a schema, like being listed among the choices, is no reason for a value.
        shown = "\n\n".join([*texts, *arguments_in(prompt), f'"choices": [{self._schemas_as_words}]'])
        self._check(at, target.thought, shown, lambda: is_whole, lambda grounds: grounds.of_call(call))
        reply = self._reply(at, self._with_names(target)) | {"content": target.thought or None}
        return Example(prompt, [reply], [at + 1], self.tools)

    def bare_reply(self, at: int, target: TraceStep) -> Message:
        call = self._offered(target)
        given = {name: call.kwargs.get(name) for name in self._by_name[call.name].parameters}
        arguments = {name: _sorted(value) for name, value in given.items() if value is not None}
        action = str(Call(call.name, (), arguments))
        return self._reply(at, TraceStep(observation=target.observation, action=action))

    @cached_property
    def _schemas_as_words(self) -> str:
        return json.dumps(self.tools, ensure_ascii=False).replace("]", " ")

    def _messages(self, at: int, token_budget: int) -> list[Message]:
        return conversation(self._turn(at), self.settings.with_budget(token_budget))

    def _with_names(self, step: TraceStep) -> TraceStep:
        """A native call has no arguments by position, which an agent of the user's may have given."""
        call = parse_call(step.action)
        if call is None or not call.args or call.name not in self._by_name:
            return step
        named = dict(zip(self._by_name[call.name].parameters, call.args, strict=False)) | call.kwargs
        return step.model_copy(update={"action": str(Call(call.name, (), named))})

    def _offered(self, step: TraceStep) -> Call:
        """A run of another version may have had other tools."""
        call = parse_call(self._with_names(step).action)
        if call is None or call.name not in self._by_name:
            raise LeftOut(NOT_OFFERED)
        try:
            self._by_name[call.name].read(call.args, call.kwargs)
        except InvalidCall:
            raise LeftOut(NOT_OFFERED) from None
        return call


class PagePrompter(Prompter):
    def __init__(self, run: Run, result: Result, trace: Trace, settings: AgentSettings) -> None:
        super().__init__(run, result, trace, settings)
        self._is_by_point = settings.actions == "coord"
        self._actions = action_set(settings.actions, UPLOADS in trace.goal).action_set
        self.history = [by_coordinates(step)[0] if self._is_by_point else step for step in trace.steps]

    def example(self, at: int, target: TraceStep) -> Example:
        settings, call, png = self.settings, self._offered(target), self._screenshot(at)
        # A hover changes no page. It only says which pane the next scroll moves.
        if call.name in ("scroll", "hover") and png is None:
            raise LeftOut("the prompt has no screenshot to show why it scrolls (run with --no-screenshots)")
        kind, axtree, images = settings.observation, target.observation.axtree, []
        if settings.conversation:
            prompt = self._conversation_before(at)
            shown, page = "\n\n".join(each["content"] for each in prompt), prompt[-1]["content"]
        else:
            built = build_prompt(self._turn(at, png), settings)
            prompt, page = built.messages(), built.user
            # The tree stands in for what the picture shows.
            shown = f"{page}\n{axtree}" if kind == "screenshot" else page
            images = [(f"{self.result.key.name}_{at:03}.png", built.image)] if built.image else []

        def is_whole() -> bool:
            if kind in ("compact", "screenshot"):
                return False
            if settings.conversation:
                return prompt == self.conversation[: 2 * at + 2]
            uncut = settings.with_budget(NO_LIMIT)
            return bool(build_prompt(self._turn(at, png), uncut).user == page)

        def has_element(bid: str) -> bool:
            return self._is_by_point or f"[{bid}]" in page or f'bid="{bid}"' in page

        by_bid = parse_call(target.action) or call
        self._check(
            at, target.thought, shown, is_whole, lambda each: each.of_action(by_bid, axtree, has_element)
        )
        reply = {"role": "assistant", "content": write_reply(target.thought, str(call))}
        return Example(prompt, [reply], [at + 1], images=images)

    def bare_reply(self, at: int, target: TraceStep) -> Message:
        call = self._offered(target)
        definition = self._actions[call.name].signature.partition("(")[2]
        args, kwargs = list(call.args), dict(call.kwargs)
        for parameter in definition.split(", ")[len(args) :]:
            if "=" in parameter or (name := parameter.partition(":")[0]) not in kwargs:
                break
            args.append(kwargs.pop(name))
        whole = (round(each) if isinstance(each, float) and abs(each) < 1e9 else each for each in args)
        return {"role": "assistant", "content": write_reply("", str(Call(call.name, tuple(whole), kwargs)))}

    def _messages(self, at: int, token_budget: int) -> list[Message]:
        settings = self.settings.with_budget(token_budget)
        return dialogue.conversation(self._turn(at), settings)

    def _offered(self, step: TraceStep) -> Call:
        step, is_expressible = by_coordinates(step) if self._is_by_point else (step, True)
        if not is_expressible:
            raise LeftOut("coordinates on the screenshot cannot express the action")
        call = parse_call(step.action)
        if call is None or call.name not in self._actions:
            raise LeftOut(NOT_OFFERED)
        return call


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value, key=str)}
    return [_sorted(each) for each in value] if isinstance(value, list | tuple) else value
