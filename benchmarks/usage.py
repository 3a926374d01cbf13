"""The CPU time and memory of a process with its descendants, such as a driver and a browser."""

import contextlib
import os
import time
from collections import Counter

import psutil


def cpu_seconds() -> float:
    """The CPU time of this process and its descendants, including those that have ended."""
    seconds = time.process_time() + sum(os.times()[2:4])
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:4])
    return seconds


def megabytes(process: psutil.Process) -> Counter[str]:
    """The PSS (so Linux only) of a process and its descendants, by the name of their program."""
    sizes: Counter[str] = Counter()
    for each in [process, *process.children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            sizes[each.name()] += each.memory_full_info().pss / 10**6
    return sizes
