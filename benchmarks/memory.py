"""The memory (PSS, so Linux only) of one worker with its driver and browser, over many episodes."""

import argparse
import itertools
from collections import Counter
from typing import Any

import gymnasium as gym
import psutil
from episodes import describe_machine, measured_tasks
from usage import megabytes

from workarena_pp.oracle import Oracle

WINDOW = len(measured_tasks())


def play(env: gym.Env[Any, Any], seed: int, steps: int) -> None:
    observation, _ = env.reset(seed=seed)
    oracle = Oracle(env)
    for _ in range(steps):
        observation, _, terminated, truncated, _ = env.step(oracle.act(observation))
        if terminated or truncated:
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=500)
    parser.add_argument("--steps", type=int, default=1000, help="at most this many per episode")
    arguments = parser.parse_args()

    print(describe_machine(), flush=True)
    task_ids = itertools.cycle(task.id for task in measured_tasks())
    samples, means = [], {}
    for episode in range(1, arguments.episodes + 1):
        with gym.make(next(task_ids)) as env:
            play(env, episode, arguments.steps)
            samples.append(megabytes(psutil.Process()))
        if episode % 50 == 0:
            # Pages differ in size, so the mean is over one whole round of the tasks.
            window = sum(samples[-WINDOW:], Counter())
            means[episode] = window.total() / WINDOW
            parts = ", ".join(f"{name} {size / WINDOW:.0f}" for name, size in window.items())
            print(
                f"episode {episode}: {means[episode]:.0f} MB ({parts}; mean of the last {WINDOW})", flush=True
            )
    print(f"Peak {max(map(Counter.total, samples)):.0f} MB (target: under 700)")
    if means:
        growth = means[max(means)] / means[50] - 1
        print(f"Growth from episode 50 to {max(means)}: {growth:+.1%} (target: under 10%)")


if __name__ == "__main__":
    main()
