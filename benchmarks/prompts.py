"""At how many of the oracle's L3 steps a prompt lacks what the reply rests on, so that an export leaves it out."""

import argparse
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

import workarena_pp
from workarena_pp.agents.sizes import BYTES_PER_TOKEN
from workarena_pp.export.examples import LeftOut
from workarena_pp.export.kinds import steps
from workarena_pp.export.writing import prompter
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings


def one_task_of_each_family() -> list[str]:
    """The middle L3 task of each core and office family, and the easiest desk shift."""
    families = defaultdict(list)
    for suite in ("core", "office"):
        for task in workarena_pp.list_tasks(level=3, suite=suite):
            families[task.family].append(task.id)
    return [*(ids[len(ids) // 2] for ids in families.values()), "L3-desk-1"]


def measure(run: Run, observation: str, verbose: bool) -> None:
    settings = AgentSettings(name="oracle", observation=observation)
    reasons, sizes = defaultdict(Counter), []
    for result in run.stream():
        assert result.status == "success", result.key
        trace = run.trace(result)
        for step, each in zip(trace.steps, steps(prompter(run, result, trace, settings)), strict=True):
            why = str(each) if isinstance(each, LeftOut) else None
            reasons[result.suite][why] += 1
            if not why:
                sizes.append(sum(len((message["content"] or "").encode()) for message in each.prompt))
            elif verbose:
                print(f"{result.key.name}: {why}: {each.value!r}. {step.thought} {step.action}")
    tokens = [round(size / BYTES_PER_TOKEN) for size in (median(sizes), max(sizes))]
    print(f"{observation}: a median of {tokens[0]:,} tokens, and at most {tokens[1]:,}")
    overall = sum(reasons.values(), Counter())
    for suite, counts in [*reasons.items(), ("all", overall)]:
        lost = counts.total() - counts[None]
        print(f"  {suite}: {lost} of {counts.total():,} steps left out ({lost / counts.total():.1%})")
    for why, count in overall.most_common():
        if why:
            print(f"    {count}: {why}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("runs/prompts"), help="the run, which is resumed")
    parser.add_argument("--seeds", default="0")
    parser.add_argument("--skin", default="default")
    parser.add_argument("--verbose", action="store_true", help="name each step that is left out")
    options = parser.parse_args()
    tasks = [word for task in one_task_of_each_family() for word in ("--task", task)]
    where = ["--seeds", options.seeds, "--skin", options.skin, "--no-screenshots", "--out", options.out]
    command = [sys.executable, "-m", "workarena_pp", "run", "--agent", "oracle", *tasks, *where]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    for observation in ("compact", "axtree"):
        measure(Run(options.out), observation, options.verbose)


if __name__ == "__main__":
    main()
