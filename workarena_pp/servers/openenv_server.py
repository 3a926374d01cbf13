"""An OpenEnv server, whose sessions are played in worker processes."""

import asyncio
import contextlib
import functools
import itertools
import os
import socket
from collections.abc import Callable
from importlib import metadata
from typing import Any

import pydantic

from workarena_pp.common.extras import needs_extra

# OpenEnv imports Gradio, FastMCP and the Hugging Face client, which read these.
os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")
os.environ.setdefault("FASTMCP_CHECK_FOR_UPDATES", "off")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
with needs_extra("serve", feature="`serve`"):
    import uvicorn
    from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app
    from openenv.core.env_server.types import EnvironmentMetadata

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.servers.gate import Gate
from workarena_pp.servers.options import ResetOptions
from workarena_pp.servers.workers import SessionHost, Workers
from workarena_pp.traces.format import OpenTab

LONGEST_MESSAGE = 2**24


class PortalAction(Action):  # type: ignore[misc]
    action: Any = pydantic.Field(
        description="One call, as text such as click('a12'), or as an object with a name and arguments."
    )


class PortalObservation(Observation):  # type: ignore[misc]
    goal: str
    last_action_error: str = ""
    tools: list[dict[str, Any]] | None = pydantic.Field(None, description="The functions, after a reset.")
    result: str = pydantic.Field("", description="By tools: what the last call returned, as JSON.")
    url: str = ""
    axtree: str = pydantic.Field("", description="In a browser: the accessibility tree, with bids.")
    focused_bid: str = ""
    tabs: tuple[OpenTab, ...] = ()
    active_tab: int = 0
    cursor_position: tuple[int, int] | None = None
    screenshot: str | None = pydantic.Field(None, description="A PNG in base 64, if the reset asked for it.")


class PortalState(State):  # type: ignore[misc]
    task: str | None = None
    seed: int | None = None
    max_steps: int | None = None
    task_info: dict[str, Any] | None = None


class PortalSession(Environment):  # type: ignore[misc]
    """One client's connection, which OpenEnv makes and closes on a thread, and resets and steps on its loop."""

    SUPPORTS_CONCURRENT_SESSIONS = True
    _numbers = itertools.count()

    def __init__(
        self, workers: Workers, defaults: ResetOptions, idle_seconds: float, loop: asyncio.AbstractEventLoop
    ) -> None:
        super().__init__()
        self._workers, self._defaults, self._loop = workers, defaults, loop
        self._number = next(self._numbers)
        self._host: SessionHost | None = None
        self._interface = defaults.interface
        self._state = PortalState()
        # OpenEnv's client opens a new connection in silence when it finds its own closed.
        self._why_no_step = (
            f"No episode has started, or its session was lost or was idle for {idle_seconds:g} seconds"
        )

    @property
    def state(self) -> PortalState:
        return self._state

    async def reset_async(self, **given: Any) -> PortalObservation:
        options = self._defaults.overridden(given)
        if not options.task:
            raise ValueError("Name a task, as in reset(task='L3-onboard'), or start the server with --task.")
        if not (self._host and self._host.is_alive):
            self._host = await self._workers.place(self._number)
        self._interface = options.interface
        reply = await self._ask("reset", options.model_dump())
        info, self._why_no_step = reply["info"], ""
        self._state = PortalState(
            episode_id=options.episode_id,
            task=info["task_id"],
            seed=info["seed"],
            max_steps=reply["max_steps"],
            task_info=info,
        )
        return PortalObservation(**reply["shown"])

    async def step_async(self, action: PortalAction) -> PortalObservation:
        if self._why_no_step:
            raise ValueError(f"{self._why_no_step}: call reset() before step().")
        reply = await self._ask("step", action.action)
        self._state.step_count += reply["steps"]
        self._state.task_info = reply["info"]
        self._why_no_step = "The episode has ended" if reply["shown"]["done"] else ""
        return PortalObservation(**reply["shown"])

    def reset(self, **given: Any) -> PortalObservation:
        return asyncio.run_coroutine_threadsafe(self.reset_async(**given), self._loop).result()

    def step(self, action: PortalAction) -> PortalObservation:
        return asyncio.run_coroutine_threadsafe(self.step_async(action), self._loop).result()

    def close(self) -> None:
        if self._host:
            asyncio.run_coroutine_threadsafe(self._release(self._host), self._loop)

    def get_metadata(self) -> Any:
        about = metadata.metadata("workarena-pp")
        return EnvironmentMetadata(
            name="workarena_pp", description=about["Summary"], version=about["Version"]
        )

    async def _ask(self, method: str, argument: object) -> dict[str, Any]:
        assert self._host
        try:
            return await self._host.ask(self._number, self._interface, method, argument)
        except InfrastructureError as error:
            # The client gets an exception with this text, and no reward.
            self._why_no_step = "InfrastructureError: the episode was cut short"
            raise InfrastructureError(f"InfrastructureError: {error}") from error

    async def _release(self, host: SessionHost) -> None:
        host.sessions.discard(self._number)
        with contextlib.suppress(InfrastructureError):
            await host.ask(self._number, self._interface, "close")


async def serve(
    listener: socket.socket,
    defaults: ResetOptions,
    *,
    jobs: int,
    max_sessions: int,
    idle_seconds: float,
    on_ready: Callable[[], object],
) -> None:
    workers = Workers()
    try:
        await workers.start(jobs, defaults.interface)
        app = create_fastapi_app(
            functools.partial(PortalSession, workers, defaults, idle_seconds, asyncio.get_running_loop()),
            PortalAction,
            PortalObservation,
            max_concurrent_envs=max_sessions,
            state_cls=PortalState,
            mode="simulation",
        )
        config = uvicorn.Config(
            Gate(app, idle_seconds, max_sessions),
            lifespan="off",
            log_level="warning",
            ws_max_size=LONGEST_MESSAGE,
            ws_per_message_deflate=False,
            # A trainer that is busy with its gradients answers no ping, and is not gone.
            ws_ping_interval=None,
            timeout_graceful_shutdown=3,
        )
        on_ready()
        await uvicorn.Server(config).serve([listener])
        await asyncio.sleep(0)  # Ctrl-C cancels the next wait, which must not be the one for the workers.
    finally:
        await workers.stop()
