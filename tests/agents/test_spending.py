"""The spending cap, with a model whose every request costs 1."""

import contextlib
import json
import pickle

import pytest
from typer.testing import CliRunner

from workarena_pp import cli
from workarena_pp.agents.base import Turn
from workarena_pp.agents.baselines import ScriptedAgent
from workarena_pp.runs.jobs import Job
from workarena_pp.runs.local import Worker
from workarena_pp.runs.pausing import ResumedAgent
from workarena_pp.runs.spending import Meter
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import (
    AgentSettings,
    EpisodeKey,
    Observation,
    Prices,
    RunSettings,
    TraceStep,
    Usage,
)

STEPS = 5
USAGE = {"prompt_tokens": 1000, "completion_tokens": 0}


def model(request, usage=USAGE):
    made = sum("tool_calls" in each for each in request["messages"])
    function = {"name": "crm_search", "arguments": json.dumps({"words": f"word{made}"})}
    message = (
        {"content": "done"}
        if made == STEPS - 1
        else {"tool_calls": [{"id": f"c{made}", "function": function}]}
    )
    return 200, {"choices": [{"finish_reason": "stop", "message": message}], "usage": usage}


@pytest.fixture
def run(server, tmp_path):
    def run(*options, price=1000):
        agent = "--agent", "openai", "--model", "m", "--base-url", server.url
        words = (
            "run",
            *agent,
            "--interface",
            "tools",
            "--task",
            "L2-compose-mail",
            "--out",
            tmp_path,
            *options,
        )
        prices = "--input-price", price, "--output-price", 1
        return CliRunner().invoke(cli.build(), list(map(str, [*words, *prices])))

    server.script = [model]
    return run


@pytest.mark.slow
def test_a_cap_pauses_a_run_and_no_step_is_paid_for_twice(run, server, tmp_path):
    paused = run("--seeds", "0-3", "--max-cost", 3, "--jobs", 2)
    assert (paused.exit_code, Run(tmp_path).results()) == (3, [])
    assert 3 <= len(server.received) <= 3 + 1
    assert f"has cost {len(server.received)}." in paused.output
    assert "4 of 4 episodes unfinished" in paused.output

    server.received.clear()
    assert run("--seeds", "0-3", "--max-cost", 3).exit_code == 3
    assert "temperature was None" in str(run("--temperature", 1).exception)
    assert not server.received

    assert run("--seeds", "0-3", "--max-cost", 24, price=2000).exit_code == 3
    assert Run(tmp_path).spent().input_tokens == 12_000
    assert len(Run(tmp_path).results()) in (1, 2)

    assert run("--seeds", "0-3").exit_code == 0
    results = Run(tmp_path).results()
    assert [(each.ending, each.steps, each.usage.input_tokens) for each in results] == [
        ("finished", STEPS, 5000)
    ] * 4
    assert Run(tmp_path).spent().input_tokens == 4 * 5000
    assert not list(tmp_path.rglob("paused*"))


@pytest.mark.slow
def test_what_an_episode_cost_before_its_error_counts_after_a_resume(run, server, tmp_path):
    server.script = [model, model, (503, {}), (503, {})]
    assert run("--max-cost", 3).exit_code == 1
    server.script = [model]
    assert run("--max-cost", 3).exit_code == 3
    assert Run(tmp_path).spent().input_tokens == 3000


@pytest.mark.slow
@pytest.mark.parametrize("usage", [None, dict.fromkeys(USAGE, 0)])
def test_a_cap_is_refused_if_the_server_counts_nothing(run, server, usage):
    server.script = [lambda request: model(request, usage)]
    assert "reports no token counts" in str(run("--max-cost", 3).exception)
    assert len(server.received) == 1


@pytest.mark.slow
def test_a_users_agent_cannot_spend_its_way_to_a_second_try(tmp_path, monkeypatch):
    (tmp_path / "lavish.py").write_text(
        "class Agent:\n"
        "    def get_action(self, obs):\n"
        "        return 'crm_search()', {'stats': {'input_tokens': 10**6}}\n"
    )
    monkeypatch.chdir(tmp_path)
    words = "run --agent lavish:Agent --interface tools --task L2-compose-mail --seeds 0-1 --out run"
    ended = CliRunner().invoke(cli.build(), f"{words} --input-price 1 --output-price 1 --max-cost 1")
    assert [each.ending for each in Run("run").results()] == ["out_of_steps"]
    assert ended.exit_code == 3
    assert "may pass --max-cost by one episode" in ended.output


@pytest.mark.slow
def test_on_another_machine_an_episode_may_spend_what_was_left(server):
    server.script = [model]
    meter = Meter(
        Prices(input=1000, output=0), 10, Usage(input_tokens=8000), lambda _: pytest.fail("Recorded.")
    )
    agent = AgentSettings(name="openai", model="m", base_url=server.url)
    job = Job(
        EpisodeKey("workarena_pp.L2-compose-mail", 0),
        RunSettings(agent=agent, interface="tools", screenshots=False),
    )
    with contextlib.closing(Worker()) as worker:
        played = worker.run(job, pickle.loads(pickle.dumps(meter.detached())))
    assert (played.is_paused, played.spent.input_tokens, len(played.trace.steps)) == (True, 2000, 2)


def test_a_paused_episode_is_repeated_only_while_it_looks_the_same():
    earlier = [TraceStep(observation=Observation(result=each), action=f"{each}()") for each in "abc"]
    agent = ResumedAgent(ScriptedAgent(["x()", "y()"]), earlier)
    assert [agent.act(Turn("", Observation(result=each))).action for each in "a?c"] == ["a()", "x()", "y()"]
