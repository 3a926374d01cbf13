"""Oracle episodes with twice as many workers as cores. A busy machine must not fail a single action."""

import argparse
import itertools
import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from episodes import describe_machine, measured_tasks, record


def failure(task_id: str, seed: int) -> str | None:
    try:
        recording = record(task_id, seed, screenshot=seed % 2 == 1)
    except Exception as error:
        return f"{task_id}, seed {seed}: {type(error).__name__}: {error}"
    if recording.reward != 1 or recording.errors:
        return f"{task_id}, seed {seed}: reward {recording.reward}, action errors {recording.errors}"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=200)
    parser.add_argument("--workers", type=int, default=2 * (os.cpu_count() or 1))
    arguments = parser.parse_args()

    print(describe_machine(), flush=True)
    task_ids = itertools.cycle(task.id for task in measured_tasks())
    started, failures = time.perf_counter(), 0
    with ProcessPoolExecutor(arguments.workers, multiprocessing.get_context("spawn")) as pool:
        for done, problem in enumerate(pool.map(failure, task_ids, range(arguments.episodes)), start=1):
            failures += problem is not None
            if problem or done % 20 == 0:
                print(problem or f"  {done} episodes", flush=True)
    print(
        f"{arguments.episodes} episodes with {arguments.workers} workers "
        f"in {time.perf_counter() - started:.0f} s: {failures} failed"
    )
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
