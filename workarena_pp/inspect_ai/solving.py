"""The solver. It has a loop of its own, because Inspect's refuses a bad call before it can cost a step."""

import contextlib

import anyio
from inspect_ai.model import get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError

from workarena_pp.agents.faults import Cause, cause_of
from workarena_pp.inspect_ai.players import PLAYERS, Player

OUTCOME = "workarena_pp:outcome"
"""The key of the verdict in a sample's store. It holds None if the episode met a fault."""
_ENDING_BY_STOP_REASON = {"content_filter": "refused", "model_length": "agent_failed"}
_ENDING_BY_CAUSE = {
    Cause.REFUSAL: "refused",
    Cause.TOO_LONG: "agent_failed",
    Cause.BAD_OUTPUT: "agent_failed",
}


@solver  # type: ignore[untyped-decorator]
def play(interface: str) -> Solver:
    """Plays the sample's episode in an environment of its own."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.store.set(OUTCOME, None)
        player = PLAYERS[interface](state.metadata["task"], state.metadata["skin"])
        with contextlib.closing(player.env):
            await anyio.to_thread.run_sync(player.start, state.metadata["seed"])
            try:
                stopped = await _converse(player, state)
            except (LimitExceededError, anyio.get_cancelled_exc_class()):
                state.store.set(OUTCOME, player.outcome(stopped="limit"))
                raise
            state.store.set(OUTCOME, player.outcome(stopped))
        return state

    return solve


async def _converse(player: Player, state: TaskState) -> str | None:
    """Returns why the model could not go on, or None once the episode is over."""
    while not player.ending:
        state.messages = player.prompt()
        try:
            state.output = await get_model().generate(state.messages, player.tools)
        except Exception as error:
            if ending := _ending_of(error, has_acted=player.steps > 0):
                return ending
            raise
        state.messages.append(state.output.message)
        if ending := _ENDING_BY_STOP_REASON.get(state.output.stop_reason):
            return ending
        # In a thread, so that a browser holds up no other sample.
        state.messages.extend(await anyio.to_thread.run_sync(player.take, state.output))
    return None


def _ending_of(error: Exception, *, has_acted: bool) -> str | None:
    """The ending if the model's own words may have made its provider refuse the request, or else None."""
    status = getattr(error, "status_code", None)
    if not isinstance(status, int):
        return None
    # Inspect's own message quotes the request.
    cause = cause_of(status, str(error.__cause__ or error))
    return "agent_failed" if cause is Cause.REJECTED and has_acted else _ENDING_BY_CAUSE.get(cause)
