"""What a worker can be asked to do, and the interface of the places where workers run."""

import itertools
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Protocol

from workarena_pp.runs.events import PlayedEpisode
from workarena_pp.runs.spending import Meter
from workarena_pp.traces.format import EpisodeKey, Manifest, Paused, RunSettings


@dataclass(frozen=True)
class Job:
    key: EpisodeKey
    settings: RunSettings
    script: tuple[str, ...] | None = None
    """Actions to take in place of the agent's."""
    agent_code: dict[str, str] | None = None
    """The fingerprint of the agent's code when the run began, which a worker that starts later must find unchanged."""
    paused: Paused = field(default_factory=Paused)
    can_be_paused: bool = False
    """Whether the worker must wait, before each of the agent's turns, to be told that it may go on."""


class Backend(Protocol):
    jobs: int

    def probe(self, settings: RunSettings) -> Manifest:
        """Loads the agent and starts the browser in a worker, and returns the versions that run there."""

    def submit(self, job: Job, meter: Meter | None = None) -> Future[PlayedEpisode]:
        """Starts a job. Its future raises only what must stop the run."""

    def close(self) -> None: ...


def outcomes(backend: Backend, jobs: Iterable[Job], meter: Meter | None = None) -> Iterator[PlayedEpisode]:
    """Runs the jobs and yields their episodes as they finish. Few are under way at a time, to spare memory."""
    waiting = itertools.takewhile(lambda _: not (meter and meter.is_at_cap), jobs)
    running = {backend.submit(job, meter) for job in itertools.islice(waiting, backend.jobs)}
    while running:
        finished, running = wait(running, return_when=FIRST_COMPLETED)
        for future in sorted(finished, key=lambda each: each.exception() is not None):
            outcome = future.result()
            running |= {backend.submit(job, meter) for job in itertools.islice(waiting, 1)}
            yield outcome
