"""The prompts of a computer-use episode, whose actions are all rewritten as calls of the `computer` function."""

from dataclasses import replace

from workarena_pp.agents.computer import SCREENSHOTS, conversation
from workarena_pp.agents.messages import Message, arguments_in, text_of
from workarena_pp.common.calls import Call
from workarena_pp.common.screens import Screen
from workarena_pp.env.computer.recorded import as_offered, gestures_in
from workarena_pp.env.computer.tool import computer_tools
from workarena_pp.export.examples import NOT_OFFERED, Example, LeftOut, Prompter
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, Result, Trace, TraceStep


class ComputerPrompter(Prompter):
    def __init__(self, run: Run, result: Result, trace: Trace, settings: AgentSettings) -> None:
        super().__init__(run, result, trace, settings)
        self.tools = computer_tools(Screen(settings.actions))
        self.history = [_with_action(step, self._call(step) or step.action) for step in trace.steps]

    def example(self, at: int, target: TraceStep) -> Example:
        call, prompt = self._offered(target), self._messages(at, self.settings.token_budget)
        # The trees stand in for what the pictures show.
        trees = [self.history[each].observation.axtree for each in _in_view(at)]
        shown = "\n\n".join(filter(None, [*map(text_of, prompt), *arguments_in(prompt), *trees]))
        is_typed = call.kwargs.get("action") == "type"
        checked = Call("keyboard_type", (call.kwargs["text"],), {}) if is_typed else call
        checked = Call("noop", (), {}) if checked.name == "computer" else checked
        self._check_grounds(
            at,
            target.thought,
            shown,
            is_whole=lambda: False,
            of_action=lambda grounds: grounds.of_action(checked, "", bool),
        )
        reply = self._reply(at, _with_action(target, call)) | {"content": target.thought or None}
        images = [(f"{self.result.key.name}_{each:03}.png", self._png(each)) for each in _in_view(at)]
        count = sum(isinstance(each["content"], list) for each in prompt)
        return Example(prompt, [reply], [at + 1], self.tools, images[-count:])

    def bare_reply(self, at: int, target: TraceStep) -> Message:
        return self._reply(at, TraceStep(observation=target.observation, action=str(self._offered(target))))

    def _messages(self, at: int, token_budget: int) -> list[Message]:
        *earlier, present = map(self._png, _in_view(at))
        turn = replace(self._turn(at, present), earlier_screenshots=earlier)
        return conversation(turn, self.settings.with_budget(token_budget))

    def _png(self, at: int) -> bytes:
        if (png := self._screenshot(at)) is None:
            raise LeftOut("the run has no screenshots")
        return png

    def _call(self, step: TraceStep) -> Call | None:
        gestures = gestures_in(step.action, Screen(self.run.manifest.settings.agent.actions))
        return as_offered(gestures[0], Screen(self.settings.actions)) if len(gestures) == 1 else None

    def _offered(self, step: TraceStep) -> Call:
        if (call := self._call(step)) is None:
            raise LeftOut(NOT_OFFERED)
        return call


def _in_view(at: int) -> range:
    return range(max(at + 1 - SCREENSHOTS, 0), at + 1)


def _with_action(step: TraceStep, action: Call | str) -> TraceStep:
    return step.model_copy(update={"action": str(action)})
