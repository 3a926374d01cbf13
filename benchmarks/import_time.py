"""How much `import workarena_pp`, with every task registered, adds to importing BrowserGym."""

import compileall
import statistics
import subprocess
import sys
from pathlib import Path

from episodes import describe_machine

RUNS = 11
PROGRAM = """
import time, browsergym.core
wall, cpu = time.perf_counter(), time.thread_time()
import workarena_pp
print(time.perf_counter() - wall, time.thread_time() - cpu)
"""


def main() -> None:
    print(describe_machine(), flush=True)
    # As pip does on installing; an editable checkout may never have been compiled.
    for folder in ("workarena_pp", "tasks", "oracle", "knowledge_base"):
        compileall.compile_dir(Path(__file__).parents[1] / folder, quiet=1)
    runs = [subprocess.check_output([sys.executable, "-c", PROGRAM]).split() for _ in range(RUNS)]
    wall, cpu = (statistics.median(map(float, column)) for column in zip(*runs, strict=True))
    print(f"import workarena_pp adds {wall:.3f} s, {cpu:.3f} s of CPU (median of {RUNS}; target: under 0.3)")


if __name__ == "__main__":
    main()
