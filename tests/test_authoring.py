"""The worked example in the manual, as an installed plugin."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from workarena_pp import authoring, registry
from workarena_pp.dice import Dice

MANUAL = (Path(__file__).parents[1] / "docs" / "adding-a-task.md").read_text()
FILES = dict(re.findall(r"^`([\w.]+)`\n\n```\w+\n(.*?)```", MANUAL, re.DOTALL | re.MULTILINE))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name, text in FILES.items():
        (source / name).write_text(text)
    offline = ["--no-index", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", site, source], check=True)
    return site


@pytest.fixture
def python(installed, tmp_path):
    shutil.copytree(installed, tmp_path, dirs_exist_ok=True)
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    }
    return lambda *arguments: subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, cwd=tmp_path
    )


def test_the_example_is_short_and_passes_the_audit_in_worker_processes(python):
    assert sum(len(text.splitlines()) for text in FILES.values()) < 80
    result = python("-m", "workarena_pp", "audit", "--suite", "acme", "--browser", "--jobs", "2", "--json")
    report = json.loads(result.stdout)
    assert (report["failures"], result.returncode) == ([], 0)
    assert report["probes"]["facts were seen"]["passed"] == report["probes"]["decoy policy"]["passed"] == 2


def test_the_plugin_may_be_imported_first(python):
    result = python(
        "-c",
        "import escalation, gymnasium; print(gymnasium.spec('workarena_pp.L3-escalate').max_episode_steps)",
    )
    assert result.stdout == "80\n", result.stderr


def test_a_broken_plugin_is_named_and_left_out(python, tmp_path):
    (tmp_path / "escalation.py").write_text("raise KeyError('oops')")
    result = python("-c", "import workarena_pp; print(len(workarena_pp.list_tasks(1)))")
    assert result.stdout == "33\n"
    assert "escalation are left out: KeyError('oops')" in result.stderr


@pytest.mark.parametrize(("suite", "cause"), [("core", "suite name"), ("mine", "Two tasks have the id")])
def test_built_in_tasks_cannot_be_replaced(suite, cause):
    with pytest.raises(ValueError, match=cause):
        authoring.register(suite, registry.core_workflows()[:1])


def test_a_generators_update_leaves_no_trace_of_who_made_it_or_when():
    world = authoring.World(0, Dice("update"))
    (before,) = world.pick("incident", 1)
    after = world.update(before, short_description="Planted")
    assert world.store.get("incident", before.id)["short_description"] == "Planted"
    assert (after["updated"], after["updated_by"]) == (before["updated"], before["updated_by"])
