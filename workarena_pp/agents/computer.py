"""Computer use by function calls: the conversation that a model is sent, and the reading of its reply."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from workarena_pp.agents import calling
from workarena_pp.agents.base import AgentMisconfigured, Turn
from workarena_pp.agents.messages import Message, user_message
from workarena_pp.agents.prompt import LONGEST_REMARK
from workarena_pp.agents.replies import UnreadableReply
from workarena_pp.agents.sizes import IMAGE_TOKENS
from workarena_pp.common.calls import Call
from workarena_pp.env.computer.envelopes import MARKS_AN_ACTION, actions_in
from workarena_pp.traces.format import AgentSettings, Observation, TraceStep

SCREENSHOTS = 3
CONTEXT = (
    f"You work in the company's web portal, and see it in screenshots. Only the last {SCREENSHOTS} stay in view, "
    "so write down any fact that you will need later, beside your call."
)


def conversation(turn: Turn, settings: AgentSettings) -> list[Message]:
    """Builds the messages. A function's result can hold no image, so each screenshot follows one as a user's turn."""
    if turn.screenshot is None:
        raise AgentMisconfigured(f"--actions {settings.actions} needs a run with screenshots.")
    results = [CONTEXT, *map(_result, turn.history, turn.observations[1:])]
    *earlier, present = (Observation(result=each) for each in results)
    history = [
        step.model_copy(update={"observation": seen})
        for step, seen in zip(turn.history, earlier, strict=True)
    ]
    for_text = settings.with_budget(settings.token_budget - SCREENSHOTS * IMAGE_TOKENS)
    try:
        messages = calling.conversation(replace(turn, observation=present, history=history), for_text)
    except AgentMisconfigured:
        raise AgentMisconfigured(
            f"--token-budget {settings.token_budget} leaves no room for the goal and {SCREENSHOTS} screenshots."
        ) from None
    latest_first = [turn.screenshot, *reversed(turn.earlier_screenshots)][:SCREENSHOTS]
    for at, png in zip(range(len(messages) - 1, 0, -2), latest_first, strict=False):
        if at == 1:  # Some chat templates refuse two turns of the user's in a row.
            messages[at] = user_message(messages[at]["content"], png)
        else:
            messages.insert(at + 1, user_message("The screen after that:", png))
    return messages


def read_call(text: str, tool_calls: Any, tools: Sequence[Mapping[str, Any]]) -> tuple[str, str]:
    """Reads a reply's thought and action, also from its text, where Qwen and UI-TARS write their calls."""
    said = text.rpartition("</think>")[2]
    if tool_calls or not (mark := MARKS_AN_ACTION.search(said)):
        return calling.read_call(text, tool_calls, tools)
    with contextlib.suppress(ValueError):
        first = actions_in(said[mark.start() :])[0]
        thought = re.sub(r"^\s*Thought:", "", said[: mark.start()]).strip()
        return thought, str(Call("computer", (), {"action": first.name, **first.arguments}))
    raise UnreadableReply("Its action cannot be read.")


def _result(step: TraceStep, after: Observation) -> str:
    error = f"Error: {step.error.splitlines()[0][:LONGEST_REMARK]}\n" if step.error else ""
    tabs = f"\nTab {after.active_tab + 1} of {len(after.tabs)}" * (len(after.tabs) > 1)
    return f"{error}URL: {after.url[:LONGEST_REMARK]}{tabs}"
