"""What labels and the watch for harm add to a step of a run, in this process's CPU time.

The agent repeats the oracle's actions. The whole episode, reset included, is given by the clock.
"""

import argparse
import time
from collections import Counter
from unittest import mock

from workarena_pp.agents.baselines import OracleAgent, ScriptedAgent
from workarena_pp.runs.acting import run_episode
from workarena_pp.runs.events import Recording
from workarena_pp.runs.harm import HarmWatch
from workarena_pp.runs.teaching import Teacher
from workarena_pp.traces.format import AgentSettings, EpisodeKey, RunSettings


def timed(owner, name, seconds):
    method = getattr(owner, name)

    def call(*arguments):
        started = time.thread_time()
        try:
            return method(*arguments)
        finally:
            seconds[name] += time.thread_time() - started

    return mock.patch.object(owner, name, call)


def play(key, interface, name, make_agent):
    settings = RunSettings(agent=AgentSettings(name=name), interface=interface, screenshots=False)
    recording = Recording(key, settings)
    played = recording.end(run_episode(key, settings, make_agent, recording.add))
    assert played.result.status == "success"
    return [step.action for step in played.trace.steps]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--interface", default="tools")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("tasks", nargs="*", default=["L3-onboard", "L3-desk-4", "L3-desk-8"])
    options = parser.parse_args()
    for task in options.tasks:
        seconds, steps = Counter(), 0
        for seed in range(options.seeds):
            key = EpisodeKey(f"workarena_pp.{task}", seed)
            actions = play(key, options.interface, "oracle", lambda env, _: OracleAgent(env, 0))
            with timed(Teacher, "label", seconds), timed(HarmWatch, "after_step", seconds):
                started = time.perf_counter()
                steps += len(play(key, options.interface, "noop", lambda *_, a=actions: ScriptedAgent(a)))
                seconds["all, by the clock"] += time.perf_counter() - started
        print(task, ", ".join(f"{name} {1000 * each / steps:.2f} ms" for name, each in seconds.items()))


if __name__ == "__main__":
    main()
