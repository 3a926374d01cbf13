"""What each family of models sends, read without a browser."""

import json
import random

import numpy as np
import pytest
from openai.types.chat import ChatCompletionMessage
from openai.types.responses import ResponseComputerToolCall, ResponseOutputMessage

from workarena_pp.common.screens import Screen
from workarena_pp.env.computer.device_state import DeviceState
from workarena_pp.env.computer.envelopes import actions_in, as_text
from workarena_pp.env.computer.gestures import Gesture
from workarena_pp.env.computer.strokes import strokes_of
from workarena_pp.env.computer.tool import OFFERED
from workarena_pp.env.computer.vocabulary import SELECT_ALL, gestures_of

MIDDLE = ((640, 360),)
CLICK = Gesture("click", MIDDLE)
LOOK = Gesture("look")
LEFT_CLICK = {"action": "left_click", "coordinate": [640, 360]}
ON_GRID = {"action": "left_click", "coordinate": [500, 500]}


def read(action, actions="pixels"):
    return [each for sent in actions_in(as_text(action)) for each in gestures_of(sent, Screen(actions))]


def press(key, *held):
    return Gesture("press", text=key, held=held)


def scroll(right, down, at=MIDDLE):
    return Gesture("scroll", at, distance=(right, down))


def gemini(name, **args):
    return {"function_call": {"name": name, "args": args}, "thought_signature": b"\xff"}


OPENAI = [
    ({"type": "click", "button": "left", "x": 640, "y": 360, "keys": None}, [CLICK]),
    (
        {"type": "click", "button": "wheel", "x": 640, "y": 360, "keys": ["SHIFT"]},
        [Gesture("click", MIDDLE, held=("Shift",), button="middle")],
    ),
    ({"type": "click", "button": "back", "x": 0, "y": 0}, [Gesture("back")]),
    ({"type": "double_click", "x": 640, "y": 360}, [Gesture("click", MIDDLE, clicks=2)]),
    ({"type": "drag", "path": [{"x": 1, "y": 2}, {"x": 3, "y": 4}]}, [Gesture("drag", ((1, 2), (3, 4)))]),
    ({"type": "keypress", "keys": ["CTRL", "A"]}, [press("A", "Control")]),
    ({"type": "keypress", "keys": ["META", "a"]}, [SELECT_ALL]),
    ({"type": "keypress", "keys": ["ARROWDOWN", "ENTER"]}, [press("ArrowDown"), press("Enter")]),
    ({"type": "scroll", "x": 640, "y": 360, "scroll_x": 0, "scroll_y": 5}, [scroll(0, 5)]),
    ({"type": "type", "text": "Action: click()"}, [Gesture("type", text="Action: click()")]),
    ([{"type": "move", "x": 640, "y": 360}, {"type": "wait"}], [Gesture("move", MIDDLE), LOOK]),
]
ANTHROPIC = [
    (LEFT_CLICK, [CLICK]),
    ({"type": "tool_use", "id": "t", "name": "computer", "input": LEFT_CLICK}, [CLICK]),
    (
        {"type": "tool_use", "id": "t", "name": "triple_click", "input": {"coordinate": [640, 360]}},
        [Gesture("click", MIDDLE, clicks=3)],
    ),
    (LEFT_CLICK | {"text": "ctrl+shift"}, [Gesture("click", MIDDLE, held=("Control", "Shift"))]),
    ({"action": "key", "text": "Page_Down", "repeat": 2}, [press("PageDown")] * 2),
    ({"action": "key", "text": "ctrl+a BackSpace"}, [press("a", "Control"), press("Backspace")]),
    ({"action": "key", "text": "ctrl++"}, [press("+", "Control")]),
    ({"action": "hold_key", "text": "shift", "duration": 300}, [press("Shift")]),
    (
        {"action": "scroll", "coordinate": [640, 360], "scroll_direction": "up", "scroll_amount": 3},
        [scroll(0, -300)],
    ),
    ({"action": "zoom", "region": [0, 0, 1280, 360]}, [Gesture("zoom", ((0, 0), (1279, 360)))]),
    (
        {"action": "left_click_drag", "start_coordinate": [1, 2], "coordinate": [640, 360]},
        [Gesture("drag", ((1, 2), *MIDDLE))],
    ),
    (
        [
            {"type": "thinking", "thinking": "Hm."},
            {"type": "text", "text": "I click."},
            {"type": "tool_use", "name": "computer", "input": LEFT_CLICK},
        ],
        [CLICK],
    ),
    ([{"type": "text", "text": "Answer: 3", "citations": None}], [Gesture("answer", text="Answer: 3")]),
]
GEMINI = [
    (gemini("click_at", x=500, y=500), [CLICK]),
    (gemini("click", x=500, y=500, intent="Open it"), [CLICK]),
    (
        gemini("type_text_at", x=500, y=500, text="a"),
        [CLICK, SELECT_ALL, press("Delete"), Gesture("type", text="a"), press("Enter")],
    ),
    (
        gemini("type_text_at", x=500, y=500, text="a", press_enter=False, clear_before_typing=False),
        [CLICK, Gesture("type", text="a")],
    ),
    (gemini("type", text="a", intent=""), [Gesture("type", text="a")]),
    (gemini("key_combination", keys="Control+C"), [press("C", "Control")]),
    (gemini("scroll_document", direction="down"), [scroll(0, 576)]),
    (gemini("scroll_at", x=500, y=500, direction="left", magnitude=500), [scroll(-640, 0)]),
    (gemini("scroll", x=500, y=500, direction="down", magnitude_in_pixels=250, intent=""), [scroll(0, 250)]),
    (
        gemini("drag_and_drop", x=0, y=0, destination_x=500, destination_y=500),
        [Gesture("drag", ((0, 0), *MIDDLE))],
    ),
    (gemini("navigate", url="portal.test/nav/home"), [Gesture("goto", text="http://portal.test/nav/home")]),
    (
        {"role": "model", "parts": [{"text": "Hm.", "thought": True}, {"text": "done"}]},
        [Gesture("answer", text="done")],
    ),
]
QWEN = [
    (
        f'I click.\n<tool_call>\n{{"name": "computer_use", "arguments": {json.dumps(ON_GRID)}}}\n</tool_call>',
        [CLICK],
    ),
    (
        "<tool_call>\n<function=computer_use>\n<parameter=action>\ntype\n</parameter>\n"
        "<parameter=text>\n12\n</parameter>\n</function>\n</tool_call>",
        [Gesture("type", text="12")],
    ),
    ({"action": "scroll", "pixels": 300}, [scroll(0, -300, at=())]),
    ({"action": "scroll", "pixels": -5}, [scroll(0, 500, at=())]),
    ({"action": "hscroll", "pixels": 300}, [scroll(300, 0, at=())]),
    ({"action": "key", "keys": ["ctrl", "a"]}, [press("a", "Control")]),
    ({"action": "terminate", "status": "success"}, [Gesture("answer", text="done")]),
    ({"action": "terminate", "status": "failure"}, [Gesture("infeasible")]),
]
UI_TARS = [
    ("Thought: Not click(it).\nAction: click(point='<point>644 364</point>')", [CLICK]),
    ("left_double(start_box='<|box_start|>(644,364)<|box_end|>')", [Gesture("click", MIDDLE, clicks=2)]),
    ("right_single(start_box='[640, 360, 648, 368]')", [Gesture("click", MIDDLE, button="right")]),
    ("hotkey(key='ctrl c')\n\ntype(content='a\\n')", [press("c", "Control"), Gesture("type", text="a\n")]),
    ("scroll(point='<point>644 364</point>', direction='down')", [scroll(0, 300)]),
    ("finished(content='Answer: 3')", [Gesture("answer", text="Answer: 3")]),
]
OURS = [
    ("computer(action='left_click', coordinate=[640, 360])", [CLICK]),
    ({"action": "left_click", "coordinate": np.array([640, 360])}, [CLICK]),
    ("send_msg_to_user('<tool_call>')", [Gesture("answer", text="<tool_call>")]),
    ("report_infeasible(reason='Blocker: Color')", [Gesture("infeasible", text="Blocker: Color")]),
    ("noop(5)", [LOOK]),
]


@pytest.mark.parametrize(("action", "gestures"), [*OPENAI, *ANTHROPIC, *GEMINI, *UI_TARS, *OURS])
def test_an_action_in_pixels_or_of_a_shape_that_decides(action, gestures):
    assert read(action) == gestures


@pytest.mark.parametrize(("action", "gestures"), [*QWEN, *GEMINI, ("click(point='500 500')", [CLICK])])
def test_an_action_on_the_grid(action, gestures):
    assert read(action, "grid") == gestures


def test_the_objects_of_openais_client_are_taken_as_they_come():
    call = {
        "type": "computer_call",
        "id": "a",
        "call_id": "b",
        "pending_safety_checks": [],
        "status": "completed",
    }
    batch = ResponseComputerToolCall(**call, actions=[OPENAI[0][0], {"type": "screenshot"}])
    text = [{"type": "output_text", "text": "done", "annotations": []}]
    message = ResponseOutputMessage(
        id="m", type="message", role="assistant", status="completed", content=text
    )
    assert read([{"type": "reasoning", "summary": []}, message, batch], "grid") == [CLICK, LOOK]
    assert read(batch.actions[0]) == read(ResponseComputerToolCall(**call, action=OPENAI[0][0])) == [CLICK]
    assert read([message]) == [Gesture("answer", text="done")]
    function = {"name": "computer", "arguments": json.dumps(LEFT_CLICK)}
    calls = [{"id": "c", "type": "function", "function": function}]
    assert read(ChatCompletionMessage(role="assistant", content="I click.", tool_calls=calls)) == [CLICK]
    assert read(ChatCompletionMessage(role="assistant", content=UI_TARS[0][0])) == [CLICK]


@pytest.mark.parametrize(
    ("action", "error"),
    [
        ("I think that I am done.", "no action here"),
        (None, "no action here"),
        ({}, "names no action"),
        ('{"action": "left_click"', "not valid JSON"),
        ("computer(action={'text': 'a', 1: 2})", "names no action"),
        ("click('a12')", "takes no bid"),
        ("computer(coordinate=[1, 2])", "needs an action"),
        ({"action": "teleport"}, "no action 'teleport'"),
        ({"action": "left_click", "position": [1, 2]}, "no argument 'position'"),
        (
            {"action": "left_click", "coordinate": [500, 900]},
            "off the screen. Points are in 1280 by 720 pixels",
        ),
        ({"action": "left_click", "coordinate": [-1, 5]}, "off the screen"),
        ({"action": "left_click", "coordinate": [float("nan"), 5]}, "at most"),
        ({"action": "left_click", "coordinate": ["1", 5]}, "must be a number"),
        ({"type": "click", "x": 5}, "must be a number"),
        (LEFT_CLICK | {"text": "Submit"}, "Unknown key"),
        ({"action": "key", "text": "a", "repeat": 101}, "1 to 100 keys"),
        ({"action": "key"}, "needs a key"),
        ({"action": "scroll", "scroll_amount": 3}, "needs scroll_direction"),
        ({"action": "scroll", "direction": "down", "scroll_amount": -3}, "cannot be negative"),
        ({"action": "zoom", "region": [9, 9, 1, 1]}, "left, top, right, bottom"),
        ({"type": "drag", "path": [[1, 1]] * 101}, "100 points"),
        ([LEFT_CLICK] * 51, "50 actions at most"),
        ("[" * 50_000, "nested too deeply"),
        ({"action": "type", "text": "a" * 100_000}, "100,000 characters"),
        ({"role": "assistant", "content": "Action: click(point="}, "no action here"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_action_is_refused_with_its_cause(action, error):
    with pytest.raises(ValueError, match=error):
        read(action)


@pytest.mark.parametrize(
    "reply",
    [
        lambda long: [{"type": "thinking", "thinking": long, "signature": long}, ANTHROPIC[1][0]],
        lambda long: [{"type": "reasoning", "summary": [], "encrypted_content": long}, OPENAI[0][0]],
        lambda long: {"role": "model", "parts": [{"text": long, "thought": True}, GEMINI[0][0]]},
        lambda long: {"role": "assistant", "reasoning_content": long, "content": UI_TARS[0][0]},
    ],
)
def test_long_reasoning_does_not_cost_a_reply_its_action(reply):
    assert read(reply("a" * 100_001)) == [CLICK]


def test_a_reason_in_qwens_tags_may_begin_as_json_does():
    call = "<tool_call><function=report_infeasible><parameter=reason>3 are missing</parameter></function>"
    assert read(call) == [Gesture("infeasible", text="3 are missing")]


def test_a_batch_cannot_press_keys_until_a_run_takes_the_browser_for_hung():
    most = strokes_of(read(gemini("type_text_at", x=1, y=1, text="a\t" * 300)), [])
    assert strokes_of([press("F5")] * 97, most)
    with pytest.raises(ValueError, match="400 keys"):
        strokes_of([press("F5")] * 98, most)


def test_every_offered_action_is_known():
    given = {
        "coordinate": [1, 2],
        "text": "shift",
        "scroll_direction": "up",
        "region": [0, 0, 9, 9],
        "url": "a",
    }
    assert all(read(given | {"action": name}) for name in OFFERED)


def test_a_damaged_action_is_read_or_refused_and_never_crashes():
    draw = random.Random(0)
    odd = [
        None,
        True,
        -1,
        1e308,
        10**30,
        "",
        "x",
        "ctrl+",
        [],
        [[]],
        [1],
        [1, 2],
        {},
        {"x": 1},
        {"action": 1},
    ]

    def damaged(value):
        if isinstance(value, dict) and value and draw.random() < 0.85:
            key = draw.choice(list(value))
            return value | {key: damaged(value[key])}
        return (
            [damaged(each) for each in value]
            if isinstance(value, list) and draw.random() < 0.6
            else draw.choice(odd)
        )

    refused, actions = 0, [action for action, _ in (*OPENAI, *ANTHROPIC, *GEMINI, *QWEN[2:])]
    for _ in range(3000):
        try:
            read(damaged(draw.choice(actions)))
        except ValueError:
            refused += 1
    assert 1500 < refused < 3000


def test_what_is_held_carries_over_until_it_is_let_go():
    devices = DeviceState()

    def do(action, **arguments):
        (gesture,) = read({"action": action, **arguments})
        return devices.complete(gesture)

    do("key_down", key="Shift")
    do("mouse_move", coordinate=[640, 360])
    assert do("left_click") == Gesture("click", MIDDLE, held=("Shift",))
    do("key_up", key="shift")
    do("left_mouse_down")
    do("mouse_move", coordinate=[1, 2])
    assert do("left_mouse_up") == Gesture("drag", (*MIDDLE, (1, 2), (1, 2)))
    assert do("left_click_drag", coordinate=[640, 360]) == Gesture("drag", ((1, 2), *MIDDLE))
