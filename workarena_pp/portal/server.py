"""The one loopback server of this process. A cookie tells it which episode a request belongs to.

It doubles as the browser's proxy, which gives the portal a stable address and refuses every other.
"""

import logging
import os
import secrets
import socket
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING

from waitress.server import create_server
from werkzeug import Request, Response
from werkzeug.utils import redirect

from workarena_pp.portal.app import PORTAL_KEY, REFUSED_KEY, app_for
from workarena_pp.portal.state import Portal

if TYPE_CHECKING:
    from _typeshed.wsgi import StartResponse, WSGIApplication, WSGIEnvironment

STABLE_HOST = "portal.test"
STABLE_ORIGIN = f"http://{STABLE_HOST}"
COOKIE = "episode"
MAX_REQUEST_BYTES = 2_000_000


def listen(app: "WSGIApplication", port: int = 0) -> int:
    """Serves the application on loopback for the rest of the process's life, and returns the port."""
    # Waitress warns whenever a request waits for a thread, which is routine here.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    listener = socket.create_server(("127.0.0.1", port))
    server = create_server(
        app,
        sockets=[listener],
        connection_limit=1000,
        asyncore_use_poll=True,
        max_request_body_size=MAX_REQUEST_BYTES,
    )
    threading.Thread(target=server.run, name="portal", daemon=True).start()
    return int(listener.getsockname()[1])


class Server:
    def __init__(self) -> None:
        self._portals: dict[str, Portal] = {}
        self.host = f"127.0.0.1:{listen(self._serve)}"
        self.origin = f"http://{self.host}"

    def add(self, portal: Portal) -> str:
        """Serves the portal, and returns the value of the cookie that opens it."""
        token = secrets.token_urlsafe(16)
        self._portals[token] = portal
        return token

    def remove(self, token: str) -> None:
        self._portals.pop(token, None)

    def _serve(self, environ: "WSGIEnvironment", start_response: "StartResponse") -> Iterable[bytes]:
        host, target = environ.get("HTTP_HOST"), environ["REQUEST_URI"]
        if environ["REQUEST_METHOD"] == "CONNECT":
            return Response(status=403)(environ, start_response)
        if target.startswith(f"{self.origin}/"):
            # Only a proxy is sent whole addresses, so this browser can use the stable one.
            return redirect(STABLE_ORIGIN + target.removeprefix(self.origin))(environ, start_response)
        environ[REFUSED_KEY] = host not in (STABLE_HOST, self.host)
        token = Request(environ).cookies.get(COOKIE, "")
        portal = environ[PORTAL_KEY] = self._portals.get(token)
        if portal is None:
            return app_for(None)(environ, start_response)
        with portal.lock:
            # The episode may have ended while this request waited.
            environ[PORTAL_KEY] = self._portals.get(token)
            return app_for(environ[PORTAL_KEY])(environ, start_response)


_servers: dict[int, Server] = {}
_starting = threading.Lock()


def shared_server() -> Server:
    # By process id, because a forked child inherits the object but not its threads.
    with _starting:
        if os.getpid() not in _servers:
            _servers[os.getpid()] = Server()
        return _servers[os.getpid()]
