"""What each kind of row makes of an episode. A step that makes none is still history to the later ones."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal

from workarena_pp.common.calls import parse_call
from workarena_pp.export.examples import Example, LeftOut, Prompter
from workarena_pp.traces.format import TraceStep

Kind = Literal["steps", "episodes", "labels", "pairs"]
Examples = Iterator[Example | LeftOut]
GUESSED = "the oracle put back a value that the episode never showed"


def steps(prompter: Prompter) -> Examples:
    taken = prompter.trace.steps
    is_helped = any(step.by_oracle for step in taken)
    # Of several wrong values in one form, a trace says only where the first was entered.
    wrong_forms = {
        at for saved, step in enumerate(taken) if step.entered_at for at in range(step.entered_at - 1, saved)
    }

    def example(at: int, step: TraceStep) -> Example:
        if step.slip:
            raise LeftOut("the action is a deliberate mistake")
        if step.error:
            raise LeftOut("the action failed")
        if step.harm:
            raise LeftOut("the action did harm")
        if is_helped and not step.by_oracle:
            raise LeftOut("the agent took the step, and won only with the oracle's help (see --rows labels)")
        if at in wrong_forms and not step.by_oracle:
            raise LeftOut("the form held a wrong value, which was then saved")
        if step.label and step.label.guessed and (step.by_oracle or step.action == step.label.action):
            raise LeftOut(GUESSED)
        return prompter.example(at, step)

    return _each_step(prompter, example)


def episodes(prompter: Prompter) -> Examples:
    """Each unbroken stretch of steps to learn, after the whole conversation before it.

    TRL cannot take the loss off one turn among others, so a step that must not be learnt ends a stretch.
    """
    stretch = None
    for each in steps(prompter):
        if isinstance(each, LeftOut):
            yield from filter(None, [stretch, each])
            stretch = None
        elif stretch:
            completion = [*stretch.completion, each.prompt[-1], *each.completion]
            stretch = replace(stretch, completion=completion, steps=[*stretch.steps, *each.steps])
        else:
            stretch = each
    yield from filter(None, [stretch])


def joined(stretches: Examples) -> Examples:
    """An episode's stretches as one conversation, for a format that has a weight for each turn."""
    whole = None
    for each in stretches:
        if isinstance(each, LeftOut):
            yield each
        elif whole:
            between = each.prompt[len(whole.prompt) + len(whole.completion) :]
            completion = [*whole.completion, *between, *each.completion]
            whole = replace(whole, completion=completion, steps=[*whole.steps, *each.steps])
        else:
            whole = each
    yield from filter(None, [whole])


def labels(prompter: Prompter) -> Examples:
    def example(at: int, step: TraceStep) -> Example:
        label = _label(step)
        if (step.error or step.harm) and parse_call(step.action) == parse_call(label.action):
            raise LeftOut("the oracle's action was taken, and failed or did harm")
        return prompter.example(at, label)

    return _each_step(prompter, example)


def pairs(prompter: Prompter) -> Examples:
    """Pairs each harmful action with the oracle's, without thoughts, whose style would give the oracle's side away."""

    def example(at: int, step: TraceStep) -> Example | None:
        if not step.harm or step.by_oracle:
            return None
        label = _label(step)
        chosen, rejected = prompter.bare_reply(at, label), prompter.bare_reply(at, step)
        if chosen == rejected:
            raise LeftOut("the oracle's action is the agent's")
        return replace(prompter.example(at, label), completion=[chosen], rejected=rejected)

    return _each_step(prompter, example)


KINDS: dict[Kind, Callable[[Prompter], Examples]] = {
    "steps": steps,
    "episodes": episodes,
    "labels": labels,
    "pairs": pairs,
}


def _each_step(prompter: Prompter, example: Callable[[int, TraceStep], Example | None]) -> Examples:
    for at, step in enumerate(prompter.trace.steps):
        try:
            yield from filter(None, [example(at, step)])
        except LeftOut as left_out:
            yield left_out


def _label(step: TraceStep) -> TraceStep:
    """The step as the oracle would have taken it."""
    if step.label is None:
        raise LeftOut("the step has no label of the oracle's")
    if step.label.unrecoverable:
        raise LeftOut("no action could still win")
    if step.label.guessed:
        raise LeftOut(GUESSED)
    return TraceStep(
        observation=step.observation, **step.label.model_dump(include={"thought", "action", "target"})
    )
