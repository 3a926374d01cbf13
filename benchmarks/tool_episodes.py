"""Oracle episodes a second with the tools interface, in CPU time on one core.

Each episode is made, reset, solved, graded at every step and closed. A suite's first builds its rows and is left out.
"""

import argparse
import time
from collections import Counter

import gymnasium
from episodes import play_oracle

from workarena_pp import list_tasks
from workarena_pp.suites.registry import offers


def solve(task_id: str, seed: int) -> float:
    with gymnasium.make(task_id, interface="tools") as env:
        return play_oracle(env, task_id, seed).reward


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = range(parser.parse_args().seeds)
    seconds, episodes, wins = Counter(), Counter(), Counter()
    for suite in ("core", "office"):
        tasks = [task for task in list_tasks(suite=suite) if offers(task, "tools")]
        solve(tasks[-1].id, len(seeds))
        for seed in seeds:
            for task in tasks:
                group, started = f"{suite} L{task.level}", time.process_time()
                wins[group] += solve(task.id, seed)
                seconds[group] += time.process_time() - started
                episodes[group] += 1
    for group, count in episodes.items():
        print(f"{group}: {wins[group]:.0f} of {count} won, {count / seconds[group]:.0f} a second")
    raise SystemExit(wins != episodes)


if __name__ == "__main__":
    main()
