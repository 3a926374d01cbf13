"""A restore's CPU time against a reset's, side by side, at steps spread over the oracle's episodes."""

import argparse
import json
import statistics
import time
from collections import Counter
from typing import Any

import gymnasium as gym
from episodes import describe_machine
from usage import cpu_seconds

from workarena_pp.oracle import Oracle

TASKS = ("L2-offboard", "L3-onboard", "L3-add-lead-from-mail")


def make(task: str, interface: str) -> Any:
    return gym.make(f"workarena_pp.{task}", interface=interface, screenshot=False)


def snapshots_of(task: str, interface: str) -> list[dict[str, Any]]:
    with make(task, interface) as env:
        obs, _ = env.reset(seed=0)
        oracle, snapshots, over = Oracle(env), [], False
        while not over:
            snapshots.append(env.unwrapped.snapshot())
            obs, _, over, _, _ = env.step(oracle.act(obs))
    return snapshots


def measure(interface: str, per_task: int) -> None:
    clock = cpu_seconds if interface == "browser" else time.process_time
    seconds, counts, sizes = Counter(), Counter(), []
    for task in TASKS:
        snapshots = snapshots_of(task, interface)
        sizes += [len(json.dumps(snapshot)) for snapshot in snapshots]
        with make(task, interface) as kept:
            kept.reset(seed=0)
            for place in range(per_task):
                half = "first half" if place < per_task / 2 else "second half"
                snapshot = snapshots[(2 * place + 1) * len(snapshots) // (2 * per_task)]
                starts = [("reset", {"seed": 0}), ("restore", {"options": {"snapshot": snapshot}})]
                for start, arguments in starts if place % 2 else reversed(starts):
                    with make(task, interface) as new:
                        for where, env in (("same", kept), ("new", new)):
                            started = clock()
                            env.reset(**arguments)
                            taken = clock() - started
                            seconds.update({(where, start, "all"): taken, (where, start, half): taken})
                counts.update(["all", half])
    print(
        f"{interface}: median {statistics.median(sizes):.0f} bytes and largest {max(sizes)}, of {len(sizes)}"
    )
    for where in ("same", "new"):
        for part, count in counts.items():
            reset, restore = (1000 * seconds[where, start, part] / count for start in ("reset", "restore"))
            times = f"reset {reset:6.1f} ms, restore {restore:6.1f} ms"
            print(f"  {where:4} environment, {part:11}: {times}, {restore / reset:.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--snapshots", type=int, default=8, help="to restore for each task")
    per_task = parser.parse_args().snapshots
    measure("tools", 10 * per_task)  # Each takes milliseconds, so one collection of garbage would show.
    print(describe_machine())
    measure("browser", per_task)


if __name__ == "__main__":
    main()
