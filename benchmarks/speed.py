"""Times the same resets and recorded actions through our environment and an unmodified BrowserEnv, interleaved."""

import argparse
import contextlib
import itertools
import time
from collections import defaultdict
from collections.abc import Callable
from statistics import mean

from browsergym.core.env import BrowserEnv
from episodes import Recording, describe_machine, one_task_of_each_kind, record
from tabulate import tabulate

from workarena_pp.env.environment import PortalEnv
from workarena_pp.env.stock import stock_browsergym, stock_env
from workarena_pp.suites.registry import find_task

STOCK, FULL, NO_SCREENSHOT, TREE_ONLY = "stock", "full", "screenshot=False", "screenshot=False, dom=False"
VARIANTS: dict[str, Callable[[str], BrowserEnv]] = {
    STOCK: stock_env,
    FULL: PortalEnv,
    NO_SCREENSHOT: lambda task_id: PortalEnv(task_id, screenshot=False),
    TREE_ONLY: lambda task_id: PortalEnv(task_id, screenshot=False, dom=False),
}
TARGETS = {("step", FULL): "8×", ("step", TREE_ONLY): "16×", ("reset", FULL): "6×"}
STOCK_SLEEP_SECONDS = 0.5
DESK_TASKS = ["L3-desk-1", "L2-desk-1"]
TIMED_RESETS = {"core": 2, "desk": 5}
Timings = dict[tuple[str, str], list[float]]
"""Seconds, by "step" or "reset" and variant."""


def replay(variant: str, recording: Recording, resets: int, timings: Timings) -> None:
    """Resets follow one another at once, each to a new seed, so each inherits the background work of the last."""
    with contextlib.closing(VARIANTS[variant](recording.task_id)) as env:
        env.reset(seed=recording.seed + resets + 1)
        for seed in reversed(range(recording.seed, recording.seed + resets)):
            started = time.perf_counter()
            env.reset(seed=seed)
            timings["reset", variant].append(time.perf_counter() - started)
        for action in recording.actions:
            started = time.perf_counter()
            observation, reward, *_ = env.step(action)
            timings["step", variant].append(time.perf_counter() - started)
            if error := observation["last_action_error"]:
                print(f"    {variant}: {action} failed: {error.splitlines()[0]}")
    if reward != 1:
        print(f"    {variant}: the episode was lost, so its steps are not comparable.")


def measure(recordings: list[Recording], resets: int) -> Timings:
    timings: Timings = defaultdict(list)
    for turn, recording in enumerate(recordings):
        print(f"  {recording.task_id}, seed {recording.seed}: {len(recording.actions)} steps", flush=True)
        for variant in itertools.islice(itertools.cycle(VARIANTS), turn, turn + len(VARIANTS)):
            replay(variant, recording, resets, timings)
    return timings


def table(timings: Timings) -> str:
    rows = []
    for call, variant in itertools.product(("step", "reset"), VARIANTS):
        ours, stock = mean(timings[call, variant]), mean(timings[call, STOCK])
        awake = stock - STOCK_SLEEP_SECONDS * (call == "step")
        ratios = [f"{stock / ours:.1f}×", TARGETS.get((call, variant), ""), f"{awake / ours:.1f}×"]
        rows.append(
            [call, variant, len(timings[call, variant]), round(1000 * ours), *ratios * (variant != STOCK)]
        )
    return tabulate(rows, ["", "", "count", "mean, ms", "speed-up", "target", "less stock's sleep"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="episodes per task")
    parser.add_argument("--task", action="append", help="instead of one task of each kind, and two of desk")
    arguments = parser.parse_args()

    print(describe_machine(), flush=True)
    by_suite = defaultdict(list)
    for task in map(find_task, arguments.task or [*one_task_of_each_kind(), *DESK_TASKS]):
        by_suite[task.suite] += [record(task.id, seed) for seed in range(arguments.seeds)]
    with stock_browsergym():
        for suite, recordings in by_suite.items():
            print(f"\n{suite}")
            print(f"\n{table(measure(recordings, TIMED_RESETS.get(suite, 2)))}", flush=True)


if __name__ == "__main__":
    main()
