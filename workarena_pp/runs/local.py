"""Worker processes on this machine, watched from outside so that nothing an agent does can hang a run."""

import contextlib
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.runs import processes
from workarena_pp.runs.events import Acted, Ended, Observed, PlayedEpisode, Recording, Spent
from workarena_pp.runs.jobs import Job
from workarena_pp.runs.spending import Meter
from workarena_pp.traces.format import Manifest, RunSettings

ENVIRONMENT_PATIENCE_SECONDS = 600
"""The longest wait for one reset or step. The environment's own limits are shorter, so this is a last resort."""
SERVER_PATIENCE_SECONDS = 60

_CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGILL)
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from workarena_pp.runs.worker import serve; serve()"


@dataclass(frozen=True)
class _Died:
    status: int

    @property
    def error(self) -> str:
        return f"The worker process died with status {self.status}."

    @property
    def by_its_own_code(self) -> bool:
        """Whether the process exited or crashed. Other signals come from outside, as when memory runs out."""
        return self.status >= 0 or -self.status in _CRASHES


class Worker:
    """One process, started when first needed and again after it has died."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._closed = False

    def probe(self, settings: RunSettings) -> Manifest:
        self._send(settings)
        answer = self._receive(None)
        if not isinstance(answer, Manifest):
            raise InfrastructureError(answer.error)
        return answer

    def run(self, job: Job, meter: Meter | None = None) -> PlayedEpisode:
        meter = meter or Meter()
        recording, is_paused = Recording(job.key, job.settings), False
        # Any other agent has a state that its steps do not bring back, and to start over would be a second try.
        job = replace(job, can_be_paused=meter.cap is not None and job.settings.agent.name == "openai")
        self._send(job)
        while True:
            on_the_clock = recording.thinking_since is not None
            is_deciding = on_the_clock and not recording.idling
            thought_for = time.monotonic() - (recording.thinking_since or time.monotonic())
            left = max(0, job.settings.deadline - recording.agent_seconds - thought_for)
            try:
                event = self._receive(left if on_the_clock else ENVIRONMENT_PATIENCE_SECONDS)
            except queue.Empty:
                recording.stop_agent_clock()
                self._kill()
                event = (
                    _past_the_deadline(job.settings, is_deciding)
                    if on_the_clock
                    else Ended("error", "The environment stopped responding.")
                )
            if isinstance(event, _Died):
                is_agents = is_deciding and ":" in job.settings.agent.name and event.by_its_own_code
                event = Ended("agent_failed" if is_agents else "error", event.error)
            if isinstance(event, Ended):
                return replace(recording.end(event), is_paused=is_paused)
            recording.add(event)
            if isinstance(event, Spent):
                meter.add(event.usage)
            elif isinstance(event, Acted) and len(recording.steps) == len(job.paused.steps):
                recording.agent_seconds = job.paused.agent_seconds
            elif isinstance(event, Observed) and event.awaits_agent and job.can_be_paused:
                is_paused = meter.is_at_cap
                self._write(not is_paused)

    def close(self) -> None:
        self._closed = True
        self._kill()

    def _send(self, request: Job | RunSettings) -> None:
        process = self._process
        if process is None or process.poll() is not None:
            self._kill()
            self._start()
        self._write(request)

    def _write(self, message: object) -> None:
        with contextlib.suppress(OSError, ValueError):  # If it has just died, the listener will say so.
            if (process := self._process) and process.stdin:
                process.stdin.write(pickle.dumps(message))
                process.stdin.flush()

    def _receive(self, limit: float | None) -> Any:
        message = self._messages.get(timeout=limit)
        if isinstance(message, Exception):
            raise message
        return message

    def _start(self) -> None:
        # In a session of its own, so that Ctrl-C reaches the runner alone.
        self._process = process = subprocess.Popen(
            [sys.executable, "-u", "-c", _PROGRAM, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._messages = queue.SimpleQueue()
        threading.Thread(target=_listen, args=(process, self._messages), daemon=True).start()
        if self._closed:  # By another thread, meanwhile.
            self._kill()

    def _kill(self) -> None:
        process, self._process = self._process, None
        if process is not None and process.stdin:
            _end(process)
            with contextlib.suppress(OSError):
                process.stdin.close()


def _end(process: "subprocess.Popen[bytes]") -> None:
    """Kills a worker and every process that it started."""
    started = processes.started_by(process.pid) if process.returncode is None else set()
    process.kill()
    processes.end(started)
    process.wait()


def _past_the_deadline(settings: RunSettings, is_deciding: bool) -> Ended:
    """Ends an episode that is out of time: as an error if the model's server does not answer a small request either."""
    if settings.agent.name == "openai" and is_deciding:
        from workarena_pp.agents.endpoint import Endpoint

        endpoint = Endpoint(
            settings.agent, retries=0, timeout=min(settings.deadline, SERVER_PATIENCE_SECONDS)
        )
        if outage := endpoint.outage():
            return Ended(
                "error", f"The deadline of {settings.deadline:g} seconds passed in an outage. {outage}"
            )
    return Ended("out_of_time", f"The agent used up its {settings.deadline:g} seconds.")


def _listen(process: "subprocess.Popen[bytes]", messages: "queue.SimpleQueue[Any]") -> None:
    assert process.stdout
    with process.stdout, contextlib.suppress(Exception):
        while True:
            messages.put(pickle.load(process.stdout))
    _end(process)
    messages.put(_Died(process.returncode))


class LocalBackend:
    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._workers = [Worker() for _ in range(jobs)]
        self._threads = ThreadPoolExecutor(jobs)
        # Last in, first out: a warm worker is preferred to one that has yet to start.
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def probe(self, settings: RunSettings) -> Manifest:
        return self._workers[-1].probe(settings)

    def submit(self, job: Job, meter: Meter | None = None) -> Future[PlayedEpisode]:
        return self._threads.submit(self._run, job, meter)

    def close(self) -> None:
        # Side by side, since each may have to wait for its processes.
        with ThreadPoolExecutor(self.jobs) as closing:
            list(closing.map(Worker.close, self._workers))
        self._threads.shutdown(cancel_futures=True)

    def _run(self, job: Job, meter: Meter | None) -> PlayedEpisode:
        worker = self._idle.get()
        try:
            return worker.run(job, meter)
        finally:
            self._idle.put(worker)
