"""CPU time, which other jobs on the machine disturb less than they do the clock."""

import contextlib
import time

import psutil


def cpu_seconds() -> float:
    """Of this process with its driver and browser, including the renderers that have ended."""
    seconds = time.process_time()
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:4])
    return seconds
