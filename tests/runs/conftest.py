import contextlib
import json
import os
import subprocess
import sys
import time
from datetime import datetime, timezone
from pathlib import Path

import pytest

from workarena_pp.runs.events import Acted, Ended, Recording
from workarena_pp.runs.local import LocalBackend
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, Manifest, Observation, RunSettings, TraceStep

HERE = Path(__file__).parent
# A shell's background job, and so a test run in one, hands down an ignored SIGINT.
HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"


@pytest.fixture(scope="package")
def backend():
    """One warm worker that can import trial_agents."""
    with pytest.MonkeyPatch.context() as patch, contextlib.closing(LocalBackend(1)) as backend:
        patch.syspath_prepend(HERE)
        patch.setenv("TRIAL_API_KEY", "secret-0123456789")
        yield backend


@pytest.fixture
def manifest():
    settings = RunSettings(agent=AgentSettings(name="noop"))
    return Manifest(
        created=datetime.now(timezone.utc), suite_version=1, suite_checksum="abc", settings=settings
    )


@pytest.fixture
def outcome(manifest):
    """Makes the outcome of a one-step episode."""

    def make(key, ending="finished", thought=""):
        recording = Recording(key, manifest.settings, goal="A goal")
        recording.add(
            Acted(TraceStep(observation=Observation(), thought=thought, action="noop()"), {"success": False})
        )
        return recording.end(Ended(ending, "It broke." if ending == "error" else ""))

    return make


@pytest.fixture
def cli(tmp_path):
    """Starts the command in a process of its own, where `trial_agents:Parrot` reads `tmp_path`."""
    started = []

    def start(*arguments, before=""):
        program = f"{HEED_CTRL_C}\n{before}\nfrom workarena_pp.cli import main\nmain()"
        process = subprocess.Popen(
            [sys.executable, "-c", program, *map(str, arguments)],
            env=os.environ
            | {"PARROT_FOLDER": str(tmp_path), "PYTHONPATH": os.pathsep.join([str(HERE), *sys.path])},
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def teach_parrot(tmp_path):
    def teach(folder):
        run = Run(folder)
        traces = map(run.trace, run.results())
        script = {each.goal: [(step.thought, step.action) for step in each.steps] for each in traces}
        assert len(script) == len(run.results())
        (tmp_path / "script.json").write_text(json.dumps(script))

    return teach


@pytest.fixture
def contents():
    """All that a run folder holds, but for its timing."""

    def read(folder):
        run, timing = Run(folder), {"started", "seconds", "agent_seconds"}
        return [(each.model_dump(exclude=timing), run.trace(each)) for each in run.results()]

    return read


@pytest.fixture
def eventually():
    def wait(condition):
        give_up = time.monotonic() + 600
        while not condition():
            assert time.monotonic() < give_up
            time.sleep(0.05)

    return wait
