"""Native function calls on core workflows, whose arguments are nested."""

import json

import pytest
from typer.testing import CliRunner

from workarena_pp import cli
from workarena_pp.agents.calling import read_call
from workarena_pp.agents.replies import UnreadableReply
from workarena_pp.common.calls import parse_call
from workarena_pp.traces.folder import Run

TASKS = "--interface", "tools", "--task", "L3-navigate-filter-incident-list", "--task", "L3-onboard"


def command(*arguments):
    outcome = CliRunner().invoke(cli.build(), list(map(str, arguments)), catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output
    return outcome.output


def steps_of(folder):
    run = Run(folder)
    return [step for result in run.results() for step in run.trace(result).steps]


def answer(step):
    call = parse_call(step.action)
    function = {"name": call.name, "arguments": json.dumps(call.kwargs)}
    message = {"content": step.thought, "tool_calls": [{"type": "function", "function": function}]}
    return 200, {"choices": [{"finish_reason": "tool_calls", "message": message}]}


def test_nested_arguments_are_read_whole_and_too_many_are_called_that():
    def read(conditions):
        function = {"name": "list_show", "arguments": json.dumps({"conditions": conditions})}
        return parse_call(read_call("", [{"function": function}], ())[1]).kwargs["conditions"]

    conditions = [{"field": "é'\"\\\n😀", "value": value} for value in (True, None, -1.5, "2025-03-13")]
    assert read(conditions) == conditions
    with pytest.raises(UnreadableReply, match="too many"):
        read(conditions * 20)


@pytest.mark.slow
@pytest.mark.parametrize(("budget", "is_short"), [((), False), (("--token-budget", 5000), True)])
def test_an_export_holds_the_very_requests_that_the_agent_sends(server, tmp_path, budget, is_short):
    oracle, model, out = tmp_path / "oracle", tmp_path / "model", tmp_path / "rows"
    command("run", "--agent", "oracle", *TASKS, "--out", oracle)
    steps = steps_of(oracle)
    assert any("conditions=[{" in step.action for step in steps)
    server.script = [answer(step) for step in steps]
    agent = "--agent", "openai", "--model", "m", "--base-url", server.url
    command("run", *agent, *TASKS, *budget, "--jobs", 1, "--out", model)
    assert steps_of(model) == [step.model_copy(update={"echo": {"tool_call": {}}}) for step in steps]
    assert "2 the same, 0 different" in command("replay", model)
    assert ("left out to save room" in json.dumps(server.received)) == is_short
    for source in ((oracle, *budget), (model,)):
        command("export", *source, "--format", "openai", "--out", out, "--overwrite")
        for line, request, step in zip(out.read_text().splitlines(), server.received, steps, strict=True):
            row = json.loads(line)
            *prompt, reply = row["messages"]
            assert all(each.pop("weight") == 0 for each in prompt if each["role"] == "assistant")
            assert (prompt, row["tools"]) == (request["messages"], request["tools"])
            arguments = json.loads(reply["tool_calls"][0]["function"]["arguments"])
            assert (reply["content"], arguments) == (step.thought, parse_call(step.action).kwargs)
