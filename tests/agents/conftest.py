import contextlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append(request)
        self.server.path = self.path
        self.server.authorization = self.headers["Authorization"]
        script = self.server.script
        answer = script.pop(0) if len(script) > 1 else script[0]
        status, body, *headers = answer(request) if callable(answer) else answer
        with contextlib.suppress(ConnectionError):  # The client may have given up.
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            for name, value in (headers[0] if headers else {"Retry-After": "0.001"}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """Answers from its `script` in order, and repeats the last answer.

    An answer is a status, a body and perhaps headers, or a function from the request to those.
    """
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        server.key, server.closing = "sk-test-0123456789", threading.Event()
        monkeypatch.setenv("OPENAI_API_KEY", server.key)
        threading.Thread(target=server.serve_forever, args=(0.002,)).start()
        yield server
        server.closing.set()
        server.shutdown()
