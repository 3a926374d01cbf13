"""Exports of runs by function calls. tests/agents/test_calling.py compares their prompts with the agent's."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from workarena_pp import cli
from workarena_pp.traces.folder import Run, RunWriter
from workarena_pp.traces.format import Observation, Trace, TraceStep

FORMAT_1 = Path(__file__).with_name("tools_v1")
"""Written by suite version 1, and never regenerated."""
DONE = TraceStep(observation=Observation(result="{}"), action="send_msg_to_user(text='done')")


@pytest.fixture
def run(tmp_path):
    return RunWriter(shutil.copytree(FORMAT_1, tmp_path / "run"))


def export(run, format, *options):
    out = run.path.with_name("rows")
    words = ["export", str(run.path), "--format", format, "--out", str(out), "--overwrite", *options]
    said = CliRunner().invoke(cli.build(), words, catch_exceptions=False).output
    return [json.loads(line) for line in out.read_text().splitlines()], said


def put(run, *steps, **changes):
    run.add(
        Run(FORMAT_1).results()[0].model_copy(update=changes), Trace(goal="Offboard the leaver.", steps=steps)
    )


def step(action, **more):
    return DONE.model_copy(update={"action": action, **more})


def function(message):
    (call,) = message["tool_calls"]
    return call["function"]


def test_a_run_of_format_1_gives_a_row_a_step(run):
    rows, said = export(run, "trl")
    calls = [function(*row["completion"]) for row in rows]
    assert [each["name"] for each in calls] == ["directory_search", "mail_send", "send_msg_to_user"]
    assert calls[-1]["arguments"] == {"text": "done"}
    assert [each["role"] for each in rows[1]["prompt"]] == ["system", "user", "assistant", "tool"]
    assert rows[1]["prompt"][2] == rows[0]["completion"][0]
    assert "mail_send" in [each["function"]["name"] for each in rows[0]["tools"]]
    assert "run it with --interface tools --token-budget 32000." in said


def test_a_failed_call_or_one_that_no_tool_takes_is_history_but_never_learnt(run):
    odd = ["crm_search(page='\\ud83d')", "crm_search(name={(1, 2): {3}})", "no call"]
    failed = [step(action, error="No.") for action in odd]
    put(run, *failed, step("crm_purge()"), step("crm_search(colour='red')"), DONE)
    (row,), said = export(run, "openai")
    asked = [each for each in row["messages"] if each["role"] == "assistant"]
    assert [each.get("weight") for each in asked] == [0] * 5 + [None]
    assert function(asked[0])["arguments"] == '{"page": "?"}'
    assert "3 steps: the action failed" in said
    assert "2 steps: the action is not one that the prompt offers" in said
    assert len(export(run, "trl")[0]) == 1


def test_arguments_by_position_get_their_names_and_a_thought_is_learnt_whole(run):
    put(run, step("knowledge_search('leaver', page=2)", thought="Hm. " * 1000), DONE)
    first, second = export(run, "trl")[0]
    assert first["completion"][0]["content"] == "Hm. " * 1000
    for message in (*first["completion"], second["prompt"][2]):
        assert function(message)["arguments"] == {"words": "leaver", "page": 2}


def test_episodes_are_left_out_as_those_in_a_browser_are(run):
    put(run, DONE, seed=1, status="failure")
    put(run, DONE, seed=1_000_000)
    put(run, DONE, task="workarena_pp.L2-workload-balancing-small", suite="core", family="workload-balancing")
    put(run, DONE, seed=2)
    next(run.path.glob("traces/*_s2_*/*")).write_bytes(b"cut")
    rows, said = export(run, "trl")
    assert len(rows) == 3
    assert all(why in said for why in ("not solved", "the curriculum's", "is held out", "missing or damaged"))
    rows, _ = export(run, "trl", "--include-curriculum", "--include-held-out")
    assert [row["tools"][0]["function"]["name"] for row in rows] == ["calendar_get"] * 4 + ["menu_open"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("trl-vision", "--format trl-vision is about pages"),
        ("trl --observation axtree", "--observation is about pages"),
        ("openai --actions bid", "--actions is about pages"),
        ("trl --token-budget 100", "must be over"),
    ],
)
def test_options_that_cannot_apply_are_refused_and_leave_nothing(run, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        export(run, *options.split())
    assert list(run.path.parent.iterdir()) == [run.path]
