"""A fast line to a tab's DevTools protocol, through Playwright's pipe and with no debugging port.

Playwright walks every reply node by node, once in its driver and again in Python, which for an
accessibility tree costs more than Chromium takes to build it. Messages to a session that is not
"flattened" travel as strings instead, which nobody looks into until we parse them.
"""

import asyncio
import gc
import itertools
import json
from collections.abc import Callable
from typing import Any

from playwright.async_api import CDPSession
from playwright.async_api import Error as PlaywrightError

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.env.upstream import without_stack_traces

Json = dict[str, Any]


class ProtocolError(Exception):
    """Chromium refused a command, most often because its document went away meanwhile."""


class TabClosedError(ProtocolError):
    pass


class SessionRouter:
    """Passes the messages of each tab's `Session` through one DevTools session of the browser, the carrier."""

    def __init__(self, carrier: CDPSession) -> None:
        self.carrier = carrier
        self._sessions: dict[str, Session] = {}
        carrier.on("Target.receivedMessageFromTarget", self._deliver)
        carrier.on("Target.detachedFromTarget", self._forget)

    async def attach(self, target_id: str, on_event: Callable[[str, Json], None]) -> "Session":
        reply = await self.carrier.send("Target.attachToTarget", {"targetId": target_id, "flatten": False})
        session = self._sessions[reply["sessionId"]] = Session(self.carrier, reply["sessionId"], on_event)
        return session

    def disconnect(self) -> None:
        while self._sessions:
            self._sessions.popitem()[1].end(InfrastructureError("The browser crashed or was closed."))

    def _deliver(self, event: Json) -> None:
        if session := self._sessions.get(event["sessionId"]):
            session.receive(_parse(event["message"]))

    def _forget(self, event: Json) -> None:
        if session := self._sessions.pop(event["sessionId"], None):
            session.end(TabClosedError("The tab was closed."))


class Session:
    """The DevTools commands and events of one tab."""

    def __init__(self, carrier: CDPSession, session_id: str, on_event: Callable[[str, Json], None]) -> None:
        self._carrier = carrier
        self._session_id = session_id
        self._on_event = on_event
        self._command_ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Json | Exception]] = {}
        self._ended: Exception | None = None

    async def send(self, method: str, params: Json | None = None) -> Json:
        """Commands that are sent together run in the order in which they were sent."""
        if self._ended:
            raise self._ended
        command_id = next(self._command_ids)
        reply: asyncio.Future[Json | Exception] = asyncio.get_running_loop().create_future()
        self._replies[command_id] = reply
        message = json.dumps({"id": command_id, "method": method, "params": params or {}})
        try:
            with without_stack_traces(self._carrier):
                await self._carrier.send(
                    "Target.sendMessageToTarget", {"sessionId": self._session_id, "message": message}
                )
            outcome = await reply
        except PlaywrightError as error:
            raise self._ended or error from None
        finally:
            del self._replies[command_id]
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def receive(self, message: Json) -> None:
        if message.get("method") == "Inspector.targetCrashed":
            self.end(InfrastructureError("The page crashed."))
        elif "method" in message:
            self._on_event(message["method"], message.get("params", {}))
        elif (reply := self._replies.get(message["id"])) and not reply.done():
            failure = message.get("error")
            reply.set_result(ProtocolError(failure["message"]) if failure else message["result"])

    def end(self, reason: Exception) -> None:
        self._ended = self._ended or reason
        for reply in self._replies.values():
            if not reply.done():
                reply.set_result(self._ended)


def _parse(message: str) -> Any:
    # A tree of thousands of new dicts would set off the garbage collector dozens of times, to no purpose.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return json.loads(message)
    finally:
        if was_collecting:
            gc.enable()
