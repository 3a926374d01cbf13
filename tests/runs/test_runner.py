import json
import resource
import signal
from concurrent.futures import Future
from dataclasses import replace

import psutil
import pytest

from workarena_pp import InfrastructureError
from workarena_pp.runs.planning import plan
from workarena_pp.runs.runner import MAX_ERRORS_IN_A_ROW, run
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, RunSettings

DIE_MID_LINE = """
import os, signal
from workarena_pp.traces import folder

def write(file, data, append=False, whole=folder._write):
    fatal = append and b'"seed":3' in data
    whole(file, data[:100] if fatal else data, append)
    if fatal:
        os.kill(os.getpid(), signal.SIGKILL)

folder._write = write
"""


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_run_resumed_after_every_kind_of_death_equals_an_undisturbed_one(
    backend, cli, teach_parrot, contents, eventually, tmp_path
):
    calm, rough = tmp_path / "calm", tmp_path / "rough"
    settings = RunSettings(agent=AgentSettings(name="oracle"), screenshots=False)
    run(calm, plan(["L1-open-module"], seeds="0-3"), settings, backend)
    teach_parrot(calm)
    command = ["run", "--agent", "trial_agents:Parrot", "--task", "L1-open-module", "--seeds", "0-3"]
    command += ["--no-screenshots", "--out", rough]

    (tmp_path / "mishap-1").write_text("kill_worker")
    (tmp_path / "mishap-2").write_text("kill_browser")
    killed = cli(*command, before=DIE_MID_LINE)
    output = killed.communicate()[0]
    assert killed.returncode == -signal.SIGKILL, output
    assert not (rough / "results.jsonl").read_bytes().endswith(b"\n")
    assert [each.status for each in Run(rough).results()] == ["success", "error", "error"]

    (tmp_path / "mishap-2").write_text("hang")
    interrupted = cli(*command)
    eventually(lambda: (tmp_path / "hanging").exists() and Run(rough).results()[1].status == "success")
    descendants = psutil.Process(interrupted.pid).children(recursive=True)
    interrupted.send_signal(signal.SIGINT)
    output = interrupted.communicate()[0]
    assert interrupted.returncode == 130
    assert "the same command resumes" in output
    assert "Traceback" not in output
    eventually(lambda: all(map(has_ended, descendants)))

    resumed = cli(*command)
    output = resumed.communicate()[0]
    assert resumed.returncode == 0, output
    assert contents(rough) == contents(calm)
    lines = map(json.loads, (rough / "results.jsonl").read_text().splitlines())
    assert [line["seed"] for line in lines if line["status"] != "error"] == [0, 1, 2, 3]


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL, None], ids=["Ctrl-C", "kill", "deadline"])
def test_what_an_agent_started_ends_with_it(cli, eventually, tmp_path, stop):
    episode = "--interface", "tools", "--task", "L2-compose-mail", "--deadline", 600 if stop else 8
    runner = cli("run", "--agent", "trial_agents:Spawns", *episode)
    eventually((tmp_path / "spawned").exists)
    spawned = [psutil.Process(pid) for pid in json.loads((tmp_path / "spawned").read_text())]
    try:
        if stop:
            runner.send_signal(stop)
        # Its output ends only when every process that shares it has.
        assert "Traceback" not in runner.communicate(timeout=120)[0]
        eventually(lambda: all(map(has_ended, spawned)))
    finally:
        for each in spawned:
            if not has_ended(each):
                each.kill()


class Canned:
    """A backend whose outcomes are given."""

    jobs = 1

    def __init__(self, manifest, outcome_of):
        self.probe, self.outcome_of = lambda settings: manifest, outcome_of

    def submit(self, job, meter):
        future = Future()
        future.set_result(self.outcome_of(job.key))
        return future


def test_a_write_that_fails_is_an_error_and_is_retried(tmp_path, manifest, outcome):
    backend = Canned(
        manifest, lambda key: replace(outcome(key), screenshots={"000.png": bytes(key.seed * 20_000_000)})
    )
    episodes = plan(["L1-open-module"], seeds="0-1")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000_000, limits[1]))
    try:
        with pytest.raises(InfrastructureError, match="Cannot write"):
            run(tmp_path, episodes, manifest.settings, backend)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [each.status for each in Run(tmp_path).results()] == ["failure", "error"]
    assert len(list((tmp_path / "traces").iterdir())) == 1
    run(tmp_path, episodes, manifest.settings, Canned(manifest, outcome))
    assert [each.status for each in Run(tmp_path).results()] == ["failure", "failure"]


def test_a_lasting_outage_stops_the_run(tmp_path, manifest, outcome):
    backend = Canned(manifest, lambda key: outcome(key, "error"))
    with pytest.raises(InfrastructureError, match=r"errors in a row.*It broke"):
        run(tmp_path, plan(["L1-open-module"], seeds="0-99"), manifest.settings, backend)
    assert len(Run(tmp_path).results()) == MAX_ERRORS_IN_A_ROW + 1
