"""Runs an agent written for BrowserGym: one with `get_action`, and perhaps `obs_preprocessor`."""

from collections.abc import Mapping
from typing import Any

from workarena_pp.agents.base import AgentFailure, AgentMisconfigured, Choice, Turn, every_action
from workarena_pp.agents.logs import log_of, printed
from workarena_pp.traces.format import TraceStep, Usage


class BrowserGymAgent:
    def __init__(self, agent: Any) -> None:
        offered = getattr(getattr(agent, "action_set", None), "action_set", ())
        if custom := sorted(set(offered) - set(every_action().action_set)):
            raise AgentMisconfigured(
                f"{type(agent).__name__} has actions of its own ({', '.join(custom)}). "
                "Only BrowserGym's high-level actions can be run and replayed."
            )
        self._agent = agent

    def act(self, turn: Turn) -> Choice:
        preprocess = getattr(self._agent, "obs_preprocessor", dict)
        if turn.history and turn.history[-1].by_oracle:
            self._correct_its_history(turn.history[-1])
        budget = {"max_steps": turn.max_steps, "steps_left": turn.max_steps - turn.steps_used}
        with printed() as output:
            answer = self._agent.get_action(preprocess({**turn.raw, **budget}))
        action, info = answer if isinstance(answer, tuple) else (answer, None)
        usage = _usage(_entry(info, "stats") or {})
        if usage:
            turn.charge(usage)
        if action is None:
            raise AgentFailure("The agent gave no action.", usage)
        return Choice(action, str(_entry(info, "think") or ""), usage, log=log_of(info, "".join(output)))

    def _correct_its_history(self, step: TraceStep) -> None:
        """Puts the oracle's step into the history in which AgentLab's and BrowserGym's agents keep their choices."""
        assert step.proposal
        for name, part in (("actions", "action"), ("action_history", "action"), ("thoughts", "thought")):
            kept = getattr(self._agent, name, None)
            if isinstance(kept, list) and kept[-1:] == [getattr(step.proposal, part)]:
                kept[-1] = getattr(step, part)


def _entry(info: Any, name: str) -> Any:
    return info.get(name) if isinstance(info, Mapping) else getattr(info, name, None)


def _usage(stats: Mapping[str, Any]) -> Usage | None:
    counts = {name: int(stats[name]) for name in Usage.model_fields if stats.get(name) is not None}
    return Usage(**counts) if counts else None
