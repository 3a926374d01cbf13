"""The program of a worker process: it reads jobs on its input and writes events on its output, as pickles."""

import dataclasses
import os
import pickle
import queue
import threading
import traceback
from typing import IO

from workarena_pp.agents.base import AgentMisconfigured
from workarena_pp.agents.baselines import ScriptedAgent
from workarena_pp.agents.loading import AgentMaker, load_agent
from workarena_pp.env.browsers import browser_version
from workarena_pp.errors import InfrastructureError
from workarena_pp.runs.episode import run_episode
from workarena_pp.runs.events import Ended
from workarena_pp.runs.jobs import Job, Probe
from workarena_pp.runs.manifest import new_manifest


def serve() -> None:
    # What an agent prints goes to the terminal, and it cannot read our jobs.
    jobs, events = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: queue.SimpleQueue[Job | Probe] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs, inbox), daemon=True).start()

    def send(message: object) -> None:
        if isinstance(message, Ended):
            message = dataclasses.replace(message, error=_without_keys(message.error))
        events.write(pickle.dumps(message))
        events.flush()

    while True:
        job = inbox.get()
        try:
            make_agent = _agent_maker(job)
            if isinstance(job, Probe):
                in_browser = job.settings.interface == "browser"
                send(new_manifest(job.settings, browser_version() if in_browser else ""))
                continue
            for event in run_episode(job.key, job.settings, make_agent):
                send(event)
        except AgentMisconfigured as error:
            send(AgentMisconfigured(_without_keys(str(error))))
        except InfrastructureError as error:
            send(Ended("error", str(error)))
        except Exception:
            send(Ended("error", traceback.format_exc()))


def _agent_maker(job: Job | Probe) -> AgentMaker:
    if isinstance(job, Job) and (script := job.script) is not None:
        return lambda env, key: ScriptedAgent(script)
    return load_agent(job.settings.agent)


def _without_keys(text: str) -> str:
    """A server's error message may quote the key that it was sent."""
    for name, value in os.environ.items():
        if name.endswith("_API_KEY") and len(value) >= 8:
            text = text.replace(value, f"${name}")
    return text


def _listen(jobs: IO[bytes], inbox: "queue.SimpleQueue[Job | Probe]") -> None:
    try:
        while True:
            inbox.put(pickle.load(jobs))
    finally:
        # The runner has gone, perhaps killed. Playwright ends the browser when this process does.
        os._exit(0)
