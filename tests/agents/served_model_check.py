"""The openai agent against a real model that `transformers serve` offers on loopback.

The model is far too small to solve a task. This checks the conversation: its replies arrive, tokens are counted,
and the episode is graded rather than lost to an error. `make check-served-model` runs it.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time

from workarena_pp.traces.folder import Run

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
START_SECONDS = 600


def wait_for(server: subprocess.Popen, port: int) -> None:
    for _ in range(START_SECONDS):
        assert server.poll() is None, "The server stopped."
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(1)
    raise TimeoutError("The server did not start.")


def main(transformers: str, out: str) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    serve = [transformers, "serve", MODEL, "--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    run = f"run --agent openai --model {MODEL} --base-url http://127.0.0.1:{port}/v1 --task L1-report-value"
    run += " --token-budget 1600 --max-output-tokens 40 --temperature 0 --no-screenshots"
    with subprocess.Popen(serve, env={"OMP_NUM_THREADS": "1", **os.environ}) as server:
        try:
            wait_for(server, port)
            command = [
                sys.executable,
                "-c",
                "from workarena_pp.cli import main; main()",
                *run.split(),
                "--out",
                out,
            ]
            subprocess.run(command, env={**os.environ, "OPENAI_API_KEY": ""}, check=True)
        finally:
            server.terminate()
    (result,) = Run(out).results()
    assert result.status != "error"
    assert result.usage.input_tokens > result.usage.output_tokens > 0
    print(f"{result.status} ({result.ending}) after {result.steps} steps, {result.usage}. {result.error}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], scratch)
