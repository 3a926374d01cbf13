"""Workers on a Ray cluster. Outcomes come back through Ray, so only the runner's machine needs the folder."""

import importlib.util
import logging
import os
import secrets
import tempfile
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from typing import Any

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.common.version import suite_checksum
from workarena_pp.runs.events import Ended, PlayedEpisode, Recording
from workarena_pp.runs.jobs import Job
from workarena_pp.runs.local import Worker
from workarena_pp.runs.spending import Meter
from workarena_pp.traces.format import Manifest, RunSettings, Usage

RETRIES_AFTER_A_LOST_NODE = 3


class RayBackend:
    def __init__(self, jobs: int, address: str | None = None) -> None:
        """Joins the cluster at `address`, or without one starts a cluster on this machine."""
        if importlib.util.find_spec("ray") is None:
            raise ValueError("--backend ray needs Ray: run pip install '.[ray]' in a clone.")
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        try:
            self._ray = _join(address) if address else _start_here(jobs, Path(self._scratch.name))
        except Exception as error:
            raise InfrastructureError(f"Cannot reach Ray at {address or 'this machine'}: {error}") from error
        self.jobs = jobs
        self._on_a_node = self._ray.remote(num_cpus=1, max_retries=RETRIES_AFTER_A_LOST_NODE)(_on_a_node)

    def probe(self, settings: RunSettings) -> Manifest:
        try:
            manifest: Manifest = _unwrap(self._start(settings, Meter()))
        except self._ray.exceptions.RayError as error:
            raise InfrastructureError(
                f"Ray cannot run a worker. Is workarena-pp on every node? {error}"
            ) from error
        return manifest

    def submit(self, job: Job, meter: Meter | None = None) -> Future[PlayedEpisode]:
        meter = meter or Meter()
        outcome: Future[PlayedEpisode] = Future()
        recording = Recording(job.key, job.settings)

        def deliver(finished: Future[Any]) -> None:
            try:
                played = _unwrap(finished)
                if played.spent != Usage():
                    meter.add(played.spent)
                outcome.set_result(played)
            except self._ray.exceptions.RayError as error:
                outcome.set_result(recording.end(Ended("error", f"Ray failed: {error}")))
            except BaseException as error:
                outcome.set_exception(error)

        self._start(job, meter.detached()).add_done_callback(deliver)
        return outcome

    def close(self) -> None:
        self._ray.shutdown()
        self._scratch.cleanup()

    def _start(self, request: Job | RunSettings, meter: Meter) -> Future[Any]:
        future: Future[Any] = self._on_a_node.remote(request, meter, suite_checksum()).future()
        return future


def _join(address: str, **options: Any) -> Any:
    ray = importlib.import_module("ray")
    ray.init(address, logging_level=logging.ERROR, **options)
    return ray


def _start_here(cpus: int, scratch: Path) -> Any:
    """Starts a cluster that listens on loopback only and sends no usage statistics."""
    home = str(Path.home())
    # Without this file in its home, Ray asks cloud metadata addresses where it is, usage statistics or not.
    (scratch / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    os.environ.update(HOME=str(scratch), RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    # Ray would keep the new cluster's token in that home, where workers with the real one could not find it.
    os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    # At Ray's own low priority a browser starves whenever the machine is busy.
    os.environ.setdefault("RAY_worker_niceness", "0")
    try:
        return _join(
            "local", num_cpus=cpus, include_dashboard=False, runtime_env={"env_vars": {"HOME": home}}
        )
    finally:
        os.environ["HOME"] = home


@cache
def _worker() -> Worker:
    """Keeps one worker in each of Ray's processes, so that the browser stays warm from one episode to the next."""
    return Worker()


def _on_a_node(
    request: Job | RunSettings, meter: Meter, checksum: str
) -> PlayedEpisode | Manifest | Exception:
    # What must stop the run is returned: raised, it would come back wrapped in a traceback.
    if checksum != suite_checksum():
        return ValueError("A Ray node has another version of the suite. Install the same one on every node.")
    try:
        return _worker().run(request, meter) if isinstance(request, Job) else _worker().probe(request)
    except (ValueError, InfrastructureError) as error:
        return error


def _unwrap(future: Future[Any]) -> Any:
    answer = future.result()
    if isinstance(answer, Exception):
        raise answer
    return answer
