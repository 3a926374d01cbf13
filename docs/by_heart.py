"""Prints docs/by-heart.csv: how often each core L3 task is won by a policy known by heart."""

from workarena_pp import list_tasks
from workarena_pp.audit.by_heart import play_by_heart
from workarena_pp.suites.suite import PREFIX

if __name__ == "__main__":
    print("task,seeds,wins")
    for result in map(play_by_heart, list_tasks(3, suite="core")):
        print(f"{result.task.removeprefix(PREFIX)},{result.seeds},{result.wins}", flush=True)
