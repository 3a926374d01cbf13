import json

import pytest
from typer.testing import CliRunner

from workarena_pp import cli
from workarena_pp.suites.registry import find_task
from workarena_pp.traces.folder import Run


def command(*words):
    done = CliRunner().invoke(cli.build(), list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


@pytest.mark.slow
def test_a_shift_is_recorded_replayed_reported_and_exported(tmp_path):
    for agent, rate in (("noop", 1), ("oracle", 0)):
        run = tmp_path / agent
        command("run", "--agent", agent, "--task", "L3-desk-4", "--interface", "tools", "--out", run)
        (result,) = Run(run).results()
        assert (result.difficulty, result.max_steps) == (4, find_task("L3-desk-4").max_calls)
        figures = json.loads(command("report", run, "--json"))["levels"]["3"]["difficulties"]["4"]
        assert (figures["tickets"]["all_shifts"]["rate"], figures["wrong_outcome"]) == (rate, rate)
    assert "1 the same" in command("replay", run)
    export = ("export", run, "--format", "trl", "--out", tmp_path / "rows", "--overwrite", "--token-budget")
    assert "Raise --token-budget" in command(*export, 16_000)
    assert "Raise --token-budget" not in command(*export, 500_000)


@pytest.mark.slow
def test_an_export_leaves_out_each_test_split_and_says_why(tmp_path):
    run, seeds = tmp_path / "run", "0,1000400,1000600,1000800"
    command(
        "run",
        "--agent",
        "oracle",
        "--task",
        "L3-desk-1",
        "--seeds",
        seeds,
        "--interface",
        "tools",
        "--out",
        run,
    )
    export = ("export", run, "--format", "trl", "--out", tmp_path / "rows", "--overwrite")
    said = command(*export)
    assert "from 1 episode to" in said
    assert said.count("the seed is for testing") == 3
    assert "also occur in the curriculum" not in said
    said = command(*export, "--include-curriculum")
    assert "from 2 episodes" in said
    assert all(f"1 episode: a ticket's {each} is held out" in said for each in ("shape", "theme"))
    assert "from 4 episodes" in command(*export, "--include-curriculum", "--include-held-out")
