"""The worker processes of `serve`, as the server sees them. All of it runs on the server's event loop."""

import asyncio
import contextlib
import itertools
import json
import subprocess
import sys
from typing import Any

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.runs.local import ENVIRONMENT_PATIENCE_SECONDS

_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from workarena_pp.servers.worker_main import main; main()"
_LONGEST_LINE = 2**28


class SessionHost:
    """One worker process. Once it has died, every request fails."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.sessions: set[int] = set()
        self._process = process
        self._numbers = itertools.count()
        self._pending: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._listening = asyncio.create_task(self._listen())

    @classmethod
    async def start(cls) -> "SessionHost":
        # In a session of its own, so that Ctrl-C reaches the server alone.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", _PROGRAM, *sys.path),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            limit=_LONGEST_LINE,
        )
        return cls(process)

    @property
    def is_alive(self) -> bool:
        return not self._listening.done()

    async def ask(self, session: int, interface: str, method: str, argument: object = None) -> dict[str, Any]:
        assert self._process.stdin
        if not self.is_alive:
            raise InfrastructureError("The worker process died.")
        number, loop = next(self._numbers), asyncio.get_running_loop()
        self._process.stdin.write(json.dumps([number, session, interface, method, argument]).encode() + b"\n")
        self._pending[number] = loop.create_future()
        kill_timer = loop.call_later(ENVIRONMENT_PATIENCE_SECONDS, self._kill)
        try:
            reply = await asyncio.shield(self._pending[number])
        finally:
            kill_timer.cancel()
        if "fault" in reply:
            raise InfrastructureError(reply["fault"])
        return reply

    async def stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        await self._process.wait()

    def _kill(self) -> None:
        """Kills the worker alone: Playwright's driver then sees its input close, and ends the browser."""
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()

    async def _listen(self) -> None:
        assert self._process.stdout
        try:
            while (line := await self._process.stdout.readline()).endswith(b"\n"):
                number, reply = json.loads(line)
                self._pending.pop(number).set_result(reply)
        finally:
            for waiting in self._pending.values():
                waiting.set_result({"fault": "The worker process died."})


class Workers:
    def __init__(self) -> None:
        self._hosts: list[SessionHost] = []
        self._choosing = asyncio.Lock()

    async def start(self, count: int, interface: str) -> None:
        """Starts and warms up the workers, so that no client's first reset waits for imports and a browser."""
        self._hosts = [await SessionHost.start() for _ in range(count)]
        await asyncio.gather(*(host.ask(-1, interface, "warm_up", interface) for host in self._hosts))

    async def place(self, session: int) -> SessionHost:
        """Puts the session on the worker that has the fewest, after replacing any that has died."""
        async with self._choosing:
            self._hosts = [each if each.is_alive else await SessionHost.start() for each in self._hosts]
            host = min(self._hosts, key=lambda each: len(each.sessions))
            host.sessions.add(session)
            return host

    async def stop(self) -> None:
        await asyncio.gather(*(host.stop() for host in self._hosts))
