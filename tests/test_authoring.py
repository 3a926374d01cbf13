"""The worked example in the manual, as an installed plugin."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from workarena_pp import authoring
from workarena_pp.common.dice import Dice
from workarena_pp.portal.schema import Kind
from workarena_pp.portal.tables import TABLES
from workarena_pp.suites.core import CORE

MANUAL = (Path(__file__).parents[1] / "docs" / "adding-a-task.md").read_text()
FILES = dict(re.findall(r"^`([\w.]+)`\n\n```\w+\n(.*?)```", MANUAL, re.DOTALL | re.MULTILINE))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name, text in FILES.items():
        (source / name).write_text(text)
    project = FILES["pyproject.toml"].replace("include = [", 'include = ["loans.py", ')
    entry = 'entry-points."workarena_pp.workflows".lending = "loans"'
    (source / "pyproject.toml").write_text(project.replace("[project]", f"[project]\n{entry}"))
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
    assert sum(len(text.splitlines()) for name, text in FILES.items() if name != "loans.py") < 80
    result = python("-m", "workarena_pp", "audit", "--suite", "acme", "--browser", "--jobs", "2", "--json")
    report = json.loads(result.stdout)
    assert (report["failures"], result.returncode) == ([], 0)
    assert report["probes"]["facts were seen"]["passed"] == report["probes"]["decoy policy"]["passed"] == 2


def test_a_table_and_an_order_pass_the_audit_in_a_browser_and_by_tools(python):
    result = python("-m", "workarena_pp", "audit", "--suite", "lending", "--browser", "--json")
    report = json.loads(result.stdout)
    assert report["failures"] == []
    for probe in ("forbidden order", "facts were seen", "facts were seen by tools"):
        assert report["probes"][probe]["passed"] == 1


@pytest.mark.slow
def test_a_table_works_in_the_other_skins_and_in_no_other_suite(python):
    skins = ["--skin", "legacy", "--skin", "modern"]
    result = python("-m", "workarena_pp", "run", "--agent", "oracle", "--suite", "lending", *skins)
    assert "success 2" in result.stderr, result.stderr
    env = "gymnasium.make('workarena_pp.L2-escalate', interface='tools')"
    tools = python("-c", f"import gymnasium, workarena_pp; print({env}.unwrapped.tools)").stdout
    assert "incident" in tools
    assert "loan" not in tools


NAME = authoring.Field("name", "Name", mandatory=True, unique=True)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": 'x"; DROP TABLE user; --'}, "not in snake_case"),
        ({"name": "incident"}, "name of another table"),
        ({"plural": "Users"}, "the menu has already"),
        ({"fields": (NAME, authoring.Field("created", "Made"))}, "'created', a name that is taken"),
        ({"fields": (authoring.Field("name", "Name"),)}, "needs a prefix"),
        ({"fields": ()}, "needs a prefix"),
        ({"columns": ("name", "colour")}, "needs columns"),
        ({"fields": (NAME, authoring.Field("dataset", "Data"))}, "'dataset', a name that is taken"),
        ({"fields": (NAME, authoring.Field("alias", "NAME"))}, "two fields that go by 'name'"),
        (
            {"fields": (NAME, authoring.Field("size", "Size", Kind.INTEGER, default="big"))},
            "must be a number",
        ),
        ({"fields": (NAME, authoring.Field("size", "Size", Kind.CHOICE, choices=(1, 2)))}, "plain texts"),
        (
            {"fields": (NAME, authoring.Field("by", "By", Kind.REFERENCE, target="user", default="Ada"))},
            "a reference cannot have",
        ),
        ({"fields": (NAME, authoring.Field("size", "Size", choices=("S", "M")))}, "Kind.CHOICE"),
        (
            {"fields": (NAME, authoring.Field("sent", "Sent", authoring.Kind.REFERENCE, target="email"))},
            "Kind.REFERENCE",
        ),
    ],
)
def test_a_table_that_could_not_work_is_refused_and_leaves_no_trace(changes, cause):
    table = replace(authoring.Table("badge", "badge", "Badges", (NAME,), ("name",)), **changes)
    with pytest.raises(ValueError, match=cause):
        authoring.register("badges", [], tables=[table])
    assert "badge" not in TABLES


def test_a_default_is_written_as_a_person_would_type_it(python, tmp_path):
    fields = """
        wa.Field("since", "Since", wa.Kind.DATE, default=wa.TODAY),
        wa.Field("deposit", "Deposit", wa.Kind.MONEY, default="$20"),
        wa.Field("signed", "Signed", wa.Kind.BOOLEAN, default="No"),"""
    (tmp_path / "loans.py").write_text(FILES["loans.py"].replace("fields=(", f"fields=({fields}"))
    result = python("-m", "workarena_pp", "audit", "--suite", "lending", "--json")
    assert json.loads(result.stdout)["failures"] == []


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
        authoring.register(suite, CORE.workflows[:1])


def test_a_generators_update_leaves_no_trace_of_who_made_it_or_when():
    world = authoring.World(0, Dice("update"), CORE.site)
    (before,) = world.pick("incident", 1)
    after = world.update(before, short_description="Planted")
    assert world.store.get("incident", before.id)["short_description"] == "Planted"
    assert (after["updated"], after["updated_by"]) == (before["updated"], before["updated_by"])
