"""The runner, replay and reports with the tools interface."""

import pytest
from typer.testing import CliRunner

from workarena_pp import cli, curriculum
from workarena_pp.common.seeds import CURRICULUM_SEEDS
from workarena_pp.runs.planning import plan
from workarena_pp.traces.folder import Run, write_run


def command(*arguments):
    return CliRunner().invoke(cli.build(), list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    arguments = ["--interface", "tools", "--suite", "office", "--task", "L?-remind-*", "--out", out]
    assert command("run", "--agent", "oracle", *arguments).exit_code == 0
    return out


def test_a_run_records_calls_and_results(folder):
    run = Run(folder)
    assert run.manifest.browser == ""
    assert [(each.status, each.interface) for each in run.results()] == [("success", "tools")] * 4
    first, second, *_ = run.trace(run.results()[0]).steps
    assert first.action.startswith("projects_search(")
    assert "TSK" in second.observation.result


def test_it_replays(folder):
    assert "4 the same, 0 different" in command("replay", folder).output


def test_the_report_pairs_the_two_interfaces(folder, tmp_path):
    run = Run(folder)
    settings = run.manifest.settings.model_copy(update={"interface": "browser"})
    with write_run(tmp_path / "browser", run.manifest.model_copy(update={"settings": settings})) as other:
        for result in run.results():
            lost = {"status": "failure", "reward": 0} if result.level == 3 else {}
            other.add(result.model_copy(update={"interface": "browser", **lost}))
    command("report", folder, "--against", tmp_path / "browser", "--markdown", tmp_path / "report.md")
    rows = [line.replace(" ", "") for line in (tmp_path / "report.md").read_text().splitlines()]
    assert any("|Pairs|Browser|Tools|" in row for row in rows)
    assert any(row.startswith("|L3|2|0.0%|100.0%|+100.0|") for row in rows)


def test_a_suite_passes_over_file_tasks_but_a_named_one_is_refused():
    assert len(plan(suite="office", interface="tools")) == 3 * 90
    for wanted in ({"tasks": ["L2-compose-mail", "L2-import-hires"]}, {"level": 1}):
        with pytest.raises(ValueError, match="needs a browser"):
            plan(**wanted, interface="tools")


def test_a_suites_level_is_its_curriculum_on_held_out_seeds():
    for suite in ("core", "office"):
        planned = [(key.task, key.seed) for key in plan(suite=suite, level=3)]
        assert planned == curriculum(3, suite=suite)
        assert all(seed in CURRICULUM_SEEDS for _, seed in planned)
    assert len(plan(level=3, interface="tools")) == 235
    for wrong, cause in (
        ({"level": 1, "suite": "office"}, "no curriculum at level 1"),
        ({"level": 2, "suite": "x"}, "no suite 'x'"),
    ):
        with pytest.raises(ValueError, match=cause):
            curriculum(**wrong)


def test_a_split_by_tools_has_each_workflow_once_and_no_skin():
    in_browser = [key for key in plan(split="train", skins=["default"]) if ".L1-" not in key.task]
    assert plan(split="train", interface="tools") == in_browser
    for wanted in ({"split": "test-skin"}, {"level": 2, "skins": ["legacy"]}):
        with pytest.raises(ValueError, match="Skins are about pages"):
            plan(**wanted, interface="tools")
