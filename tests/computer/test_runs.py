"""Runs by computer use, as a user makes, replays, reports and exports them."""

import json
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from tests.agents.conftest import server  # noqa: F401
from workarena_pp import cli
from workarena_pp.common.calls import parse_call
from workarena_pp.suites.registry import find_task
from workarena_pp.traces.folder import Run

TASK = "L1-sort-user-list"


def command(*words):
    outcome = CliRunner().invoke(cli.build(), list(map(str, words)), catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output
    return outcome.output


def only_episode(folder):
    (result,) = Run(folder).results()
    return result, Run(folder).trace(result)


def rows_of(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


@pytest.fixture(scope="module")
def oracles(tmp_path_factory):
    out = tmp_path_factory.mktemp("oracle") / "run"
    command("run", "--agent", "oracle", "--actions", "pixels", "--task", TASK, "--out", out)
    return out


@pytest.mark.slow
def test_the_oracles_run_has_its_own_budget_and_replays(oracles):
    result, trace = only_episode(oracles)
    assert (result.status, result.max_steps) == ("success", find_task(TASK).budget("browser", "pixels"))
    for step in trace.steps:
        assert step.thought
        assert list(step.target) == [*parse_call(step.action).kwargs["coordinate"], 0, 0]
    command("replay", oracles)
    assert "oracle (pixels)" in command("report", oracles)


@pytest.mark.slow
@pytest.mark.parametrize("other", [["--actions", "grid"], []])
def test_a_run_is_not_resumed_in_another_action_set(oracles, other):
    with pytest.raises(ValueError, match="actions was 'pixels'"):
        command("run", "--agent", "oracle", *other, "--task", TASK, "--out", oracles)


@pytest.mark.slow
def test_a_model_is_sent_the_prompts_that_are_exported(oracles, server, tmp_path):  # noqa: F811
    command("export", oracles, "--format", "openai", "--actions", "grid", "--out", tmp_path / "rows.jsonl")
    rows, (taught, _) = rows_of(tmp_path / "rows.jsonl"), only_episode(oracles)
    assert len(rows) == taught.steps
    server.script = [
        (200, {"choices": [{"message": row["messages"][-1], "finish_reason": "stop"}]}) for row in rows
    ]
    model = ["--agent", "openai", "--model", "m", "--base-url", server.url, "--actions", "grid"]
    command("run", *model, "--task", TASK, "--out", tmp_path / "run")
    assert only_episode(tmp_path / "run")[0].status == "success"

    def outline(messages):
        """A caret blinks, so two screenshots of one page can differ."""
        return [
            (
                each["role"],
                each.get("tool_calls"),
                each["content"][0] if isinstance(each["content"], list) else each["content"],
            )
            for each in messages
        ]

    for row, request in zip(rows, server.received, strict=True):
        assert (request["tools"], outline(request["messages"])) == (
            row["tools"],
            outline(row["messages"][:-1]),
        )
    images = [json.dumps(request).count("data:image/png") for request in server.received]
    assert images == [1, 2, *[3] * (len(rows) - 2)]
    assert "Sort key" not in json.dumps(
        [each for each in server.received[-1]["messages"] if each["role"] != "assistant"]
    )


@pytest.mark.slow
def test_a_vision_row_has_a_file_for_each_screenshot(oracles, tmp_path):
    command("export", oracles, "--format", "trl-vision", "--out", tmp_path / "rows")
    *_, row = rows_of(tmp_path / "rows" / "train.jsonl")
    parts = [part["type"] for message in row["prompt"] for part in message["content"]]
    assert [Image.open(each).size for each in row["images"]] == [(1280, 720)] * parts.count("image") != []
    assert row["completion"][0]["tool_calls"][0]["function"]["arguments"]["action"] == "left_click"
    for options in (["--format", "trl"], ["--format", "openai", "--actions", "bid"]):
        with pytest.raises(ValueError, match="is by computer use"):
            command("export", oracles, *options, "--out", tmp_path / "other")


@pytest.mark.slow
def test_an_agent_of_ones_own_sends_objects_and_pays_for_each_action_of_a_batch(tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parent)
    out = tmp_path / "run"
    command(
        "run",
        "--agent",
        "computer_agents:Batcher",
        "--actions",
        "pixels",
        "--task",
        TASK,
        "--labels",
        "--out",
        out,
    )
    result, trace = only_episode(out)
    assert (result.ending, result.steps, result.action_errors) == ("finished", 5, 1)
    assert [step.cost for step in trace.steps] == [3, 1, 1]
    assert trace.steps[1].thought == f"{result.max_steps - 3} steps are left."
    assert "value='inc'" in trace.steps[1].observation.axtree
    assert all(step.label.action.startswith("computer(") for step in trace.steps)
    command("replay", out)
