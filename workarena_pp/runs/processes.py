"""Ends the processes that a worker started: its browser, and whatever its agent ran."""

import contextlib
import os
import time

import psutil

GRACE_SECONDS = 3


def started_by(worker: int) -> set[psutil.Process]:
    """Its descendants, and the orphans left in its session. Ask before the worker is killed."""
    found: set[psutil.Process] = set()
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error, OSError):
            if pid == worker or (os.name == "posix" and os.getsid(pid) == worker):
                process = psutil.Process(pid)
                found |= {process, *process.children(recursive=True)}
    return {each for each in found if each.pid != worker}


def end(processes: set[psutil.Process]) -> None:
    """Each is asked first, so that Playwright can remove its files."""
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
    """`psutil.wait_procs` would also wait for zombies, which in a container nothing may ever reap."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
