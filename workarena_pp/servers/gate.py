"""Middleware that closes most of OpenEnv's routes, and drops idle sessions."""

import contextlib
from dataclasses import dataclass

import anyio
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

PAGES = ("/health", "/metadata", "/schema")
SESSIONS = "/ws"


@dataclass
class Gate:
    """Opens only `PAGES` and `SESSIONS`, since other routes bypass the limit or let one client join another."""

    app: ASGIApp
    idle_seconds: float
    max_sessions: int
    connected: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Any web page can reach loopback through its visitor's browser, which then sends an origin.
        from_a_page = "origin" in Headers(scope=scope)
        app: ASGIApp
        if scope["type"] == "websocket":
            is_open = scope["path"] == SESSIONS and not from_a_page
            app = self._session if is_open else WebSocketClose()
        elif from_a_page:
            app = JSONResponse({"detail": "Requests from web pages are refused."}, 403)
        elif scope["path"] == "/sessions":
            app = JSONResponse({"open": self.connected, "limit": self.max_sessions})
        elif scope["path"] in PAGES:
            app = self.app
        else:
            app = JSONResponse({"detail": f"An episode is played over the WebSocket at {SESSIONS}."}, 404)
        await app(scope, receive, send)

    async def _session(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Drops a silent client. OpenEnv's own reaper would leave the connection open, and could act in mid-step."""
        is_dropped = False

        async def receive_in_time() -> Message:
            if not is_dropped:
                with anyio.move_on_after(self.idle_seconds):
                    return await receive()
            return {"type": "websocket.disconnect", "code": 1001}

        async def send_in_time(message: Message) -> None:
            nonlocal is_dropped
            # OpenEnv would answer the failure of a send with another send, and log both.
            with contextlib.suppress(OSError), anyio.move_on_after(self.idle_seconds):
                if not is_dropped:
                    return await send(message)
            is_dropped = True

        self.connected += 1
        try:
            await self.app(scope, receive_in_time, send_in_time)
        finally:
            self.connected -= 1
