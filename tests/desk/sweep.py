"""Compares the second interpreter with the steps on many shifts: `python -m tests.desk.sweep --draws 10000`."""

import argparse
import sys
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from itertools import count, cycle, islice

from workarena_pp.suites.registry import build_instance
from workarena_pp.tasks.desk.dial import DIAL, LONG_SHIFTS
from workarena_pp.tasks.desk.themes import THEMES

from .plain.shifts import Shift

MISTAKES = 0.25
"""The share of tickets that are got wrong on purpose, in a week or a month with an odd seed."""


def check(setting, seed):
    """The number of tickets in a shift, and its faults."""
    task = f"workarena_pp.L3-desk-{setting}"
    try:
        shift = Shift(build_instance(task, seed), THEMES, MISTAKES * (setting in LONG_SHIFTS and seed % 2))
        faults = [f"{task}, seed {seed}: {each}" for each in shift.faults()]
        return len(shift.lessons), faults
    except Exception as error:
        return 0, [f"{task}, seed {seed}: crashed: {error!r}"]


def results(settings, first_seed, jobs):
    """Each shift has a seed of its own, and the settings take turns."""
    shifts = zip(cycle(settings), count(first_seed))
    if jobs == 1:
        yield from (check(*each) for each in shifts)
    with ProcessPoolExecutor(jobs) as pool:
        waiting = deque(pool.submit(check, *each) for each in islice(shifts, 4 * jobs))
        for each in shifts:
            waiting.append(pool.submit(check, *each))
            yield waiting.popleft().result()


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=1000, help="How many tickets to compare, at least.")
    parser.add_argument(
        "--first-seed",
        type=int,
        default=0,
        help="Each shift takes the next seed. Only 1000000 to 1000999 can have the held-out themes.",
    )
    parser.add_argument("--jobs", type=int, default=1, help="How many processes to use.")
    parser.add_argument(
        "--difficulty",
        choices=[*map(str, DIAL), *LONG_SHIFTS],
        help="The default is each difficulty in turn, and then a week.",
    )
    options = parser.parse_args(arguments)
    if options.draws < 1 or options.jobs < 1 or options.first_seed < 0:
        parser.error("--draws and --jobs must be 1 or more, and --first-seed 0 or more.")
    shifts = tickets = disagreements = crashes = 0
    settings = [options.difficulty] if options.difficulty else [*DIAL, "week"]
    for size, faults in results(settings, options.first_seed, options.jobs):
        shifts, tickets, disagreements = shifts + 1, tickets + size, disagreements + len(faults)
        crashes += not size
        for fault in faults:
            print(fault, flush=True)
        if tickets + crashes >= options.draws:
            break
    print(f"{shifts} shifts, {tickets} tickets, {disagreements} disagreements")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
