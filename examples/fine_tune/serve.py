"""A local model behind an OpenAI-style API on loopback."""

import contextlib
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

import to_gguf
import torch
from transformers import AutoConfig

SERVERS = ("transformers", "llama.cpp")
START_SECONDS = 900


def check(model: str, server: str) -> None:
    """Stops now, and not after the training, if the server cannot serve the model."""
    if server == "llama.cpp":
        to_gguf.check(model)
        if not shutil.which("llama-server"):
            raise SystemExit("--server llama.cpp needs llama-server on the PATH.")


@contextlib.contextmanager
def serving(weights: str, server: str, jobs: int, folder: Path) -> Iterator[str]:
    """Yields the base URL. `folder` gets the server's log, its port and its converted weights."""
    folder.mkdir(exist_ok=True)
    files = folder / "server"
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
    context = AutoConfig.from_pretrained(weights).max_position_embeddings
    slots = ("--parallel", str(jobs), "--ctx-size", str(jobs * context))
    return ["llama-server", "--model", str(file), *slots, "--offline", "--no-webui"]


def _wait_for(process: subprocess.Popen[bytes], url: str, log: Path) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(START_SECONDS):
        if process.poll() is not None:
            break
        with contextlib.suppress(OSError), direct.open(url, timeout=5):
            return
        time.sleep(1)
    raise SystemExit(f"The model's server did not start. See {log}.")
