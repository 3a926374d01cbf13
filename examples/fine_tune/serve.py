"""A local model behind an OpenAI-style API on loopback."""

import contextlib
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

import to_gguf
import torch

SERVERS = ("transformers", "llama.cpp")
START_SECONDS = 900


@contextlib.contextmanager
def serving(weights: str, server: str, jobs: int, files: Path) -> Iterator[str]:
    """Yields the base URL. `files` is the stem for its log, its port and its converted weights."""
    # A run resumes only with the URL that it began with.
    kept, log = files.with_suffix(".port"), files.with_suffix(".log")
    with socket.create_server(("127.0.0.1", int(kept.read_text()) if kept.exists() else 0)) as free:
        port = str(free.getsockname()[1])
    kept.write_text(port)
    command = [*_command(weights, server, jobs, files), "--host", "127.0.0.1", "--port", port]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            _wait_for(process, f"http://127.0.0.1:{port}/health", log)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.terminate()


def _command(weights: str, server: str, jobs: int, files: Path) -> list[str]:
    if server == "transformers":
        dtype = "auto" if torch.cuda.is_available() else "float32"
        return [str(Path(sys.executable).with_name("transformers")), "serve", weights, "--dtype", dtype]
    if not (file := files.with_suffix(".gguf")).exists():
        to_gguf.convert(weights, file)
    return [sys.executable, str(Path(__file__).with_name("llama_server.py")), str(file), "--jobs", str(jobs)]


def _wait_for(process: subprocess.Popen[bytes], url: str, log: Path) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(START_SECONDS):
        if process.poll() is not None:
            break
        with contextlib.suppress(OSError), direct.open(url, timeout=5):
            return
        time.sleep(1)
    raise SystemExit(f"The model's server did not start. See {log}.")
