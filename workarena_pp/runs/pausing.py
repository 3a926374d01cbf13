"""Taking up an episode that the spending cap paused, without paying for its steps again."""

from collections.abc import Sequence

from workarena_pp.agents.base import Agent, Choice, Turn
from workarena_pp.traces.format import TraceStep


class ResumedAgent:
    """Makes the choices that were made before, for as long as it is shown the same, and then asks the agent."""

    def __init__(self, agent: Agent, earlier: Sequence[TraceStep]) -> None:
        self._agent, self._earlier = agent, iter(earlier)

    def act(self, turn: Turn) -> Choice:
        step, now = next(self._earlier, None), turn.observation
        if step is None or (step.observation.axtree, step.observation.result) != (now.axtree, now.result):
            self._earlier = iter(())
            return self._agent.act(turn)
        own = step.proposal or step
        return Choice(own.action, own.thought, step.usage, echo=step.echo, token_budget=step.token_budget)
