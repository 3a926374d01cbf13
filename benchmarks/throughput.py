"""The runner's speed with one job and with two, the cores that each keeps busy, and a text trace's size."""

import argparse
import contextlib
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
from episodes import describe_machine
from usage import cpu_seconds

from workarena_pp.runs.local import LocalBackend
from workarena_pp.runs.planning import plan
from workarena_pp.runs.runner import run
from workarena_pp.traces.format import AgentSettings, EpisodeKey, RunSettings

SETTINGS = RunSettings(agent=AgentSettings(name="oracle"), screenshots=False)
TASKS = ("L1-open-module", "L1-impersonate", "L1-create-incident", "L1-filter-user-list", "L1-report-value")


@dataclass
class Totals:
    steps: int = 0
    seconds: float = 0
    own_cpu: float = 0
    all_cpu: float = 0
    bytes_on_disk: int = 0


def machine_cpu_seconds() -> float:
    machine = psutil.cpu_times()
    return sum(machine) - machine.idle - getattr(machine, "iowait", 0)


def measure(jobs: int, episodes: list[EpisodeKey], totals: Totals) -> None:
    with tempfile.TemporaryDirectory() as scratch, contextlib.closing(LocalBackend(jobs)) as backend:
        run(Path(scratch, "warm-up"), plan(TASKS[:1], repeats=jobs), SETTINGS, backend)
        own, machine, start = cpu_seconds(), machine_cpu_seconds(), time.perf_counter()
        results = run(Path(scratch, "run"), episodes, SETTINGS, backend)
        totals.seconds += time.perf_counter() - start
        own_after, machine_after = cpu_seconds(), machine_cpu_seconds()
        if unsolved := [each.key.name for each in results if each.status != "success"]:
            raise SystemExit(f"The oracle did not solve {', '.join(unsolved)}.")
        totals.own_cpu += own_after - own
        totals.all_cpu += machine_after - machine
        totals.steps += sum(each.steps for each in results)
        totals.bytes_on_disk += sum(512 * path.stat().st_blocks for path in Path(scratch, "run").rglob("*"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", action="append", help="repeatable")
    parser.add_argument("--seeds", default="0-3")
    arguments = parser.parse_args()
    episodes = plan(arguments.task or TASKS, seeds=arguments.seeds)
    totals = {1: Totals(), 2: Totals()}
    for jobs in (1, 2, 2, 1):  # In this order a drift in the machine's load falls on both alike.
        measure(jobs, episodes, totals[jobs])

    print(f"{len(episodes)} oracle episodes without screenshots, twice. {describe_machine()}\n")
    print("| Jobs | Steps a second | Cores used by the run | Cores used by others | kB a step on disk |")
    print("|---|---|---|---|---|")
    for jobs, each in totals.items():
        print(
            f"| {jobs} | {each.steps / each.seconds:.1f} | {each.own_cpu / each.seconds:.2f} "
            f"| {max(0, each.all_cpu - each.own_cpu) / each.seconds:.2f} "
            f"| {each.bytes_on_disk / each.steps / 1000:.1f} |"
        )
    print(f"\nTwo jobs give {totals[1].seconds / totals[2].seconds:.2f}× the throughput of one.")


if __name__ == "__main__":
    main()
