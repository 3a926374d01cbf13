"""Runs under Inspect AI. `make test-inspect` runs this file; its name keeps it out of the default tests."""

import json
import re
import shlex
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path

import anyio
import gymnasium
import inspect_ai
import pytest
import yaml
from inspect_ai.log import list_eval_logs, read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.tool import ToolCall

from workarena_pp import SUITE_VERSION, curriculum, list_tasks, split
from workarena_pp.episodes.episode import Episode
from workarena_pp.inspect_ai import benchmark

DESK = "workarena_pp.L2-desk-1"
(BUDGET,) = (task.max_calls for task in list_tasks(2) if task.id == DESK)
PAGE = Path(__file__).parents[2] / "docs/adapters.md"


def reply(*calls, text="", stop_reason="stop"):
    output = ModelOutput.from_content("mockllm", text, stop_reason="tool_calls" if calls else stop_reason)
    output.message.tool_calls = [
        ToolCall(f"call{at}", call["name"], call["arguments"], call.get("parse_error"))
        for at, call in enumerate(calls)
    ] or None
    # Or else the mock would download a vocabulary to count them.
    output.usage = ModelUsage(input_tokens=9, output_tokens=1, total_tokens=10)
    return output


def mock(outputs):
    return get_model("mockllm/model", custom_outputs=outputs, memoize=False)


def score_of(sample):
    assert sample.error is None, sample.error.traceback
    return sample.scores["verdict"]


@pytest.fixture(autouse=True)
def scratch(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("INSPECT_DISPLAY", "none")


@pytest.fixture
def right(oracle_calls):
    return oracle_calls(DESK, 0)[1]


def evaluate(model, task=None, **options):
    (log,) = inspect_ai.eval(task or benchmark(tasks=DESK), model=model, **options)
    return log


def outcome(model, **options):
    (sample,) = evaluate(model, **options).samples
    score = score_of(sample)
    return score.value, score.metadata["ending"], score.metadata["steps"]


def test_concurrent_samples_get_gymnasiums_results_and_verdicts(oracle_calls, in_gymnasium):
    tasks = [DESK, "workarena_pp.L3-onboard", "workarena_pp.L2-compose-mail"]
    scripts = {(task, seed): oracle_calls(task, seed, right=seed == 0) for task in tasks for seed in (0, 1)}
    by_goal, begun, schemas = dict(scripts.values()), [], {}
    assert len(by_goal) == len(scripts)

    async def model(messages, tools, *_):
        goal, step = messages[1].text, len(messages) // 2 - 1
        schemas[goal] = [each.model_dump(exclude_none=True) for each in tools]
        begun.extend([goal] * (step == 0))
        while len(begun) < 2 * len(scripts):  # No sample acts before all are under way.
            await anyio.sleep(0.05)
        return reply(by_goal[goal][step])

    log = evaluate(mock(model), benchmark(tasks=tasks, seeds="0-1"), epochs=2, max_connections=12)
    assert len(log.samples) == 2 * len(scripts)
    for sample in log.samples:
        episode, score = (sample.metadata["task"], sample.metadata["seed"]), score_of(sample)
        goal, calls = scripts[episode]
        results, reward, verdict = in_gymnasium(*episode, calls)
        assert [each.text for each in sample.messages if each.role == "tool"] == results
        assert score.metadata == verdict | {"steps": len(calls), "ending": "finished"}
        assert (score.value, reward) == (("C", 1) if episode[1] == 0 else ("I", 0))
        assert all(each["detail"] in score.explanation for each in verdict["checks"] if not each["passed"])
        own = gymnasium.make(episode[0], interface="tools").unwrapped.tools
        assert schemas[goal] == [each["function"] for each in own]
    assert log.results.scores[0].metrics["accuracy"].value == 0.5
    assert log.eval.task_version == SUITE_VERSION


@pytest.mark.parametrize("excess", [0, 1])
def test_bad_calls_and_unreadable_replies_use_up_the_budget(excess, right):
    bad = [
        reply({"name": "no_such_tool", "arguments": {}}),
        reply({"name": "record_get", "arguments": {"table": "nothing"}}),
        reply({"name": "record_get", "arguments": {"\ud800": "\udfff"}}),
        reply({"name": "send_msg_to_user", "arguments": {"text": "done"}, "parse_error": "Bad JSON"}),
        reply(text=""),
        reply(text='<tool_call>{"name": "record_get"'),
        reply(text="I have now", stop_reason="max_tokens"),
    ]
    wasted = [each.model_copy(deep=True) for each in (bad * BUDGET)[: BUDGET - len(right) + excess]]
    expected = ("I", "out_of_steps", BUDGET) if excess else ("C", "finished", BUDGET)
    assert outcome(mock([*wasted, *map(reply, right)])) == expected


def test_each_call_of_a_reply_is_a_step_until_the_end(right):
    late = {"name": "record_delete", "arguments": {"table": "user", "record": "1"}}
    assert outcome(mock([reply(*right, late)])) == ("C", "finished", len(right))


def test_a_reply_without_a_call_is_the_message_to_the_user(right):
    assert outcome(mock([reply(*right[:-1]), reply(text="done")])) == ("C", "finished", len(right))
    assert outcome(mock([reply(text="done")])) == ("I", "finished", 1)


@pytest.mark.parametrize(
    ("reason", "ending"), [("content_filter", "refused"), ("model_length", "agent_failed")]
)
def test_a_model_that_cannot_go_on_loses(reason, ending, right):
    outputs = [reply(*right[:-1]), reply(text="done", stop_reason=reason)]
    assert outcome(mock(outputs)) == ("I", ending, len(right) - 1)


@pytest.mark.parametrize("limit", [{"message_limit": 6}, {"token_limit": 25}])
def test_a_limit_loses(limit, right):
    assert outcome(mock(map(reply, right)), **limit) == ("I", "limit", 2)


def test_a_time_limit_loses():
    async def model(*_):
        await anyio.sleep_forever()

    assert outcome(mock(model), time_limit=1) == ("I", "limit", 0)


@pytest.mark.parametrize("score_on_error", [False, True])
def test_a_fault_of_the_portal_is_an_error_and_no_loss(score_on_error, oracle_calls, monkeypatch):
    judge = Episode.judge

    def failing(episode, message):
        episode.portal.fault = OSError("The disk is full.") if episode.instance.seed else None
        return judge(episode, message)

    scripts = dict(oracle_calls(DESK, seed) for seed in (0, 1))
    monkeypatch.setattr(Episode, "judge", failing)
    model = mock(lambda messages, *_: reply(*scripts[messages[1].text]))
    log = evaluate(
        model, benchmark(tasks=DESK, seeds="0-1"), fail_on_error=False, score_on_error=score_on_error
    )
    assert "InfrastructureError" in log.samples[1].error.message
    assert not log.samples[1].scores
    assert log.results.scores[0].metrics["accuracy"].value == 1


@pytest.fixture
def provider(monkeypatch):
    """What a Chat Completions server on loopback answers in turn: a call, or a status and an error's message."""
    answers = []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            answer = answers.pop(0)
            status, body = (
                (answer[0], {"error": {"message": answer[1]}})
                if isinstance(answer, tuple)
                else (200, completion(answer))
            )
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    def completion(call):
        arguments = call["arguments"] if isinstance(call["arguments"], str) else json.dumps(call["arguments"])
        calls = [
            {"id": f"call{len(answers)}", "type": "function", "function": call | {"arguments": arguments}}
        ]
        return {
            "model": "model",
            "choices": [
                {
                    "index": 0,
                    "finish_reason": "tool_calls",
                    "message": {"role": "assistant", "tool_calls": calls},
                }
            ],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("LOCAL_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("LOCAL_API_KEY", "unused")
        yield answers
        server.shutdown()


@pytest.mark.parametrize(
    ("steps", "error", "ending"),
    [
        (1, (400, "This model's maximum context length is 4096 tokens."), "agent_failed"),
        (1, (400, "Invalid function name in messages[2]."), "agent_failed"),
        (0, (400, "tool_use_failed"), "agent_failed"),
        (1, (400, "Your input was flagged for violence."), "refused"),
        (0, (400, "Unknown parameter."), None),
        (1, (400, "Your credit balance is too low."), None),
        (1, (401, "Wrong key."), None),
        (1, (503, "Overloaded"), None),
    ],
)
def test_a_providers_error_loses_only_if_the_model_may_have_caused_it(steps, error, ending, provider):
    # An error that quotes this request is no refusal.
    provider += [{"name": "search_all", "arguments": {"text": "content_filter"}}] * steps + [error] * 5
    model = get_model("openai-api/local/model", memoize=False)
    (sample,) = evaluate(model, max_retries=0).samples
    if ending:
        assert (score_of(sample).value, score_of(sample).metadata["ending"]) == ("I", ending)
    else:
        assert error[1] in sample.error.message + sample.error.traceback
        assert not sample.scores


def test_a_retry_plays_only_the_episode_that_met_an_error(provider, oracle_calls):
    provider += [*oracle_calls(DESK, 0)[1], (401, "Wrong key."), *oracle_calls(DESK, 1)[1]]
    log = evaluate("openai-api/local/model", benchmark(tasks=DESK, seeds="0-1"), max_samples=1)
    assert log.status == "error"
    (log,) = inspect_ai.eval_retry(log)
    assert [score_of(each).value for each in log.samples] == ["C", "C"]
    assert not provider


def test_another_solver_is_refused():
    (sample,) = evaluate(mock([reply(text="done")]), solver=inspect_ai.solver.generate()).samples
    assert "needs its own solver" in sample.error.message


def test_the_command_line_finds_the_task_by_name(provider, oracle_calls):
    provider += [
        {"name": "search_all", "arguments": '{"text": '},
        {"name": "x\ud800", "arguments": {"\ud800": 1}},
    ]
    provider += oracle_calls(DESK, 0)[1] + oracle_calls(DESK, 1, right=False)[1]
    command = (
        "eval workarena_pp/benchmark -T suite=desk -T level=2 -T tasks=L*-desk-1 -T seeds=0,1 --max-samples 1"
    )
    subprocess.run(
        [Path(sys.executable).with_name("inspect"), *command.split(), "--model", "openai-api/local/model"],
        check=True,
    )
    log = read_eval_log(*list_eval_logs("logs"))
    assert {each.id: score_of(each).value for each in log.samples} == {"L2-desk-1@0": "C", "L2-desk-1@1": "I"}
    assert "not valid JSON" in log.samples[0].messages[3].text
    assert not provider


def test_a_browser_gives_gymnasiums_verdicts(oracle_script, in_gymnasium):
    task = "workarena_pp.L1-open-module"
    (won, actions), (lost, _) = oracle_script(task, 0), oracle_script(task, 1)
    scripts = {won: ["", "click('nothing')", *actions], lost: ["send_msg_to_user('done')"]}
    remaining = {goal: iter(script) for goal, script in scripts.items()}

    def model(messages, *_):
        (goal,) = (each for each in scripts if each in messages[1].text)
        return reply(text=f"Thought: Next.\nAction: {next(remaining[goal])}")

    log = evaluate(mock(model), benchmark(tasks=task, seeds=[0, 1], interface="browser"))
    assert [score_of(each).value for each in log.samples] == ["C", "I"]
    for seed, (sample, script) in enumerate(zip(log.samples, scripts.values(), strict=True)):
        verdict = in_gymnasium(task, seed, script, interface="browser")[2]
        assert score_of(sample).metadata == verdict | {"steps": len(script), "ending": "finished"}
    assert "That reply cannot be used" in log.samples[0].messages[1].text


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({}, curriculum(2) + curriculum(3)),
        ({"level": 1, "interface": "browser"}, curriculum(1)),
        ({"suite": "desk", "level": 3}, curriculum(3, suite="desk")),
        ({"tasks": "L2-desk-1", "seeds": 0}, [(DESK, 0)]),
        ({"tasks": ["L2-desk-1"], "seeds": ["0-1", "7"]}, [(DESK, 0), (DESK, 1), (DESK, 7)]),
        (
            {"suite": "desk", "split": "test-themes"},
            [each[:2] for each in split("test-themes", suite="desk")],
        ),
    ],
)
def test_the_arguments_choose_the_episodes(arguments, expected):
    dataset = benchmark(**arguments).dataset
    assert sorted((each.metadata["task"], each.metadata["seed"]) for each in dataset) == sorted(expected)
    assert len({each.id for each in dataset}) == len(expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"suite": "dsek"}, "no suite"),
        ({"tasks": "L2-desk-0"}, "no task"),
        ({"seeds": -1}, "Cannot read the seeds"),
        ({"level": 1}, "needs a browser"),
        ({"interface": "mouse"}, "interface must be"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    with pytest.raises(ValueError, match=message):
        benchmark(**arguments)


def test_the_manuals_commands_and_code():
    page = PAGE.read_text(encoding="utf-8")
    commands = re.findall(r"^inspect eval (.*)", page, re.MULTILINE)
    assert commands
    for name, *words in map(shlex.split, commands):
        arguments = dict(after.split("=") for flag, after in pairwise(words) if flag == "-T")
        assert name == "workarena_pp/benchmark"
        assert benchmark(**yaml.safe_load("\n".join(map(": ".join, arguments.items()))) or {}).dataset
    (code,) = re.findall(r"```python\n(from inspect_ai.*?)```", page, re.DOTALL)
    names = {"MODEL": mock(lambda *_: reply(text="done"))}
    exec(code, names)
    assert {score_of(each).value for each in names["log"].samples} == {"I"}
