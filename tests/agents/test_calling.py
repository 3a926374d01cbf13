"""Native function calls with nested arguments, and in long shifts."""

import json

import pytest
from typer.testing import CliRunner

from workarena_pp import cli
from workarena_pp.agents.base import Turn
from workarena_pp.agents.calling import LEFT_OUT, conversation, read_call
from workarena_pp.agents.history import CALLS
from workarena_pp.agents.replies import UnreadableReply
from workarena_pp.common.calls import parse_call
from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.runs.long_shifts import DESK_TOKEN_BUDGET
from workarena_pp.tools.catalog import schemas_of
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings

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
    listed = tmp_path / "sources"
    places = [(each.task, at + 1) for each in Run(oracle).results() for at in range(each.steps)]
    for source in ((oracle, *budget), (model,)):
        command("export", *source, "--format", "openai", "--out", out, "--overwrite", "--sources", listed)
        rows, origins = (list(map(json.loads, each.read_text().splitlines())) for each in (out, listed))
        # A short prompt has lost what some calls rest on.
        assert (len(rows) < len(steps)) == is_short
        for row, origin in zip(rows, origins, strict=True):
            at = places.index((origin["task"], *origin["steps"]))
            request, step = server.received[at], steps[at]
            *prompt, reply = row["messages"]
            assert all(each.pop("weight") == 0 for each in prompt if each["role"] == "assistant")
            assert (prompt, row["tools"]) == (request["messages"], request["tools"])
            arguments = json.loads(reply["tool_calls"][0]["function"]["arguments"])
            assert (reply["content"], arguments) == (step.thought, parse_call(step.action).kwargs)


@pytest.mark.slow
def test_the_default_budget_holds_the_tickets_the_articles_and_the_latest_calls(tmp_path):
    command("run", "--agent", "oracle", "--interface", "tools", "--task", "L3-desk-8", "--out", tmp_path)
    steps, tools = steps_of(tmp_path), json.loads(schemas_of(DESK_SITE))
    settings = AgentSettings(name="openai", token_budget=DESK_TOKEN_BUDGET)
    for at in range(100, len(steps), 20):
        messages = conversation(Turn("Go.", steps[at].observation, steps[:at], tools=tools), settings)
        ids = {each.get("tool_call_id") for each in messages if each["content"] != LEFT_OUT}
        kept = [f"call{number:05}" in ids for number in range(1, at + 1)]
        assert all(kept[: CALLS.opening] + kept[-CALLS.recent :])
        assert all(kept[place] for place in range(at) if "knowledge_get" in steps[place].action)
    assert not all(kept)


@pytest.mark.slow
def test_a_given_budget_is_taken_and_a_tight_deadline_is_pointed_out(server, tmp_path):
    server.script = [(200, {"choices": [{"finish_reason": "stop", "message": {"content": "done"}}]})]
    agent = "--agent", "openai", "--model", "m", "--base-url", server.url, "--token-budget", 32_000
    said = command(
        "run",
        *agent,
        "--interface",
        "tools",
        "--task",
        "L3-desk-4",
        "--deadline",
        600,
        "--out",
        tmp_path / "run",
    )
    assert "--deadline 600 leaves" in said
    assert [each.ending for each in Run(tmp_path / "run").results()] == ["finished"]
