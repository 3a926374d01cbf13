"""How much `import workarena_pp`, with every task registered, adds to importing BrowserGym."""

import statistics
import subprocess
import sys

from episodes import describe_machine

RUNS = 11
PROGRAM = """
import time, browsergym.core
started = time.perf_counter()
import workarena_pp
print(time.perf_counter() - started)
"""


def main() -> None:
    print(describe_machine(), flush=True)
    seconds = [float(subprocess.check_output([sys.executable, "-c", PROGRAM])) for _ in range(RUNS)]
    print(
        f"import workarena_pp adds {statistics.median(seconds):.3f} s (median of {RUNS}; target: under 0.3)"
    )


if __name__ == "__main__":
    main()
