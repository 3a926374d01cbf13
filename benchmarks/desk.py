"""The desk generator: how varied its runbooks are, what a shift costs to build, and how grading grows with a queue."""

import argparse
import time
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import count
from statistics import mean

from workarena_pp.episodes.episode import Episode
from workarena_pp.steps.step import perform
from workarena_pp.suites.desk import DESK
from workarena_pp.suites.registry import build_instance, find_task
from workarena_pp.tasks.desk.dial import DIAL
from workarena_pp.tasks.desk.handling import procedure_for
from workarena_pp.tasks.desk.shift import ShiftGenerator
from workarena_pp.tasks.desk.themes import THEMES
from workarena_pp.tasks.runbooks.parts.acting import New
from workarena_pp.tasks.runbooks.parts.combining import Let


def variety(draws: int) -> None:
    """Counts the shapes of `draws` tickets, taken from real shifts of each difficulty in turn."""
    shapes, tally, needs = set(), Counter(), defaultdict(list)
    for turn in count():
        seed, step = divmod(turn, len(DIAL))
        shift = build_instance(f"L3-desk-{step + 1}", seed).shift
        needs[step + 1].append(shift.need)
        for work in (work for job in shift.jobs for work in job.right):
            runbook = procedure_for(work).runbook
            parts = [part for action in runbook.actions for part in action.walk()]
            shapes.add(runbook.shape)
            tally["draws"] += 1
            tally["tables"] += len(work.reader.written_tables - {"desk_ticket"}) > 1
            tally["earlier"] += any(isinstance(part, Let | New) for part in parts)
        if tally["draws"] >= draws:
            break
    print(f"{len(shapes)} shapes in {tally['draws']} tickets")
    print(f"{tally['tables'] / tally['draws']:.0%} write to two or more tables besides the ticket's")
    print(
        f"{tally['earlier'] / tally['draws']:.0%} have a step that uses what an earlier one found or created"
    )
    for difficulty, calls in needs.items():
        print(
            f"difficulty {difficulty}: {mean(calls):.0f} calls, {mean(calls) / mean(needs[1]):.1f} times the first's"
        )


def _build_ms(task: str, seeds: range) -> tuple[float, float]:
    """The mean CPU time for an instance, and for one with its articles written out."""
    bare = whole = 0.0
    for seed in seeds:
        started = time.process_time()
        instance = build_instance(task, seed)
        bare += time.process_time() - started
        assert instance.start.library.articles
        whole += time.process_time() - started
    return 1000 * bare / len(seeds), 1000 * whole / len(seeds)


def building(seeds: int) -> None:
    """Times two tasks in turns of ten seeds, leaving out the first turn, which builds the companies."""
    tasks = ("L3-onboard", "L3-desk-8")
    turns = [
        [_build_ms(task, range(first, first + 10)) for task in tasks] for first in range(0, seeds + 10, 10)
    ]
    for at, label in enumerate(("An instance", "With its articles written out")):
        small, large = (mean(turn[task][at] for turn in turns[1:]) for task in range(len(tasks)))
        print(f"{label}: {tasks[0]} {small:.1f} ms, {tasks[1]} {large:.0f} ms, {large / small:.0f} times")


def grading(seeds: int) -> None:
    """Times a verdict on a finished shift, at difficulty 8 and with ten times as many tickets."""
    long = replace(DIAL[8], tickets=(140, 280), calls=(2000, 9000), actions=10**6, procedures=33)
    per_ticket = []
    for setting in (DIAL[8], long):
        seconds = tickets = 0
        for seed in range(seeds):
            instance = DESK.draw(find_task("L3-desk-8"), ShiftGenerator("long", setting, THEMES), seed)
            episode = Episode(instance)
            portal, grader = episode.portal, episode.grader
            reply, started = perform(instance.steps, portal), time.process_time()
            verdicts = [grader.grade(reply) for _ in range(10)]
            seconds += (time.process_time() - started) / len(verdicts)
            tickets += len(verdicts[0].tickets)
            assert verdicts[0].success
        per_ticket.append(seconds / tickets)
        print(f"{tickets / seeds:.0f} tickets: {seconds / seeds * 1000:.1f} ms a verdict")
    print(f"{per_ticket[1] / per_ticket[0]:.2f} times the cost for each ticket")


def main() -> None:
    measures = {"variety": (variety, 10_000), "building": (building, 40), "grading": (grading, 3)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=measures)
    parser.add_argument("--size", type=int, help="the number of draws or seeds")
    options = parser.parse_args()
    for name, (measure, size) in measures.items():
        if options.only in (None, name):
            measure(options.size or size)


if __name__ == "__main__":
    main()
