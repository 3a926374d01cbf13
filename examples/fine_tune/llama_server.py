"""Greedy chat completions from a GGUF file, for evaluating on a CPU.

llama-cpp-python's own server penalises repetition unless each request says otherwise, and answers one at a time.
"""

import argparse
import json
import os
import threading
from functools import lru_cache
from typing import Any

import flask
import waitress
from llama_cpp import Llama


class Copies:
    """One model for each job. A request goes to the free one that has read most of its prompt already."""

    def __init__(self, file: str, jobs: int) -> None:
        threads = max(1, (os.cpu_count() or 1) // jobs)
        settings = {"n_ctx": 0, "n_threads": threads, "n_threads_batch": threads, "verbose": False}
        self._free = {Llama(file, flash_attn=True, **settings): "" for _ in range(jobs)}
        self._changed = threading.Condition()
        self.complete = lru_cache(maxsize=64)(self._complete)

    def _complete(self, messages: str, limit: int) -> Any:
        with self._changed:
            self._changed.wait_for(lambda: self._free)
            model = max(self._free, key=lambda each: _shared_start(self._free[each], messages))
            del self._free[model]
        try:
            return model.create_chat_completion(
                json.loads(messages), max_tokens=limit, temperature=0, repeat_penalty=1
            )
        finally:
            with self._changed:
                self._free[model] = messages
                self._changed.notify()


def _shared_start(first: str, second: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), len(first))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, kind in (("file", str), ("--jobs", int), ("--host", str), ("--port", int)):
        parser.add_argument(name, type=kind)
    options = parser.parse_args()
    copies, app = Copies(options.file, options.jobs), flask.Flask(__name__)
    app.add_url_rule("/health", "health", lambda: "ok")

    @app.post("/v1/chat/completions")
    def complete() -> Any:
        request = flask.request.get_json()
        return copies.complete(json.dumps(request["messages"]), request["max_tokens"])

    waitress.serve(app, host=options.host, port=options.port, threads=options.jobs + 1)


if __name__ == "__main__":
    main()
