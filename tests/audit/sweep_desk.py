"""Plays the desk tasks as the oracle, with the tickets in a random order, and as the careful searcher.

`python -m tests.audit.sweep_desk --seeds 0-199`
"""

import argparse
import sys
from functools import partial
from itertools import islice
from statistics import fmean

import gymnasium

from workarena_pp.audit.desk.searcher import watch_searcher
from workarena_pp.audit.honesty import open_env, watch_oracle
from workarena_pp.audit.sweep import in_processes
from workarena_pp.common.errors import InfrastructureError
from workarena_pp.common.seeds import parse_seeds
from workarena_pp.suites.selection import select_tasks
from workarena_pp.suites.suite import PREFIX


class Recording(gymnasium.Wrapper):
    """Keeps the actions of the present episode."""

    def reset(self, **arguments):
        self.actions = []
        return super().reset(**arguments)

    def step(self, action):
        self.actions.append(action)
        return super().step(action)


def events_of(episode):
    """Each activity entry that the episode has added, and its verdict, which has `asked` and `obeyed`."""
    store = episode.portal.store
    with episode.portal.lock:
        entries = store.as_writes(key for key in store.written_since(0) if key[0] == "activity")
    return {"entries": entries, **episode.verdict()}


def replay_faults(task, seed, interface, actions, events):
    with open_env(task, interface) as env:
        env.reset(seed=seed)
        for action in actions:
            if any(env.step(action)[2:4]):
                break
        replayed = events_of(env.unwrapped.episode)
    return [f"its replay differs in {name}" for name in events if replayed[name] != events[name]]


def play(interface, replays, pair):
    """The faults, each player's steps, and the counted need. An environment keeps its instance for a second reset."""
    task, seed = pair
    faults, steps, recordings = [], {}, {}
    try:
        with Recording(open_env(task, interface)) as env:
            players = {"oracle": watch_oracle(env, task, seed, interface, ticket_order=seed)}
            if interface == "tools":
                players["searcher"] = watch_searcher(env, task, seed)
            for name, watching in players.items():
                failed = [f"{each.probe}: {each.detail}" for each in watching if each.status == "failed"]
                episode = env.unwrapped.episode
                steps[name], events = episode.steps_taken, events_of(episode)
                if task.tickets and not failed and len(events["tickets"]) != task.tickets:
                    failed.append(f"{name}: {len(events['tickets'])} of {task.tickets} tickets arrived")
                faults, recordings[name] = faults + failed, (env.actions, events)
            need = episode.instance.shift.need
        for name, recording in recordings.items() if replays else ():
            faults += (f"{name}: {each}" for each in replay_faults(task, seed, interface, *recording))
    except InfrastructureError:
        raise
    except Exception as error:
        return [f"crashed: {error!r}"], {}, 0
    return faults, steps, need


def summary(task, interface, results):
    clean = [(steps, need) for faults, steps, need in results if not faults]
    parts = [
        f"{task.id.removeprefix(PREFIX)}: {len(clean)} of {len(results)} clean",
        f"budget {task.budget(interface)}",
    ]
    for name in clean[0][0] if clean else ():
        taken = [steps[name] for steps, _ in clean]
        parts.append(f"{name} mean {fmean(taken):.1f}, most {max(taken)}")
    if clean and interface == "tools" and task.level == 3:
        parts.append(
            f"at most {max(steps['searcher'] - need for steps, need in clean)} over the counted need"
        )
    return "; ".join(parts)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--task",
        action="append",
        default=[],
        help="A task id or glob. Default: all but the week and the month.",
    )
    parser.add_argument("--seeds", default="0-199", help='Such as "0-19".')
    parser.add_argument("--browser", action="store_true", help="Instead, the oracle alone in a browser.")
    parser.add_argument(
        "--replay", action="store_true", help="Also replay the actions and compare the events."
    )
    parser.add_argument("--jobs", type=int, default=1, help="How many processes to use.")
    options = parser.parse_args(arguments)
    try:
        tasks, seeds = select_tasks(options.task, suite="desk"), parse_seeds(options.seeds)
    except ValueError as error:
        parser.error(str(error))
    if others := [task.id for task in tasks if not task.difficulty]:
        parser.error(f"{others[0]} is no desk task.")
    if options.jobs < 1:
        parser.error("--jobs must be 1 or more.")
    tasks = [task for task in tasks if options.task or not task.tickets]
    tasks.sort(key=lambda task: (task.difficulty, task.tickets or 0, task.level))
    interface, failed = "browser" if options.browser else "tools", 0
    pairs = [(task, seed) for task in tasks for seed in seeds]
    played = in_processes(partial(play, interface, options.replay), pairs, options.jobs)
    for task in tasks:
        results = []
        for seed, result in zip(seeds, islice(played, len(seeds)), strict=True):
            results.append(result)
            failed += bool(result[0])
            for fault in result[0]:
                print(f"FAILED {task.id} seed {seed}, {fault}", flush=True)
        print(summary(task, interface, results), flush=True)
    print(f"{len(pairs)} shifts, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
