"""Oracle episodes a second with the tools interface, in CPU time on one core.

Each episode is made, reset, solved, graded at every step and closed. The first one builds the company and is left out.
"""

import argparse
import time
from collections import Counter

import gymnasium

from workarena_pp import list_tasks
from workarena_pp.oracle import Oracle
from workarena_pp.registry import offers


def solve(task_id: str, seed: int) -> float:
    with gymnasium.make(task_id, interface="tools") as env:
        obs, _ = env.reset(seed=seed)
        oracle, over = Oracle(env), False
        while not over:
            obs, reward, terminated, truncated, _ = env.step(oracle.act(obs))
            over = terminated or truncated
    return float(reward)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    tasks = [task for task in list_tasks(suite="office") if offers(task, "tools")]
    seeds = range(parser.parse_args().seeds)
    solve(tasks[-1].id, len(seeds))
    seconds, episodes, wins = Counter(), Counter(), Counter()
    for seed in seeds:
        for task in tasks:
            started = time.process_time()
            won = solve(task.id, seed)
            for group in (f"L{task.level}", "all"):
                seconds[group] += time.process_time() - started
                episodes[group] += 1
                wins[group] += won
    for group in sorted(episodes):
        print(
            f"{group}: {wins[group]:.0f} of {episodes[group]} won, {episodes[group] / seconds[group]:.0f} a second"
        )


if __name__ == "__main__":
    main()
