"""The program of a worker process: it reads jobs on its input and writes events on its output, as pickles."""

import os
import pickle
import queue
import threading
import traceback
from collections.abc import Callable
from typing import IO, Any

from workarena_pp.agents.base import AgentMisconfigured
from workarena_pp.agents.baselines import ScriptedAgent
from workarena_pp.agents.keys import without_keys
from workarena_pp.agents.loading import AgentMaker, agent_code, load_agent
from workarena_pp.common.errors import InfrastructureError
from workarena_pp.env.browsers import browser_version
from workarena_pp.runs import processes
from workarena_pp.runs.acting import run_episode
from workarena_pp.runs.events import Acted, Ended, Event, Observed
from workarena_pp.runs.jobs import Job
from workarena_pp.runs.manifest import new_manifest
from workarena_pp.runs.pausing import ResumedAgent
from workarena_pp.runs.spending import UNCOUNTED
from workarena_pp.traces.format import Manifest, RunSettings, Usage, changed_modules


def serve() -> None:
    # What an agent prints goes to the terminal, and it cannot read our jobs.
    jobs, events = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if os.name == "posix":  # A fork that kept the pipe open would hide this process's death.
        os.register_at_fork(after_in_child=lambda: os.dup2(0, events.fileno()))
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs, inbox), daemon=True).start()

    def send(message: object) -> None:
        try:
            events.write(pickle.dumps(message))
            events.flush()
        except BrokenPipeError:
            _leave()

    while True:
        request = inbox.get()
        try:
            send(_play(request, send, inbox.get) if isinstance(request, Job) else _probe(request))
        except AgentMisconfigured as error:
            send(AgentMisconfigured(without_keys(str(error))))
        except InfrastructureError as error:
            send(Ended("error", without_keys(str(error))))
        except Exception:
            send(Ended("error", without_keys(traceback.format_exc())))


def _probe(settings: RunSettings) -> Manifest:
    load_agent(settings.agent)
    manifest = new_manifest(settings, browser_version() if settings.interface == "browser" else "")
    return manifest.model_copy(update={"agent_code": agent_code(settings.agent)})


def _play(job: Job, send: Callable[[Event], None], may_go_on: Callable[[], bool]) -> Ended:
    def tell(event: Event) -> None:
        send(event)
        if not job.can_be_paused:
            return
        if isinstance(event, Observed) and event.awaits_agent and not may_go_on():
            raise InfrastructureError("The spending cap was reached.")
        if isinstance(event, Acted) and event.step.usage in (None, Usage()):
            raise AgentMisconfigured(UNCOUNTED)

    return run_episode(job.key, job.settings, _agent_maker(job), tell, is_replay=job.script is not None)


def _agent_maker(job: Job) -> AgentMaker:
    if (script := job.script) is not None:
        return lambda env, key: ScriptedAgent(script)
    if job.agent_code and (changed := changed_modules(job.agent_code, agent_code(job.settings.agent))):
        raise AgentMisconfigured(
            f"A worker found other code for the agent than the run began with, in {changed}. "
            "Restore it and the same command resumes, or start afresh in another folder."
        )
    make = load_agent(job.settings.agent)
    return (lambda env, key: ResumedAgent(make(env, key), job.paused.steps)) if job.paused.steps else make


def _listen(jobs: IO[bytes], inbox: "queue.SimpleQueue[Any]") -> None:
    try:
        while True:
            inbox.put(pickle.load(jobs))
    finally:
        _leave()


def _leave() -> None:
    """Ends this process and all that it started, once the runner has gone."""
    processes.end(processes.started_by(os.getpid()))
    os._exit(0)
