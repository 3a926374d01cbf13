"""The program of a worker of `serve`, which reads requests and writes replies as lines of JSON."""

import contextlib
import json
import os
import sys
import threading
import traceback
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.env.browsers import warm_browser
from workarena_pp.runs import processes
from workarena_pp.servers.sessions import EnvSession, Json

MOST_THREADS = 1024


def _warm_up(interface: str) -> Json:
    if interface == "browser":
        warm_browser()
    return {}


def main() -> None:
    # Whatever else reads or prints must not touch the server's pipes.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sessions: defaultdict[int, EnvSession] = defaultdict(EnvSession)
    writing = threading.Lock()

    def answer(number: int, session: int, method: str, argument: Any) -> None:
        try:
            reply = (_warm_up if method == "warm_up" else getattr(sessions[session], method))(argument)
        except Exception as error:
            traceback.print_exc(file=sys.stderr)
            # Any other message might quote the instance.
            reply = {"fault": str(error) if isinstance(error, InfrastructureError) else type(error).__name__}
        if method == "close" or "fault" in reply:
            with contextlib.suppress(Exception):
                sessions.pop(session).close()
        line = json.dumps([number, reply]).encode()
        with writing:
            answers.write(line + b"\n")
            answers.flush()

    # Function calls only compute, and threads would fight over the interpreter. Steps in a browser mostly wait.
    # Many resets at once would all end late.
    calls, resets, steps = (ThreadPoolExecutor(threads) for threads in (1, 2, MOST_THREADS))
    try:
        for number, session, interface, method, argument in map(json.loads, requests):
            queue = calls if interface == "tools" else resets if method == "reset" else steps
            queue.submit(answer, number, session, method, argument)
    finally:  # The server has gone, perhaps killed.
        processes.end(processes.started_by(os.getpid()))
        os._exit(0)
