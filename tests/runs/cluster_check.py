"""Runs on Ray. `make test-ray` runs this file; its name keeps it out of the default tests."""

import contextlib
import json
import secrets
import tempfile
from pathlib import Path

import psutil
import pytest

from workarena_pp.env.discovery import SETTING, find_browser
from workarena_pp.runs.planning import plan
from workarena_pp.runs.runner import run
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, RunSettings

EPISODES = ["--task", "L1-open-module", "--seeds", "0-3", "--no-screenshots"]


@pytest.fixture
def calm(backend, tmp_path):
    settings = RunSettings(agent=AgentSettings(name="oracle"), screenshots=False)
    run(tmp_path / "calm", plan(["L1-open-module"], seeds="0-3"), settings, backend)
    return tmp_path / "calm"


@pytest.fixture
def quiet_ray(monkeypatch, tmp_path):
    """Keeps Ray on loopback. Without the bootstrap file it asks cloud metadata addresses where it is."""
    monkeypatch.setenv(SETTING, str(find_browser().path))
    # Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        monkeypatch.setenv("HOME", home)
        monkeypatch.setenv("RAY_TMPDIR", home)
        monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        monkeypatch.setenv("RAY_worker_niceness", "0")
        monkeypatch.setenv("PARROT_FOLDER", str(tmp_path))
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
        yield


@pytest.fixture
def cluster(quiet_ray, monkeypatch):
    """Two worker nodes, and a head that runs no episode."""
    from ray.cluster_utils import Cluster  # Ray reads its settings on import.

    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
    cluster = Cluster()
    try:
        for cpus in (0, 1, 1):
            cluster.add_node(num_cpus=cpus, node_ip_address="127.0.0.1", include_dashboard=False)
        yield cluster
    finally:
        cluster.shutdown()


def raylet(node):
    return psutil.Process(node.all_processes["raylet"][0].process.pid)


def test_a_node_is_lost_in_the_middle_of_an_episode(
    calm, cluster, cli, teach_parrot, contents, eventually, tmp_path
):
    teach_parrot(calm)
    (tmp_path / "mishap-1").write_text("hang")
    options = ["--backend", "ray", "--ray-address", cluster.address, "--jobs", "2", "--out", "rough"]
    process = cli("run", "--agent", "trial_agents:Parrot", *EPISODES, *options)
    eventually(lambda: (tmp_path / "hanging").exists() or process.poll() is not None)
    assert process.poll() is None, process.communicate()[0]
    ancestors = psutil.Process(int((tmp_path / "hanging").read_text())).parents()
    (busy,) = [each for each in map(raylet, cluster.worker_nodes) if each in ancestors]
    for each in (busy, *busy.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            each.kill()
    output = process.communicate()[0]
    assert process.returncode == 0, output
    assert contents(tmp_path / "rough") == contents(calm)
    lines = map(json.loads, (tmp_path / "rough" / "results.jsonl").read_text().splitlines())
    assert sorted(line["seed"] for line in lines) == list(range(4))


def test_a_cluster_of_its_own(calm, quiet_ray, cli, contents, tmp_path):
    process = cli("run", "--agent", "oracle", *EPISODES, "--backend", "ray", "--out", "own")
    output = process.communicate()[0]
    assert process.returncode == 0, output
    assert contents(tmp_path / "own") == contents(calm)
    assert Run(tmp_path / "own").manifest.browser


@pytest.mark.parametrize("interface", ["tools", "browser"])
def test_a_desk_shift_is_won_as_it_is_locally(interface, quiet_ray, cli, contents, tmp_path):
    shift = ["--task", "L3-desk-1", "--interface", interface, "--no-screenshots"]
    for backend in ("local", "ray"):
        process = cli("run", "--agent", "oracle", *shift, "--backend", backend, "--out", f"on-{backend}")
        output = process.communicate()[0]
        assert process.returncode == 0, output
    assert [each.status for each in Run(tmp_path / "on-ray").results()] == ["success"]
    assert contents(tmp_path / "on-ray") == contents(tmp_path / "on-local")


def test_a_wrong_agent_gets_one_line(quiet_ray, cli):
    process = cli("run", "--agent", "orcale", *EPISODES, "--backend", "ray")
    output = process.communicate()[0]
    assert process.returncode == 2
    assert "Error: There is no agent 'orcale'" in output
    assert "Traceback" not in output
