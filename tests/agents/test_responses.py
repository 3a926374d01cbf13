"""The Responses API. The official client talks to a server on loopback, which holds it to the API's rules."""

import json
import time
from types import SimpleNamespace

import pytest
from openai.types.responses import ResponseInputItemParam
from pydantic import TypeAdapter
from typer.testing import CliRunner

from workarena_pp import cli
from workarena_pp.agents import endpoint, openai
from workarena_pp.agents.base import AgentMisconfigured, Turn
from workarena_pp.agents.openai import OpenAIAgent
from workarena_pp.common.calls import parse_call
from workarena_pp.episodes.episode import build_episode
from workarena_pp.runs.acting import run_episode
from workarena_pp.runs.events import Recording
from workarena_pp.steps.step import perform
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, EpisodeKey, Observation, RunSettings, Usage

EPISODE = EpisodeKey("workarena_pp.L2-compose-mail", 0)
ITEM = TypeAdapter(ResponseInputItemParam)
# Encrypted text is URL-safe base 64, so it can look like a key.
SEALED = "gAAAA-sk-" + "Ab3_" * 10
USAGE = {
    "input_tokens": 900,
    "input_tokens_details": {"cached_tokens": 800, "cache_write_tokens": 50},
    "output_tokens": 10,
    "output_tokens_details": {"reasoning_tokens": 4},
    "total_tokens": 910,
}


def thinks(id="1", **more):
    return {"type": "reasoning", "id": f"rs_{id}", "summary": [], "encrypted_content": SEALED} | more


def says(text, id="1", **more):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {
        "type": "message",
        "id": f"msg_{id}",
        "role": "assistant",
        "status": "completed",
        "content": content,
    } | more


def calls(name="crm_search", arguments=(), id="1"):
    return {
        "type": "function_call",
        "id": f"fc_{id}",
        "call_id": f"call_{id}",
        "name": name,
        "arguments": json.dumps(dict(arguments)),
    }


def answer(*output, status="completed", **more):
    return 200, {
        "object": "response",
        "status": status,
        "output": output,
        "usage": USAGE,
        "error": None,
    } | more


def incomplete(reason, *output):
    return answer(*output, status="incomplete", incomplete_details={"reason": reason})


def failed(code):
    return answer(status="failed", error={"code": code, "message": "No."})


def refused(status, message, **more):
    return status, {"error": {"message": message, **more}}


def check_rules(request):
    assert request["store"] is False
    assert not {"messages", "max_tokens", "reasoning_effort", "previous_response_id"} & set(request)
    assert all(each["strict"] is False and each["name"] for each in request.get("tools", ()))
    items = request["input"]
    for item, after in zip(items, [*items[1:], {}], strict=True):
        ITEM.validate_python(item)
        if item.get("type") == "reasoning":
            assert item.get("encrypted_content") or item["content"]
            assert after["id"].partition("_")[2] == item["id"].partition("_")[2]
        if item.get("type") == "function_call":
            assert (after["type"], after["call_id"]) == ("function_call_output", item["call_id"])


DONE = answer(thinks("9"), says("done", "9"))


@pytest.fixture(autouse=True)
def rules(server, monkeypatch):
    monkeypatch.setattr(endpoint, "time", SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: None))
    yield
    assert server.path == "/v1/responses"
    for request in server.received:
        check_rules(request)


@pytest.fixture
def play(server):
    def play(*script, takeover_from=None, **options):
        server.script = list(script)
        agent = AgentSettings(name="openai", model="m", base_url=server.url, api="responses", **options)
        settings = RunSettings(agent=agent, interface="tools", screenshots=False, takeover_from=takeover_from)
        recording = Recording(EPISODE, settings)
        ended = run_episode(EPISODE, settings, lambda *_: OpenAIAgent(agent), recording.add)
        play.steps = recording.steps
        return recording.end(ended).result

    return play


def command(*words):
    outcome = CliRunner().invoke(cli.build(), list(map(str, words)), catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output


def run(server, out, *options):
    agent = "--agent", "openai", "--model", "m", "--base-url", server.url, "--api", "responses"
    command("run", *agent, "--out", out, *options)
    (result,) = Run(out).results()
    return result


@pytest.mark.slow
def test_function_calls_solve_a_task_and_the_reasoning_goes_back_but_into_no_export(server, tmp_path):
    mail = build_episode("L2-compose-mail", 0).instance.steps[0].values
    send = {"to": mail["correspondent"], "subject": mail["subject"], "body": mail["body"]}
    first = thinks(), says("Who is there?", phase="commentary"), calls("directory_search")
    server.script = [
        answer(*first, thinks("x"), calls(id="x")),
        answer(thinks("2"), calls("mail_send", send, "2")),
        DONE,
    ]
    options = "--reasoning-effort", "high", "--extra-body", '{"reasoning": {"summary": "auto"}}'
    task = "--interface", "tools", "--task", "L2-compose-mail"
    result = run(server, tmp_path / "run", *task, *options, "--max-output-tokens", 99)
    assert result.status == "success"
    assert result.usage == Usage(
        input_tokens=2700, cached_tokens=2400, cache_write_tokens=150, output_tokens=30, reasoning_tokens=12
    )
    _, second, third = server.received
    assert (third["reasoning"], third["max_output_tokens"]) == ({"summary": "auto", "effort": "high"}, 99)
    assert third["include"] == ["reasoning.encrypted_content"]
    assert second["input"][2:5] == list(first)
    assert third["input"][:7] == [*second["input"], thinks("2")]
    for format in ("openai", "trl"):
        command("export", tmp_path / "run", "--format", format, "--out", tmp_path / format)
    rows = [
        each.read_text()
        for each in (tmp_path / "openai", *(tmp_path / "trl").rglob("*.jsonl"), tmp_path / "trl")
        if each.is_file()
    ]
    assert all("Who is there?" in each and SEALED not in each for each in rows)
    assert len(rows) == 2


@pytest.mark.slow
def test_a_shift_that_outgrows_the_context_and_the_cap_is_won(server, tmp_path):
    task = "--interface", "tools", "--task", "L3-desk-4"
    command("run", "--agent", "oracle", *task, "--out", tmp_path / "oracle")
    oracle = Run(tmp_path / "oracle")
    steps = oracle.trace(*oracle.results()).steps
    waiting = iter(enumerate(steps))

    def model(request):
        if len(json.dumps(request)) > 100_000:
            return refused(400, "Too long.", code="context_length_exceeded")
        at, step = next(waiting)
        call = parse_call(step.action)
        return answer(thinks(at), says(step.thought, at), calls(call.name, call.kwargs, at))

    server.script, out = [model], tmp_path / "run"
    options = *task, "--input-price", 0, "--output-price", 100_000
    with pytest.raises(AssertionError, match="1 of 1 episodes unfinished"):
        run(server, out, *options, "--max-cost", len(steps) - 5)
    result = run(server, out, *options)
    assert (result.status, result.steps, result.usage) == ("success", len(steps), Run(out).spent())
    assert Run(out).trace(result).steps[-1].token_budget < 40_000
    del server.received[:-3]  # Checking them all against the API's types would take long.


@pytest.mark.slow
def test_a_conversation_in_a_browser_carries_the_reasoning(server, tmp_path):
    episode = build_episode("L1-report-value", 0)
    first = thinks(), says("Thought: I look.\nAction: noop(0)")
    reply = perform(episode.instance.steps, episode.portal).text
    server.script = [answer(*first), answer(says(f"Action: send_msg_to_user({reply!r})"))]
    result = run(server, tmp_path, "--task", "L1-report-value", "--conversation", "--no-screenshots")
    assert result.status == "success"
    assert server.received[1]["input"][2:4] == list(first)


def test_a_screenshot_is_sent_as_an_image(server):
    server.script = [
        answer(thinks(), says("Thought: There.", phase="commentary"), says("Action: click('a1')"))
    ]
    settings = AgentSettings(
        name="openai", model="m", base_url=server.url, api="responses", observation="axtree+screenshot"
    )
    choice = OpenAIAgent(settings).act(Turn("Save.", Observation(axtree="[a1] button"), screenshot=b"PNG"))
    assert (choice.thought, choice.action, choice.echo) == ("There.", "click('a1')", None)
    text, image = server.received[0]["input"][1]["content"]
    assert (text["type"], "[a1] button" in text["text"]) == ("input_text", True)
    assert image == {"type": "input_image", "image_url": "data:image/png;base64,UE5H", "detail": "auto"}


REFUSAL = says("") | {"content": [{"type": "refusal", "refusal": "I won't."}]}
FAULTS = {
    "failed": (failed("server_error"), "error"),
    "failed without a reason": (answer(says("I will"), status="failed"), "error"),
    "a rate limit": (failed("rate_limit_exceeded"), "error"),
    "cancelled": (answer(says("I will"), status="cancelled"), "error"),
    "incomplete through the server": (incomplete("upstream_lost", says("I will")), "error"),
    "no response": ((200, {"id": "x"}), "error"),
    "no object": ((200, b"[]"), "error"),
    "a refusal": (answer(REFUSAL), "refused"),
    "a filter": (incomplete("content_filter", says("I will")), "refused"),
    "a flagged prompt": (failed("invalid_prompt"), "refused"),
    "a policy": (failed("misalignment_policy_violation"), "refused"),
    "reasoning that used up the limit": (incomplete("max_output_tokens", thinks()), "agent_failed"),
    "a call that was cut off": (incomplete("max_output_tokens", calls()), "agent_failed"),
    "nothing": (answer(), "agent_failed"),
    "only a remark": (answer(says("I will look.", phase="commentary")), "agent_failed"),
    "a malformed call": (answer(calls() | {"arguments": "{"}), "agent_failed"),
}


@pytest.mark.parametrize(("fault", "ending"), FAULTS.values(), ids=FAULTS)
def test_whose_fault_an_answer_is(play, server, fault, ending):
    assert play(fault).ending == ending
    if ending != "error":
        assert len(server.received) == (1 if ending == "refused" else openai.ASKS)
    assert play(fault, DONE).ending == ("refused" if ending == "refused" else "finished")


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (refused(404, "Not Found"), "leave out --api responses"),
        (refused(400, "Unsupported parameter: 'reasoning.effort'."), "reasoning.effort"),
        (failed("insufficient_quota"), "insufficient_quota"),
        (failed("context_length_exceeded"), "No shorter prompt"),
    ],
)
def test_a_wrong_setting_stops_the_run(play, fault, advice):
    with pytest.raises(AgentMisconfigured, match=advice):
        play(fault)


def test_a_server_that_refuses_its_own_reasoning_stops_the_run(play):
    with pytest.raises(AgentMisconfigured, match="could not be verified"):
        play(
            lambda request: (
                refused(400, "It could not be verified.")
                if SEALED in str(request)
                else answer(thinks(), calls())
            )
        )


def test_an_error_that_readable_reasoning_sets_off_counts(play):
    readable = thinks(encrypted_content=None, content=[{"type": "reasoning_text", "text": "Forbidden"}])
    result = play(
        answer(readable, calls()),
        lambda request: refused(403, "No.") if "Forbidden" in str(request) else DONE,
    )
    assert result.ending == "agent_failed"


def test_reasoning_that_only_a_store_could_bring_back_is_not_sent(play, server):
    play(answer(thinks(encrypted_content=None), says("Hm."), calls()), DONE)
    assert not any("id" in each for each in server.received[1]["input"])


def test_a_model_that_does_not_reason_is_not_asked_to_encrypt_it(play):
    unable = refused(400, "Encrypted content is not supported with this model.", param="include")
    assert play(lambda request: unable if "include" in request else answer(says("done"))).ending == "finished"


@pytest.mark.parametrize(
    "overflow", [failed("context_length_exceeded"), refused(400, "Your input exceeds the context window.")]
)
def test_in_an_overflow_reasoning_gives_way_but_the_latest(play, server, overflow):
    def model(request):
        if len(json.dumps(request)) > 60_000:
            return overflow
        id = len(server.received)
        return answer(thinks(id, encrypted_content="A" * 8000), calls(id=id)) if id < 12 else DONE

    assert play(model).ending == "finished"
    kinds = [each.get("type") for each in server.received[-1]["input"]]
    assert kinds.count("function_call") == len(play.steps) - 1 > kinds.count("reasoning")
    assert kinds[-3:] == ["reasoning", "function_call", "function_call_output"]


def test_the_oracles_call_takes_the_place_of_the_models(play, server):
    assert play(answer(thinks(), calls()), takeover_from=1).status == "success"
    made = next(each for each in server.received[1]["input"] if each.get("type") == "function_call")
    assert play.steps[0].action.startswith(made["name"] + "(")
