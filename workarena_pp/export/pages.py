"""The prompts of an episode in a browser, whose actions name a bid or coordinates."""

from workarena_pp.agents import dialogue
from workarena_pp.agents.base import action_set
from workarena_pp.agents.messages import Message
from workarena_pp.agents.prompt import build_prompt
from workarena_pp.agents.replies import write_reply
from workarena_pp.common.calls import Call, parse_call
from workarena_pp.export.coordinates import by_coordinates
from workarena_pp.export.examples import NO_LIMIT, NOT_OFFERED, Example, LeftOut, Prompter
from workarena_pp.tasks.goals import UPLOADS
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, Result, Trace, TraceStep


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
        self._check_grounds(
            at,
            target.thought,
            shown,
            is_whole=is_whole,
            of_action=lambda grounds: grounds.of_action(by_bid, axtree, has_element),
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
