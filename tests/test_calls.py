"""Reading calls out of an agent's text, for the browser, for the tools and from a model's reply."""

import gc
import random
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from browsergym.core.action.highlevel import HighLevelActionSet

from workarena_pp.agents.base import every_action
from workarena_pp.agents.replies import UnreadableReply, read_reply
from workarena_pp.common.calls import LONGEST_ACTION, Call, PastLimit, parse_call, read_call
from workarena_pp.env.actions import MOST_CALLS, code_for
from workarena_pp.env.keys import read_keys


def calls_run(action, actions=None):
    return code_for(action, (actions or every_action()).to_python_code).rpartition("\n\n\n")[2].strip()


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("'one\ntwo'", "one\ntwo"),
        ('"one\r\ntwo"', "one\ntwo"),
        ("'''one\ntwo'''", "one\ntwo"),
        ("r'one\\d\ntwo'", "one\\d\ntwo"),
        ("'one\nnoop(9000)\n# )'", "one\nnoop(9000)\n# )"),
        ("'\\ud83d\\ude00'", "😀"),
        ("'a\0b\ud800'", "a\0b\ud800"),
    ],
)
def test_a_quoted_argument_is_read_the_same_everywhere(written, meant):
    action, plain = f"fill('a1', {written})", f"fill('a1', {meant!r})"
    assert parse_call(action) == Call("fill", ("a1", meant), {})
    assert read_reply(f"Thought: So.\nAction: {action}", ["fill"]) == ("So.", plain)
    assert calls_run(action) == calls_run(action, HighLevelActionSet(strict=True)) == plain


def test_any_call_that_is_written_out_reads_back():
    draw = random.Random(0)
    for _ in range(500):
        text = "".join(draw.choices("ab '\"\\\n\r\t()#,=é😀\0", k=draw.randrange(12)))
        call = Call("fill", (text, [text, -1.5e-7]), {"value": {text: None}})
        assert parse_call(str(call)) == call


@pytest.mark.parametrize(
    "action",
    [
        "click('a1')",
        "I'll (if it's there) do this: click(\"a1\", button='right')  # and not noop(5)",
        "```python\nfill('a1', 'x # y')\npress( 'a1' , 'Enter' )\n```",
        "select_option(bid='a1', options=['A', 'B'],)",
        "scroll(-0.5, +3e2)",
        "print(click('a1'))",
    ],
)
def test_what_browsergym_reads_well_is_read_as_it_does(action):
    actions = HighLevelActionSet()
    assert code_for(action, actions.to_python_code) == actions.to_python_code(action)


@pytest.mark.parametrize("action", ["1noop(12000)", "# noop(12000)", "fill({1}, 'noop(12000)')"])
def test_no_call_is_found_inside_something_else(action):
    with pytest.raises(ValueError, match="empty action"):
        calls_run(action)


@pytest.mark.parametrize("number", ["0x" + "f" * 5000, "9" * 5000, "1e999"], ids=len)
def test_a_huge_number_is_refused_by_name(number):
    with pytest.raises(UnreadableReply, match="too large"):
        read_reply(f"Action: noop({number})", ["noop"])
    for read in (read_call, calls_run):
        with pytest.raises(PastLimit, match="too large"):
            read(f"noop({number})")


def test_an_action_past_a_limit_is_refused():
    with pytest.raises(PastLimit, match="100,000 characters"):
        calls_run(f"send_msg_to_user('{'x' * LONGEST_ACTION}')")
    with pytest.raises(PastLimit, match=f"{MOST_CALLS} calls"):
        calls_run("noop(0)\n" * (MOST_CALLS + 1), HighLevelActionSet())


@pytest.mark.parametrize("piece", ["*", " ", "`", "\n", "a", "1", "<think>", "Action:", "a( ", "a('", "#a("])
def test_a_model_that_loops_is_read_all_the_same(piece):
    """A reader that starts anew at each character would take hours over these."""
    run = piece * (500_000 // len(piece))
    assert read_reply(f"{run}\nAction: noop(0)", ["noop"])[1] == "noop(0)"
    with pytest.raises(UnreadableReply):
        read_reply(run, ["noop"])
    with pytest.raises(ValueError, match="empty action"):
        calls_run(run[:80_000])


@pytest.mark.parametrize(
    ("sent", "keys"),
    [
        ("ctrl+a", ["Control", "a"]),
        ("CTRL + shift + Left", ["Control", "Shift", "ArrowLeft"]),
        ("cmd-a", ["ControlOrMeta", "a"]),
        ("ENTER", ["Enter"]),
        ("Return", ["Enter"]),
        ("\n", ["Enter"]),
        ("arrowdown", ["ArrowDown"]),
        ("Page_Down", ["PageDown"]),
        ("Control++", ["Control", "+"]),
        ("Shift", ["Shift"]),
        (" ", [" "]),
        ("é", ["é"]),
    ],
)
def test_keys_are_known_by_the_names_that_models_use(sent, keys):
    assert read_keys(sent) == keys


@pytest.mark.parametrize(
    "sent", ["", "Control+Foo", "Control+", "a+b", "hello", "\0", "Alt+" * 500 + "a"], ids=len
)
def test_any_other_key_is_refused(sent):
    with pytest.raises(ValueError, match="Unknown key"):
        read_keys(sent)


def test_threads_read_calls_at_once_and_leave_the_warning_filters_alone():
    def read(depth):
        return read(depth - 1) if depth else parse_call(f"f({list(range(200))})")

    def switch_threads(phase, info):
        time.sleep(0)

    filters = list(warnings.filters)
    gc.callbacks.append(switch_threads)
    try:
        with ThreadPoolExecutor(8) as pool:
            calls = list(pool.map(read, [*range(8)] * 50))
    finally:
        gc.callbacks.remove(switch_threads)
    assert all(call.args == (list(range(200)),) for call in calls)
    assert warnings.filters == filters
