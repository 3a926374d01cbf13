"""Time and peak memory (Linux only) of `report` and `export` on large runs, cloned from a few real episodes."""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from usage import cpu_seconds

import workarena_pp
from workarena_pp.traces.folder import MANIFEST, RESULTS, Run

SAMPLE_TASKS = ("L1-sort-user-list", "L2-onboard", "L3-onboard")
# A child's ru_maxrss starts at its parent's, so the child reads its own peak.
MEASURED = """
import atexit, sys
from workarena_pp.cli import main
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], file=sys.stderr))
main()
"""


def measure(label: str, *words: object) -> None:
    started, cpu = time.monotonic(), cpu_seconds()
    done = subprocess.run([sys.executable, "-c", MEASURED, *map(str, words)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    wall, megabytes = time.monotonic() - started, int(done.stderr.split()[-1]) * 1024 / 1e6
    print(f"{label}: {cpu_seconds() - cpu:.1f} s of CPU, {wall:.1f} s in all, {megabytes:.0f} MB", flush=True)


def clone(sample: Run, path: Path, episodes: int, every_task: bool) -> Path:
    """Writes a run of copies. With `every_task` they take the names of all tasks in turn, and a third fail."""
    originals = {result.level: result for result in sample.results()}
    real = {result.task for result in originals.values()}
    tasks = [task for task in workarena_pp.list_tasks() if every_task or task.id in real]
    copies = []
    for at, task in zip(range(episodes), itertools.cycle(tasks)):
        status = "failure" if every_task and at % 3 == 0 else "success"
        names = {"task": task.id, "seed": at // len(tasks), "skill": task.skill, "family": task.family}
        copies.append(
            originals[task.level].model_copy(update={**names, "suite": task.suite, "status": status})
        )
    path.mkdir()
    manifest = sample.manifest.model_copy(update={"episodes": [each.key for each in copies]})
    (path / MANIFEST).write_text(manifest.model_dump_json())
    (path / RESULTS).write_text("".join(each.model_dump_json() + "\n" for each in copies))
    run = Run(path)
    for each in copies:
        run.trace_file(each).parent.mkdir(parents=True)
        run.trace_file(each).symlink_to(sample.trace_file(originals[each.level]).resolve())
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sample", type=Path, help="an oracle run with all three levels; recorded if not given"
    )
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if arguments.sample is None:
            tasks = [word for task in SAMPLE_TASKS for word in ("--task", task)]
            measure(
                "record", "run", "--agent", "oracle", *tasks, "--no-screenshots", "--out", scratch / "sample"
            )
        sample = Run(arguments.sample or scratch / "sample")

        large = clone(sample, scratch / "large", 10_000, every_task=True)
        files = [
            word
            for kind in ("html", "markdown", "csv", "episodes-csv")
            for word in (f"--{kind}", scratch / kind)
        ]
        measure("report, 10,000 episodes", "report", large)
        measure("report --json", "report", large, "--json")
        measure("report with all four files", "report", large, *files)
        measure(
            "report --against --oracle, 3 × 10,000", "report", large, "--against", large, "--oracle", large
        )

        for episodes in (100, 1000):
            folder, out = (
                clone(sample, scratch / str(episodes), episodes, every_task=False),
                scratch / f"{episodes}.jsonl",
            )
            measure(f"export, {episodes:,} episodes", "export", folder, "--format", "trl", "--out", out)
            with out.open("rb") as rows:
                print(f"  {sum(1 for _ in rows):,} rows, {out.stat().st_size / 1e6:.0f} MB on disk")


if __name__ == "__main__":
    main()
