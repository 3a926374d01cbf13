"""Prints docs/by-heart.csv: how often each core L3 task is won by a policy known by heart."""

from collections import defaultdict
from statistics import fmean

from workarena_pp import list_tasks
from workarena_pp.audit.by_heart import play_by_heart
from workarena_pp.suites.suite import PREFIX

CLOSER_LOOK_FROM, MORE_SEEDS = 0.05, 200
"""A family that is won this often is played again on more seeds."""

if __name__ == "__main__":
    families = defaultdict(list)
    for task in list_tasks(3, suite="core"):
        families[task.family].append(task)
    print("task,seeds,wins")
    for tasks in families.values():
        results = [play_by_heart(task) for task in tasks]
        if fmean(each.wins / each.seeds for each in results) >= CLOSER_LOOK_FROM:
            results = [play_by_heart(task, MORE_SEEDS) for task in tasks]
        for each in results:
            print(f"{each.task.removeprefix(PREFIX)},{each.seeds},{each.wins}", flush=True)
