"""The steps of an episode as prompts and the replies to learn."""

from collections.abc import Iterator
from dataclasses import dataclass

from workarena_pp.agents.base import Turn, action_set
from workarena_pp.agents.prompt import WITH_IMAGE, Prompt, build_prompt
from workarena_pp.agents.replies import parse_call, write_reply
from workarena_pp.episode import UPLOADS
from workarena_pp.export.coordinates import by_coordinates
from workarena_pp.runs.folder import Run
from workarena_pp.runs.format import AgentSettings, Result, Step, Trace


@dataclass(frozen=True)
class Example:
    name: str
    """Unique in its run, and safe as a file name."""
    prompt: Prompt
    reply: str


def examples(run: Run, result: Result, trace: Trace, settings: AgentSettings) -> Iterator[Example | str]:
    """For each step its example, or why it makes none. Such a step still appears in the history of later ones."""
    history: list[Step] = []
    for step in trace.steps:
        expressible = True
        if settings.actions == "coord":
            step, expressible = by_coordinates(step)
        call = parse_call(step.action)
        if step.error:
            yield "the action failed"
        elif not expressible:
            yield "coordinates on the screenshot cannot express the action"
        elif call is None or call.name not in action_set(settings.actions, UPLOADS in trace.goal).action_set:
            yield "the action is not one that the prompt offers"
        else:
            file = run.screenshot(result, step.observation) if settings.observation in WITH_IMAGE else None
            turn = Turn(trace.goal, step.observation, history, file.read_bytes() if file else None)
            name = f"{result.key.name}_{len(history):03}"
            yield Example(name, build_prompt(turn, settings), write_reply(step.thought, str(call)))
        history.append(step)
