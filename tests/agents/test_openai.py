"""The official client talks to a scripted server on loopback."""

import base64
import gzip
import json
import socket
from pathlib import Path

import gymnasium
import pytest
from typer.testing import CliRunner

from workarena_pp import cli
from workarena_pp.agents import openai
from workarena_pp.agents.base import AgentFailure, AgentMisconfigured, AgentOutage, AgentRefused, Turn
from workarena_pp.agents.openai import OpenAIAgent
from workarena_pp.episodes.episode import build_episode
from workarena_pp.steps.step import perform
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, Observation, OpenTab, TraceStep, Usage

KEY = "sk-test-0123456789"
TURN = Turn("Press Save.", Observation(url="http://portal.test/", axtree="[a1] button 'Save'"))
GOOD = "Thought: There it is.\nAction: click('a1')"


def reply(content, finish_reason="stop", usage=True):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content},
    }
    counted = {"usage": {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}} if usage else {}
    return 200, {"id": "1", "object": "chat.completion", "model": "m", "choices": [choice], **counted}


def refusal(status, code=None, message="No."):
    return status, {"error": {"message": message, "type": "error", "param": None, "code": code}}


def act(server, *script, **settings):
    server.script = list(script)
    return OpenAIAgent(AgentSettings(name="openai", model="m", base_url=server.url, **settings)).act(TURN)


def test_the_loop_limit_ends_only_a_repeat_on_the_same_page(server):
    server.script = [reply(GOOD)]
    agent = OpenAIAgent(AgentSettings(name="openai", model="m", base_url=server.url, loop_limit=2))
    here, elsewhere = (
        TraceStep(observation=seen, action="click('a1')") for seen in (TURN.observation, Observation())
    )
    assert agent.act(Turn(TURN.goal, TURN.observation, [elsewhere, here, elsewhere])).action == "click('a1')"
    with pytest.raises(AgentFailure, match="same page, 3 times"):
        agent.act(Turn(TURN.goal, TURN.observation, [elsewhere, here, elsewhere, here]))


def test_the_loop_limit_ends_a_round_of_steps_only_if_none_of_them_is_new(server):
    server.script = [reply(GOOD)]
    agent = OpenAIAgent(AgentSettings(name="openai", model="m", base_url=server.url, loop_limit=1))
    here = TraceStep(observation=TURN.observation, action="click('a1')")
    first, second = (TraceStep(observation=Observation(), action=f"fill('a2', '{n}')") for n in (1, 2))
    assert agent.act(Turn(TURN.goal, TURN.observation, [here, first, here, second])).action == "click('a1')"
    with pytest.raises(AgentFailure, match="same page, 2 times"):
        agent.act(Turn(TURN.goal, TURN.observation, [here, first, here, first]))


def test_the_loop_limit_lets_a_model_that_sees_the_screen_scroll_on(server):
    server.script = [reply("Action: scroll_at(9, 9, 0, 500)")]
    settings = {"observation": "screenshot", "actions": "coord", "loop_limit": 1}
    agent = OpenAIAgent(AgentSettings(name="openai", model="m", base_url=server.url, **settings))
    top, lower = (Observation(marks={"a1": (0, y, 50, 20)}) for y in (600, 100))
    history = [TraceStep(observation=top, action="scroll_at(9, 9, 0, 500)")]
    assert agent.act(Turn(TURN.goal, lower, history, b"PNG")).action == "scroll_at(9, 9, 0, 500)"
    with pytest.raises(AgentFailure, match="same page, 2 times"):
        agent.act(Turn(TURN.goal, top, history, b"PNG"))


def test_the_loop_limit_sees_through_the_count_of_calls_at_the_desk(server):
    server.script = [reply(GOOD)]
    agent = OpenAIAgent(AgentSettings(name="openai", model="m", base_url=server.url, loop_limit=1))
    with gymnasium.make("workarena_pp.L2-desk-1", interface="tools") as env:
        env.reset(seed=0)
        first, again = (Observation(result=env.step("no_such_tool()")[0]["result"]) for _ in range(2))
    assert first != again
    with pytest.raises(AgentFailure, match="same page, 2 times"):
        agent.act(Turn(TURN.goal, again, [TraceStep(observation=first, action="click('a1')")]))


def test_a_reply_becomes_a_decision(server):
    decision = act(server, reply(GOOD), temperature=0)
    assert (decision.thought, decision.action) == ("There it is.", "click('a1')")
    assert decision.usage == Usage(input_tokens=100, output_tokens=7)
    (request,) = server.received
    assert request | {"messages": ...} == {"model": "m", "temperature": 0, "messages": ...}
    assert server.authorization == f"Bearer {KEY}"


def test_a_local_server_needs_no_key_and_need_not_count_tokens(server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert act(server, reply(GOOD, usage=False)).usage is None


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (reply("I would press Save. \ud83d"), "no action"),
        (reply(None), "no action"),
        (reply("Perhaps\nclick('a9')\nor", "length"), "cut off"),
    ],
)
def test_an_unusable_reply_is_asked_for_again(server, bad, complaint):
    decision = act(server, bad, reply(GOOD))
    assert (decision.action, decision.usage.input_tokens) == ("click('a1')", 200)
    first, second = (request["messages"] for request in server.received)
    assert second[:2] == first
    assert complaint in second[3]["content"]


def test_bad_output_every_time_is_the_agents_failure(server):
    with pytest.raises(AgentFailure, match="Hmm") as failure:
        act(server, reply("Hmm."))
    assert failure.value.usage.output_tokens == 3 * 7


def test_rate_limits_and_brief_outages_are_waited_out(server):
    script = refusal(429, "rate_limit_exceeded"), refusal(503), reply(GOOD)
    assert act(server, *script).action == "click('a1')"


@pytest.mark.parametrize(
    ("answer", "meaning", "words"),
    [
        (refusal(429, "rate_limit_exceeded"), AgentOutage, "429"),
        (refusal(500), AgentOutage, "500"),
        ((200, {"error": {"message": "Upstream is down"}}), AgentOutage, "Upstream is down"),
        ((200, b'{"choices": ['), AgentOutage, "No answer"),
        (refusal(401, "invalid_api_key", f"Wrong key {KEY}"), AgentMisconfigured, "Check OPENAI_API_KEY"),
        (refusal(404, "model_not_found"), AgentMisconfigured, "Check --model"),
        (refusal(429, "insufficient_quota"), AgentMisconfigured, "refused a request"),
        (refusal(400, "context_length_exceeded"), AgentMisconfigured, "No shorter prompt"),
        (refusal(400, "content_filter"), AgentRefused, "refused"),
    ],
)
def test_what_an_error_means(server, answer, meaning, words):
    with pytest.raises(meaning, match=words) as raised:
        act(server, answer)
    assert KEY not in str(raised.value)


def test_a_server_that_is_not_listening_is_an_outage(server, monkeypatch):
    monkeypatch.setattr(openai, "RETRIES", 0)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        with pytest.raises(AgentOutage):
            act(server)


def test_the_output_limit_takes_the_name_that_the_model_knows(server):
    renamed = refusal(400, "unsupported_parameter", "Use 'max_completion_tokens' instead of 'max_tokens'.")
    act(server, renamed, reply(GOOD), max_output_tokens=50)
    limits = [{name: each[name] for name in each if name.startswith("max")} for each in server.received]
    assert limits == [{"max_tokens": 50}, {"max_completion_tokens": 50}]


def command(*words):
    return CliRunner().invoke(cli.build(), [str(word) for word in words])


def run(server, out, *options):
    agent = "--agent", "openai", "--model", "m", "--base-url", server.url
    return command("run", *agent, "--task", "L1-report-value", "--out", out, *options)


def test_a_wrong_key_stops_the_run_at_once(server, tmp_path):
    server.script = [refusal(401, "invalid_api_key")]
    outcome = run(server, tmp_path, "--seeds", "0-9", "--no-screenshots")
    assert "Check OPENAI_API_KEY" in str(outcome.exception)
    assert len(server.received) == 1
    assert Run(tmp_path).results() == []


def test_a_server_that_stalls_past_the_deadline_is_not_the_agents_failure(server, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        server.url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        assert run(server, tmp_path, "--deadline", 1, "--no-screenshots").exit_code == 1
    assert [result.status for result in Run(tmp_path).results()] == ["error"]


def test_a_model_that_idles_past_the_deadline_fails(server, tmp_path):
    server.script = [reply("Thought: I wait.\nAction: noop(9000)")]
    assert run(server, tmp_path, "--deadline", 4, "--no-screenshots").exit_code == 0
    assert [result.ending for result in Run(tmp_path).results()] == ["out_of_time"]


def run_with_tools(server, out, *options):
    agent = "--agent", "openai", "--model", "m", "--base-url", server.url
    command("run", *agent, "--interface", "tools", "--task", "L2-compose-mail", "--out", out, *options)
    return [result.ending for result in Run(out).results()]


@pytest.mark.slow
def test_a_model_that_thinks_past_the_deadline_fails(server, tmp_path):
    server.script = [lambda request: ("max_tokens" in request or server.closing.wait()) and reply("OK")]
    assert run_with_tools(server, tmp_path, "--deadline", 4) == ["out_of_time"]


@pytest.mark.slow
def test_waiting_out_a_rate_limit_does_not_use_up_the_deadline(server, tmp_path):
    server.script = [refusal(429, message="Please retry in 6s."), reply("done")]
    assert run_with_tools(server, tmp_path, "--deadline", 5) == ["finished"]


@pytest.mark.slow
def test_a_key_that_the_server_echoes_is_in_no_file(server, tmp_path):
    server.script = [
        reply(f"Thought: {KEY}\nAction: goto('http://portal.test/nav/list/user?q={KEY}')"),
        reply(f"Thought: Once more.\nAction: send_msg_to_user('Answer: {KEY}')"),
    ]
    assert run(server, tmp_path, "--no-screenshots").exit_code == 0
    assert command("report", tmp_path, "--html", tmp_path / "report.html").exit_code == 0
    files = [each for each in tmp_path.rglob("*") if each.is_file()]
    stored = b"".join(
        gzip.decompress(each.read_bytes()) if each.suffix == ".gz" else each.read_bytes() for each in files
    )
    assert b"$OPENAI_API_KEY" in stored
    assert KEY.encode() not in stored


def test_a_long_address_or_many_tabs_do_not_stop_the_run(server):
    tabs = tuple(OpenTab(title="Home", url=f"http://portal.test/?{'a' * 9000}") for _ in range(20))
    turn = Turn(
        TURN.goal,
        TURN.observation.model_copy(update={"tabs": tabs}),
        [TraceStep(observation=Observation(), action="new_tab()")],
    )
    server.script = [reply(GOOD)]
    OpenAIAgent(AgentSettings(name="openai", model="m", base_url=server.url, token_budget=3000)).act(turn)
    sent = "".join(each["content"] for each in server.received[0]["messages"])
    assert len(sent) <= 3000 * 2.5
    assert TURN.observation.axtree in sent


def test_a_control_request_keeps_the_goal_and_the_image_but_no_word_of_the_models(server):
    history = [TraceStep(observation=Observation(), thought="Forbidden", action="fill('a2', 'Forbidden')")]
    turn = Turn(TURN.goal, Observation(axtree="[a2] textbox value='Forbidden'"), history, b"PNG")
    server.script = [lambda request: refusal(400) if "Forbidden" in str(request) else reply("OK")]
    settings = AgentSettings(name="openai", model="m", base_url=server.url, observation="axtree+screenshot")
    with pytest.raises(AgentFailure, match="Status 400"):
        OpenAIAgent(settings).act(turn)
    (text, image), (control_text, control_image) = (
        each["messages"][1]["content"] for each in server.received[:2]
    )
    assert (control_image, TURN.goal in control_text["text"]) == (image, True)
    assert len(control_text["text"]) >= len(text["text"]) - 50


@pytest.mark.parametrize("observation", ["axtree", "som"])
def test_exports_hold_the_very_requests_of_the_agent(server, tmp_path, observation):
    episode = build_episode("L1-report-value", 0)
    answer = perform(episode.instance.steps, episode.portal).text
    replies = [
        "Thought: A bid that is not there.\nAction: click('a99999')",
        "Thought: I look elsewhere.\nAction: goto('http://portal.test/nav/list/user')",
        f"Thought: The chart said so.\nAction: send_msg_to_user({answer!r})",
    ]
    server.script = [reply(each) for each in replies]
    folder = tmp_path / "run"
    assert run(server, folder, "--observation", observation, "--token-budget", 5000).exit_code == 0
    assert all(KEY.encode() not in file.read_bytes() for file in folder.glob("*.json*"))
    # The step that failed is history to the others, but nothing to learn.
    wanted = [
        [*request["messages"], {"role": "assistant", "content": text}]
        for request, text in zip(server.received, replies, strict=True)
    ][1:]

    def exported(format):
        out = tmp_path / format
        assert command("export", folder, "--format", format, "--out", out).exit_code == 0
        return [
            json.loads(line)
            for line in (out / "train.jsonl" if out.is_dir() else out).read_text().splitlines()
        ]

    assert [row["messages"] for row in exported("openai")] == wanted
    if observation == "axtree":
        assert [row["prompt"] + row["completion"] for row in exported("trl")] == wanted
        return
    for row, (system, user, assistant) in zip(exported("trl-vision"), wanted, strict=True):
        text, image = user["content"]
        texts = [message["content"][0]["text"] for message in row["prompt"] + row["completion"]]
        assert texts == [system["content"], text["text"], assistant["content"]]
        assert Path(*row["images"]).read_bytes() == base64.b64decode(image["image_url"]["url"].split(",")[1])


def calls(*functions, content=None):
    status, body = reply(content, "tool_calls")
    body["choices"][0]["message"]["tool_calls"] = [
        {"id": f"c{at}", "type": "function", "function": {"name": name, "arguments": arguments}}
        for at, (name, arguments) in enumerate(functions)
    ]
    return status, body


def test_native_function_calls_solve_an_office_task(server, tmp_path):
    mail = build_episode("L2-compose-mail", 0).instance.steps[0].values
    send = json.dumps({"to": mail["correspondent"], "subject": mail["subject"], "body": mail["body"]})
    server.script = [
        calls(("directory_search", "{")),
        calls(("directory_search", ""), ("crm_search", "{}"), content="Who is there?"),
        calls(("mail_send", '{"to": "nobody"}')),
        calls(("mail_send", send)),
        reply("<think>Finished.</think>It is sent."),
    ]
    agent = "--agent", "openai", "--model", "m", "--base-url", server.url
    outcome = command("run", *agent, "--interface", "tools", "--task", "L2-compose-mail", "--out", tmp_path)
    assert outcome.exit_code == 0
    (result,) = Run(tmp_path).results()
    assert (result.status, result.steps, result.action_errors) == ("success", 4, 1)
    assert "cannot be read" in server.received[1]["messages"][-1]["content"]
    last = server.received[-1]
    assert "mail_send" in [each["function"]["name"] for each in last["tools"]]
    system, _, asked, answered, _, refused, _, sent = last["messages"]
    assert "2025-03-13" in system["content"]
    (made,) = asked["tool_calls"]
    assert (asked["content"], made["function"]["name"]) == ("Who is there?", "directory_search")
    assert (answered["role"], answered["tool_call_id"]) == ("tool", made["id"])
    assert "subject: Field required" in refused["content"]
    assert mail["correspondent"] in sent["content"]


def test_results_are_left_out_from_the_middle_to_fit_the_budget(server):
    steps = [
        TraceStep(observation=Observation(result=f"{at} " * 500), action="crm_search()") for at in range(9)
    ]
    turn = Turn(
        "Goal",
        Observation(result="latest"),
        steps,
        tools=[{"type": "function", "function": {"name": "crm_search"}}],
    )
    server.script = [reply("done")]
    OpenAIAgent(AgentSettings(name="openai", model="m", base_url=server.url, token_budget=3000)).act(turn)
    results = [each["content"] for each in server.received[0]["messages"] if each["role"] == "tool"]
    assert (results[0][0], results[-1]) == ("1", "latest")
    assert "left out" in results[4]


def test_an_episodes_row_is_the_conversation_that_the_agent_holds(server, tmp_path):
    episode = build_episode("L1-report-value", 0)
    answer = perform(episode.instance.steps, episode.portal).text
    replies = ["Action: noop(0)", "Action: click('a99999')", f"Action: send_msg_to_user({answer!r})"]
    server.script = [reply(each) for each in replies]
    assert run(server, tmp_path / "run", "--observation", "compact", "--conversation").exit_code == 0
    out = tmp_path / "rows"
    said = command(
        "export", tmp_path / "run", "--format", "openai", "--rows", "episodes", "--out", out
    ).output
    messages = json.loads(out.read_text())["messages"]
    assert [each.pop("weight", 1) for each in messages[2::2]] == [1, 0, 1]
    assert [request["messages"] for request in server.received] == [messages[:end] for end in (2, 4, 6)]
    assert messages[5]["content"].startswith("Error: ")
    assert "--observation compact --conversation --token-budget" in said


@pytest.mark.parametrize("budget", [1000, 1500, 4000])
def test_a_conversation_keeps_to_its_budget_and_keeps_the_goal_and_the_page(server, budget):
    page = Observation(axtree="[a1] button 'Save'\n" * 100)
    history = [TraceStep(observation=page, thought="Hm. " * 20, action="click('a1')")] * 30
    server.script = [reply(GOOD)]
    settings = AgentSettings(
        name="openai", model="m", base_url=server.url, conversation=True, token_budget=budget
    )
    OpenAIAgent(settings).act(Turn("Press Save.", page, history))
    messages = server.received[0]["messages"]
    assert sum(len(each["content"]) for each in messages) <= budget * 2.5
    assert [each["role"] for each in messages[1:]] == ["user", "assistant"] * (len(messages) // 2 - 1) + [
        "user"
    ]
    assert "Press Save." in messages[1]["content"]
    assert "[a1] button" in messages[-1]["content"]
