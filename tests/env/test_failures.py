import asyncio
import contextlib
import subprocess
import sys

import gymnasium as gym
import psutil
import pytest

from workarena_pp import InfrastructureError
from workarena_pp.env import contexts
from workarena_pp.env.browsers import warm_browser
from workarena_pp.env.driver import driver

WORKER = """
import sys, gymnasium as gym
env = gym.make("workarena_pp:workarena_pp.L1-open-module", screenshot=False)
env.reset(seed=0)
print("ready", flush=True)
sys.stdin.read()
"""


def processes_of(session, kind):
    """The processes of this kind that the session's browser reports as its own, or the driver above them."""
    devtools = session.env.unwrapped.browser.new_browser_cdp_session()
    known = devtools.send("SystemInfo.getProcessInfo")["processInfo"]
    if kind == "driver":
        ancestors = processes_of(session, "browser")[0].parents()
        return [next(process for process in ancestors if "run-driver" in process.cmdline())]
    return [psutil.Process(process["id"]) for process in known if process["type"] == kind]


def is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("kind", ["renderer", "browser", "driver"])
def test_a_crash_is_an_infrastructure_error_and_reset_recovers(start, kind):
    session = start()
    for process in processes_of(session, kind):
        process.kill()
    with pytest.raises(InfrastructureError):
        session.do("click", "link", "Incidents")
    with pytest.raises(gym.error.ResetNeeded):
        session.step("noop(0)")
    session.reset()
    assert session.do("click", "link", "Incidents") == ""


def test_a_spare_context_that_never_opens_is_replaced(monkeypatch):
    warm = warm_browser()
    pool, hangs = contexts.Contexts(warm.browser, warm.router), [True]

    async def hang_once(options, really_open=pool._open):
        if hangs and hangs.pop():
            await asyncio.Future()
        return await really_open(options)

    monkeypatch.setattr(pool, "_open", hang_once)
    monkeypatch.setattr(contexts, "SPARE_SECONDS", 0.1)
    driver().run(pool.prepare_spare({}))
    fresh = driver().run(pool.open({}))
    assert (hangs, driver().run(fresh.page.evaluate("1 + 1"))) == ([], 2)
    driver().run(fresh.context.close())


def test_a_failed_reset_leaves_no_context_behind(start):
    browser = start().env.unwrapped.browser
    with gym.make("workarena_pp.L1-open-module", timezone_id="Mars/Base") as env:
        counts = []
        for _ in range(3):
            with pytest.raises(InfrastructureError, match="Mars/Base"):
                env.reset(seed=0)
            counts.append(len(browser.contexts))
    assert counts == [1, 1, 1]


@pytest.mark.parametrize("ending", ["exit", "kill"])
def test_a_worker_opens_no_debugging_port_and_leaves_no_browser_behind(ending):
    with subprocess.Popen(
        [sys.executable, "-c", WORKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as worker:
        assert worker.stdout.readline().strip() == b"ready"
        helpers = psutil.Process(worker.pid).children(recursive=True)
        assert len(helpers) > 2
        for helper in helpers:
            with contextlib.suppress(psutil.NoSuchProcess):
                assert psutil.CONN_LISTEN not in [socket.status for socket in helper.net_connections()]
        if ending == "kill":
            worker.kill()
    assert worker.returncode == (0 if ending == "exit" else -9)
    for _ in range(600):
        if not (helpers := list(filter(is_running, helpers))):
            break
        psutil.wait_procs(helpers, timeout=0.1)
    assert helpers == []
