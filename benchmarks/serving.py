"""What the benchmarks of `serve` share: a server, and the oracle's episodes to send to it."""

import contextlib
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import psutil

from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import Result, Trace

COMMAND = [sys.executable, "-m", "workarena_pp"]


@contextlib.contextmanager
def server(*arguments: object) -> Iterator[tuple[psutil.Process, str]]:
    """Runs `serve`, and yields its process and address."""
    line = [*COMMAND, "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield psutil.Process(process.pid), process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def oracle_episodes(*arguments: str) -> list[tuple[Result, Trace]]:
    with tempfile.TemporaryDirectory() as folder:
        line = [*COMMAND, "run", "--agent", "oracle", "--no-screenshots", "--out", folder, *arguments]
        subprocess.run(line, check=True, capture_output=True)
        run = Run(folder)
        return [(result, run.trace(result)) for result in run.results()]
