"""The prompts of an episode by function calls."""

import json
from functools import cached_property
from typing import Any

from workarena_pp.agents.calling import LEFT_OUT, conversation
from workarena_pp.agents.messages import Message, arguments_in, text_of
from workarena_pp.common.calls import Call, parse_call
from workarena_pp.export.examples import NOT_OFFERED, Example, LeftOut, Prompter
from workarena_pp.suites.registry import find_suite
from workarena_pp.tools.catalog import schemas_of, tools_of
from workarena_pp.tools.tool import InvalidCall
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, Result, Trace, TraceStep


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
        self._check_grounds(
            at,
            target.thought,
            shown,
            is_whole=lambda: is_whole,
            of_action=lambda grounds: grounds.of_call(call),
        )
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
        """Names the arguments that an agent gave by position, since a native call has only named ones."""
        call = parse_call(step.action)
        if call is None or not call.args or call.name not in self._by_name:
            return step
        named = dict(zip(self._by_name[call.name].parameters, call.args, strict=False)) | call.kwargs
        return step.model_copy(update={"action": str(Call(call.name, (), named))})

    def _offered(self, step: TraceStep) -> Call:
        """Returns the step's call, or raises `LeftOut` if no tool takes it, as in a run of another version."""
        call = parse_call(self._with_names(step).action)
        if call is None or call.name not in self._by_name:
            raise LeftOut(NOT_OFFERED)
        try:
            self._by_name[call.name].read(call.args, call.kwargs)
        except InvalidCall:
            raise LeftOut(NOT_OFFERED) from None
        return call


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value, key=str)}
    return [_sorted(each) for each in value] if isinstance(value, list | tuple) else value
