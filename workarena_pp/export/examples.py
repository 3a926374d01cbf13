"""The steps of an episode as prompts and the replies to learn."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workarena_pp.agents.base import Turn, action_set
from workarena_pp.agents.calling import assistant_messages, conversation
from workarena_pp.agents.controls import Message
from workarena_pp.agents.prompt import WITH_IMAGE, build_prompt
from workarena_pp.agents.replies import write_reply
from workarena_pp.common.calls import Call, parse_call
from workarena_pp.export.coordinates import by_coordinates
from workarena_pp.suites.registry import find_suite
from workarena_pp.tasks.goals import UPLOADS
from workarena_pp.tools.catalog import schemas_of, tools_of
from workarena_pp.tools.tool import InvalidCall, Tool
from workarena_pp.traces.damage import is_whole_picture
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, Result, Trace, TraceStep


@dataclass(frozen=True)
class Example:
    """In the terms of the Chat Completions API."""

    prompt: list[Message]
    reply: Message
    tools: Sequence[Mapping[str, Any]] = ()
    image: tuple[str, bytes] | None = None
    """The prompt's PNG, under a file name that is unique in its run."""


def tool_examples(result: Result, trace: Trace, settings: AgentSettings) -> Iterator[Example | str]:
    """For each step its example, or why it makes none. Such a step still appears in the history of later ones."""
    site = find_suite(result.suite).site
    tools, schemas = tools_of(site), json.loads(schemas_of(site))
    steps = [_by_name(step, tools) for step in trace.steps]
    for at, (step, reply) in enumerate(zip(steps, assistant_messages(steps), strict=True)):
        if step.error:
            yield "the action failed"
        elif not _is_offered(parse_call(step.action), tools):
            yield "the action is not one that the prompt offers"
        else:
            prompt = conversation(Turn(trace.goal, step.observation, steps[:at], tools=schemas), settings)
            yield Example(prompt, reply | {"content": step.thought or None}, schemas)


def page_examples(run: Run, result: Result, trace: Trace, settings: AgentSettings) -> Iterator[Example | str]:
    """The same for a run in a browser."""
    history: list[TraceStep] = []
    for step in trace.steps:
        expressible = True
        if settings.actions == "coord":
            step, expressible = by_coordinates(step)
        call = parse_call(step.action)
        file = run.screenshot(result, step.observation) if settings.observation in WITH_IMAGE else None
        if step.slip:
            yield "the action is a deliberate mistake"
        elif step.error:
            yield "the action failed"
        elif not expressible:
            yield "coordinates on the screenshot cannot express the action"
        elif call is None or call.name not in action_set(settings.actions, UPLOADS in trace.goal).action_set:
            yield "the action is not one that the prompt offers"
        elif file and not is_whole_picture(file):
            yield f"{file} is missing or damaged"
        else:
            turn = Turn(trace.goal, step.observation, history, file.read_bytes() if file else None)
            prompt = build_prompt(turn, settings)
            if settings.observation == "compact" and not _follows_from(prompt.user, call):
                yield "the compact prompt lacks the element or the value"
            else:
                reply = {"role": "assistant", "content": write_reply(step.thought, str(call))}
                image = (f"{result.key.name}_{len(history):03}.png", prompt.image) if prompt.image else None
                yield Example(prompt.messages(), reply, image=image)
        history.append(step)


def _by_name(step: TraceStep, tools: Mapping[str, Tool]) -> TraceStep:
    """A native call has no arguments by position, which an agent of the user's may have given."""
    call = parse_call(step.action)
    if call is None or not call.args or call.name not in tools:
        return step
    named = dict(zip(tools[call.name].parameters, call.args, strict=False)) | call.kwargs
    return step.model_copy(update={"action": str(Call(call.name, (), named))})


def _is_offered(call: Call | None, tools: Mapping[str, Tool]) -> bool:
    """A run of another version may have had other tools."""
    if call is None or call.name not in tools:
        return False
    try:
        tools[call.name].read(call.args, call.kwargs)
    except InvalidCall:
        return False
    return True


def _follows_from(prompt: str, call: Call) -> bool:
    """Otherwise the row would teach a model to make things up."""
    texts, shown = [str(each) for each in call.args], " ".join(prompt.lower().split())
    if call.name in ("send_msg_to_user", "report_infeasible"):
        texts = [part for text in texts for part in text.split(": ", 1)[-1].split("; ")]
    elif texts:
        texts[0] = f"[{texts[0]}]"
    return all(" ".join(text.lower().split()) in shown for text in texts)
