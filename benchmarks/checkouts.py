"""The browser's CPU time in several checkouts of this project, which play the same pinned episodes in turn."""

import argparse
import json
import multiprocessing
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import gymnasium as gym
from usage import cpu_seconds

PINNED = json.loads((Path(__file__).parents[1] / "tests/pins/oracle_actions.json").read_text())


def use(checkout: Path) -> None:
    sys.path.insert(0, str(checkout))
    import workarena_pp

    assert Path(workarena_pp.__file__).is_relative_to(checkout), f"{checkout} is not a checkout."


def play(name: str) -> dict[str, float]:
    task, skin = name.split()
    started = cpu_seconds()
    with gym.make(task, skin=skin) as env:
        env.reset(seed=3)
        ready = cpu_seconds()
        rewards = [env.step(action)[1] for action in PINNED[name]]
        steps = cpu_seconds() - ready
    return {"reset": ready - started, "step": steps, "won": rewards[-1]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=lambda text: Path(text).resolve())
    parser.add_argument("--every", type=int, default=7, help="play one pinned episode in so many")
    arguments = parser.parse_args()
    names, spawn = list(PINNED)[:: arguments.every], multiprocessing.get_context("spawn")
    workers = [(each, ProcessPoolExecutor(1, spawn, use, (each,)), Counter()) for each in arguments.checkouts]
    for _, worker, _ in workers:
        worker.submit(play, names[0]).result()  # Starts the browser.
    for turn, name in enumerate(names):
        for place in range(len(workers)):
            _, worker, totals = workers[(turn + place) % len(workers)]
            totals.update(worker.submit(play, name).result())
    steps = sum(len(PINNED[name]) for name in names)
    print(f"{len(names)} episodes, {steps} steps")
    for checkout, worker, totals in workers:
        reset, step = 1000 * totals["reset"] / len(names), 1000 * totals["step"] / steps
        print(f"reset {reset:5.0f} ms, step {step:5.1f} ms, {totals['won']:.0f} won: {checkout}")
        worker.shutdown()


if __name__ == "__main__":
    main()
