"""The steps of an episode as prompts and the replies to learn."""

from collections.abc import Iterator
from dataclasses import dataclass

from workarena_pp.agents.base import Turn, action_set
from workarena_pp.agents.prompt import WITH_IMAGE, Prompt, build_prompt
from workarena_pp.agents.replies import write_reply
from workarena_pp.common.calls import Call, parse_call
from workarena_pp.export.coordinates import by_coordinates
from workarena_pp.tasks.goals import UPLOADS
from workarena_pp.traces.damage import is_whole_picture
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, Result, Step, Trace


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
            name = f"{result.key.name}_{len(history):03}"
            prompt = build_prompt(turn, settings)
            if settings.observation == "compact" and not _follows_from(prompt.user, call):
                yield "the compact prompt lacks the element or the value"
            else:
                yield Example(name, prompt, write_reply(step.thought, str(call)))
        history.append(step)


def _follows_from(prompt: str, call: Call) -> bool:
    """Otherwise the row would teach a model to make things up."""
    texts, shown = [str(each) for each in call.args], " ".join(prompt.lower().split())
    if call.name in ("send_msg_to_user", "report_infeasible"):
        texts = [part for text in texts for part in text.split(": ", 1)[-1].split("; ")]
    elif texts:
        texts[0] = f"[{texts[0]}]"
    return all(" ".join(text.lower().split()) in shown for text in texts)
