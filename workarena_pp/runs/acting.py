"""Plays one episode and reports each event at once, so that the steps are kept if this process has to be killed."""

import contextlib
import json
import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import gymnasium

from workarena_pp.agents.base import AgentFailure, AgentMisconfigured, AgentOutage, Choice, Turn
from workarena_pp.agents.computer import SCREENSHOTS
from workarena_pp.agents.faults import ending_of, proxy_note
from workarena_pp.agents.keys import without_keys
from workarena_pp.agents.loading import AgentMaker, action_options
from workarena_pp.agents.sizes import without_middle
from workarena_pp.common.calls import Call, action_text, parse_call
from workarena_pp.env.computer.envelopes import as_text
from workarena_pp.episodes.episode import Info
from workarena_pp.runs.events import Acted, Decided, Ended, Event, Excused, Observed, Spent
from workarena_pp.runs.harm import HarmWatch
from workarena_pp.runs.teaching import Teacher, overruled
from workarena_pp.tools.environment import read_action
from workarena_pp.traces.format import EpisodeKey, Proposal, RunSettings, TraceStep, Usage
from workarena_pp.traces.observing import observe, screenshot_png, target_box

LONGEST_ERROR = 20_000


def run_episode(
    key: EpisodeKey,
    settings: RunSettings,
    make_agent: AgentMaker,
    tell: Callable[[Event], object],
    *,
    is_replay: bool = False,
) -> Ended:
    """Passes each event to `tell`, and raises only AgentMisconfigured and whatever the environment raises."""
    env = gymnasium.make(
        key.task,
        screenshot=settings.screenshots,
        # A trace needs the DOM for each action's target, which a replay does not compare.
        dom=not is_replay or settings.agent.observation == "html",
        skin=key.skin,
        interface=settings.interface,
        disable_env_checker=True,
        **(action_options(settings.agent, key.task) if settings.interface == "browser" else {}),
    )
    with contextlib.closing(env):
        obs, _ = env.reset(seed=key.seed)
        agent, tools = None, getattr(env.unwrapped, "tools", ())
        max_steps = (env.spec and env.spec.max_episode_steps) or 0
        steps: list[TraceStep] = []
        earlier_screenshots: tuple[bytes, ...] = ()
        shown = [obs["goal"]]
        watch = HarmWatch(env.get_wrapper_attr("episode"), settings.screen)
        teacher = Teacher(env, key, settings)
        is_flawless = settings.agent.name == "oracle" and not settings.agent.mistakes
        asks_oracle = settings.labels or not (is_replay or is_flawless)
        label = teacher.label(obs) if asks_oracle else None
        terminated = truncated = is_lost = False
        verdict: Info | None = None
        while not (terminated or truncated):
            seen = _observed(obs, len(steps), settings)
            shown += [seen.observation.axtree, seen.observation.result]
            tell(seen)
            try:
                agent = agent or make_agent(env, key)
                turn = Turn(
                    goal=seen.goal,
                    observation=seen.observation,
                    history=tuple(steps),
                    screenshot=seen.png,
                    raw=obs,
                    tools=tools,
                    excuse=lambda seconds: tell(Excused(seconds)),
                    charge=lambda usage: tell(Spent(usage)),
                    max_steps=max_steps,
                    earlier_screenshots=earlier_screenshots,
                )
                decision = _fit_to_store(agent.act(turn), shown, settings)
            except AgentMisconfigured:
                raise
            except BaseException as error:  # Ctrl-C never reaches a worker, so even that is the agent's own.
                return _ended_by(error)
            proposal = None
            if label and label.action and teacher.takes(len(steps) + 1):
                proposal = Proposal(action=decision.action, thought=decision.thought)
                decision = overruled(decision, label)
            idles = "noop" in decision.action and not proposal
            tell(Decided(idles=idles))
            target = target_box(obs, decision.action, settings.screen)
            obs, reward, terminated, truncated, info = env.step(decision.action)
            if idles:  # The wait is over, and the oracle's time is not the agent's.
                tell(Decided(idles=False))
            effect = watch.after_step(steps)
            next_label = teacher.label(obs) if asks_oracle and not (terminated or truncated) else None
            harm = effect.harm
            if next_label and next_label.unrecoverable and not is_lost:
                harm, is_lost = f"{harm} No action can win any more: {next_label.unrecoverable}".strip(), True
            steps.append(
                TraceStep(
                    observation=seen.observation,
                    thought=decision.thought,
                    action=decision.action,
                    target=target,
                    error=obs["last_action_error"],
                    cost=info.get("actions_taken", 1),
                    reward=float(reward),
                    usage=decision.usage,
                    slip=decision.slip,
                    echo=decision.echo,
                    token_budget=decision.token_budget,
                    label=label,
                    by_oracle=proposal is not None,
                    proposal=proposal,
                    harm=harm,
                    entered_at=effect.entered_at,
                    changed_checks=effect.changed_checks,
                    log=decision.log,
                )
            )
            label = next_label
            earlier_screenshots = (*earlier_screenshots, seen.png)[-SCREENSHOTS:] if seen.png else ()
            told, verdict = verdict, env.get_wrapper_attr("verdict")()
            tell(Acted(steps[-1], None if verdict == told else verdict))
        tell(_observed(obs, len(steps), settings, last=True))
        return Ended("finished" if terminated else "out_of_steps")


def _observed(obs: Mapping[str, Any], index: int, settings: RunSettings, *, last: bool = False) -> Observed:
    name = f"{index:03}.png" if settings.screenshots else None
    observation = observe(obs, html=settings.agent.observation == "html", screenshot=name)
    return Observed(obs["goal"], observation, screenshot_png(obs) if name else None, awaits_agent=not last)


def _fit_to_store(decision: Choice, shown: list[str], settings: RunSettings) -> Choice:
    """Turns the action into text, and takes API keys out before they can reach a page or the trace."""
    if settings.screen:
        decision = replace(decision, action=as_text(decision.action))
    elif settings.interface == "tools" and not isinstance(decision.action, str):
        decision = replace(decision, action=_call_as_text(decision.action))
    if not isinstance(decision.action, str):
        raise AgentFailure(f"An action is a string, not {type(decision.action).__name__}.", decision.usage)
    action, thought, echo = without_keys([decision.action, decision.thought, decision.echo], shown)
    return replace(decision, action=action, thought=thought, echo=echo)


def _call_as_text(action: object) -> str:
    """Writes a function call as a trace keeps it. One that cannot be read still costs only a step."""
    with contextlib.suppress(TypeError, ValueError, RecursionError):
        call = read_action(action)
        # The repr of an enum's member or of NumPy's string is no literal.
        name, arguments = json.loads(json.dumps([call.name, call.kwargs], default=_plain))
        if all(each.isidentifier() for each in (name, *arguments)):
            return str(Call(name, (), arguments))
    text = action_text(action)
    return f"# {text}" if parse_call(text) else text  # A dataclass's repr can pass for a call.


def _plain(value: Any) -> object:
    if isinstance(value, bytes):
        return value.decode()
    if hasattr(value, "tolist"):
        return value.tolist()
    return dict(value) if isinstance(value, Mapping) else list(value)


def _ended_by(error: BaseException) -> Ended:
    """Words an agent's exception as an ending: a line that says what happened, then the traceback unless it is ours."""
    ending, report = ending_of(error), traceback.TracebackException.from_exception(error)
    is_ours = isinstance(error, AgentFailure | AgentOutage)
    note = proxy_note() if ending == "error" and not is_ours else ""
    text = f"{type(error).__name__}: {note}{without_keys(str(report))}"[:LONGEST_ERROR].removesuffix(": ")
    if not is_ours:
        report.stack[:] = [each for each in report.stack if each.filename != __file__]
        whole = without_keys("".join(report.format()).rstrip())
        text += f"\n\n{without_middle(whole, LONGEST_ERROR)}"
    usage = vars(error).get("usage")
    return Ended(ending, text, usage if isinstance(usage, Usage) else None)
