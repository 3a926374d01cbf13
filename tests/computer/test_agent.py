"""What the openai agent makes of a computer-use model's reply, and how a recorded action is written again."""

import pytest

from tests.agents.conftest import server  # noqa: F401
from tests.computer.test_vocabulary import ANTHROPIC, GEMINI, OPENAI, QWEN, UI_TARS, read
from workarena_pp.agents.base import AgentMisconfigured, Turn
from workarena_pp.agents.openai import OpenAIAgent
from workarena_pp.common.screens import Screen
from workarena_pp.env.computer.recorded import as_offered
from workarena_pp.traces.format import AgentSettings, Observation, TraceStep

PAGE = Observation(url="http://portal.test/nav/home", axtree="[1] link 'A secret'")


def act(server, replies, history=(), **settings):  # noqa: F811
    server.script = [
        (200, {"choices": [{"message": {"content": each}, "finish_reason": "stop"}]}) for each in replies
    ]
    given = {"observation": "screenshot", "actions": "pixels"} | settings
    agent = OpenAIAgent(AgentSettings(name="openai", model="m", base_url=server.url, **given))
    return agent.act(Turn("A goal", PAGE, history, b"png"))


@pytest.mark.parametrize(("reply", "gestures"), [QWEN[1], UI_TARS[0], ("Answer: 3", UI_TARS[-1][1])])
def test_an_action_written_as_text_is_taken_and_other_text_is_the_message(server, reply, gestures):  # noqa: F811
    assert read(act(server, [reply]).action) == gestures


def test_a_damaged_action_is_asked_for_again_and_an_error_is_shown(server):  # noqa: F811
    failed = TraceStep(observation=PAGE, action="computer(action='fly')", error="ValueError: No flying.")
    choice = act(server, ["Action: click(point='1", "Thought: Here.\nAction: wait()"], [failed])
    assert (choice.thought, choice.action) == ("Here.", "computer(action='wait')")
    first, second = server.received
    assert first["messages"][-2]["content"] == f"Error: ValueError: No flying.\nURL: {PAGE.url}"
    assert "cannot be read" in second["messages"][-1]["content"]
    assert "A secret" not in str(server.received)


@pytest.mark.parametrize("settings", [{"observation": "som"}, {"conversation": True}, {"token_budget": 4600}])
def test_settings_that_cannot_work_stop_the_run(server, settings):  # noqa: F811
    with pytest.raises(AgentMisconfigured):
        act(server, ["done"], **settings)


def test_a_gesture_written_as_an_offered_call_is_read_back_the_same():
    gestures = [each for _, some in (*OPENAI, *ANTHROPIC, *GEMINI, *QWEN, *UI_TARS) for each in some]
    for gesture in gestures:
        (again,) = read(str(as_offered(gesture, Screen("pixels"))))
        assert repr(again.held) == repr(gesture.held).replace("OrMeta", "")
        assert vars(again) | {"held": ()} == vars(gesture) | {"held": ()}


def test_the_responses_api_gets_the_screenshots_and_the_functions(server):  # noqa: F811
    call = {"type": "function_call", "call_id": "c", "name": "computer", "arguments": '{"action": "wait"}'}
    server.script = [(200, {"status": "completed", "output": [call]})]
    given = {"observation": "screenshot", "actions": "grid", "api": "responses"}
    agent = OpenAIAgent(AgentSettings(name="openai", model="m", base_url=server.url, **given))
    earlier = TraceStep(observation=PAGE, action="computer(action='screenshot')")
    choice = agent.act(Turn("A goal", PAGE, [earlier], b"now", earlier_screenshots=[b"then"]))
    assert choice.action == "computer(action='wait')"
    (request,) = server.received
    assert str(request["input"]).count("input_image") == 2
    assert "grid of 0 to 1000" in request["tools"][0]["description"]
