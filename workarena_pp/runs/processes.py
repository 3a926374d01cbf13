"""Ends the processes that a worker started: its browser, and whatever its agent ran."""

import contextlib
import os
import time

import psutil

GRACE_SECONDS = 3


def started_by(worker: int) -> set[psutil.Process]:
    """Finds a worker's descendants, and the orphans left in its session. Call it before the worker is killed."""
    found: set[psutil.Process] = set()
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error, OSError):
            if pid == worker or (os.name == "posix" and os.getsid(pid) == worker):
                process = psutil.Process(pid)
                found |= {process, *process.children(recursive=True)}
    return {each for each in found if each.pid != worker}


def end(processes: set[psutil.Process]) -> None:
    """Terminates the processes, and kills them only after a grace period in which Playwright can remove its files."""
    for each in processes:
        with contextlib.suppress(psutil.Error):
            each.terminate()
    give_up = time.monotonic() + GRACE_SECONDS
    while any(map(_is_running, processes)) and time.monotonic() < give_up:
        time.sleep(0.02)
    for each in processes:
        with contextlib.suppress(psutil.Error):
            each.kill()


def _is_running(process: psutil.Process) -> bool:
    """Takes a zombie for ended. `psutil.wait_procs` would wait for it, and in a container nothing may ever reap it."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
