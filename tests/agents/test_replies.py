import pytest

from workarena_pp.agents.base import action_set
from workarena_pp.agents.replies import UnreadableReply, read_reply, write_reply

ACTIONS = action_set("bid").action_set


@pytest.mark.parametrize(
    ("reply", "thought", "action"),
    [
        ("Thought: Open it.\nAction: click('a1')", "Open it.", "click('a1')"),
        ('**Thought:** Open it.\n\n**Action:** `click("a1")`', "Open it.", "click('a1')"),
        (
            "Open it.\nAction:\n```python\nclick(bid='a1')\n```\nThat should do.",
            "Open it.",
            "click(bid='a1')",
        ),
        ("Open it.\n```python\nclick('a1')\n```", "Open it.", "click('a1')"),
        ("Open it. Action: click('a1').", "Open it.", "click('a1')"),
        ("click('a1')", "", "click('a1')"),
        (
            "<think>Maybe\nAction: go_back()</think>\n<action>\nnoop()\n</action>",
            "Maybe\nAction: go_back()",
            "noop()",
        ),
        ("click('a1') failed.\nAction: click('a2')", "click('a1') failed.", "click('a2')"),
        ("Action: fill(\n  'a1',\n  'x (y); noop()',\n)", "", "fill('a1', 'x (y); noop()')"),
        ('Action: send_msg_to_user("""Done\nnoop()""")', "", "send_msg_to_user('Done\\nnoop()')"),
        ("Action: scroll(0, -200.5)", "", "scroll(0, -200.5)"),
    ],
)
def test_ways_to_write_a_reply(reply, thought, action):
    assert read_reply(reply, ACTIONS) == (thought, action)
    action_set("bid").to_python_code(action)


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ("", "no action"),
        ("I would click the button.", "no action"),
        ("Action: fill('a1', 'unfinished", "no action"),
        ("Action: click(the_button)", "no action"),
        ("Action: click(open('x').read())", "no action"),
        ("<think>Action: click('a1')</think>", "no action"),
        ("Action: " + "click(" * 3000, "no action"),
        ("Action: fill('a1', 'x')\nclick('a2')", "2 actions"),
        ("Action: fill('a1', 'x'); click('a2')", "2 actions"),
        ("Action: mouse_click(1, 2)", "no action mouse_click"),
    ],
    ids=lambda text: text[:30],
)
def test_replies_that_cannot_be_used(reply, complaint):
    with pytest.raises(UnreadableReply, match=complaint):
        read_reply(reply, ACTIONS)


@pytest.mark.parametrize("thought", ["", 'The "Action: Approve" field is set (twice).'])
def test_what_is_written_reads_back(thought):
    action = "fill('a1', \"O'Neil\\n€5 \\\\\")"
    assert read_reply(write_reply(thought, action), ACTIONS) == (thought, action)
