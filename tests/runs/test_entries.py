"""Which step put a wrong value into its form."""

import pytest

from workarena_pp.portal.shuffling import skin_named
from workarena_pp.runs.entries import entry_of
from workarena_pp.traces.format import Observation, TraceStep

HIGH = "1 - High"


def entry(name, value, actions, skin="default", since=0):
    skin = skin_named(skin)
    controls = [
        f"[1] combobox '{skin.label('Impact')}'",
        f"[2] combobox '{skin.label('Urgency')}'",
        f"[3] option '{HIGH}'",
        f"[4] textbox '{skin.label('Assignment group')} *'",
        "[5] option 'Network'",
        f"[6] textbox '{skin.label('Users affected')}'",
        "[7] tab 'Notes'",
    ]
    page = Observation(axtree="\n".join(controls))
    steps = [TraceStep(observation=page, action=each) for each in actions]
    return entry_of(("incident", 1, name), value, steps, since=since, skin=skin)


@pytest.mark.parametrize("skin", ["default", "legacy", "shuffled-5"])
@pytest.mark.parametrize(
    ("name", "value", "actions", "number"),
    [
        ("impact", HIGH, [f"select_option('1', '{HIGH}')", f"select_option('2', '{HIGH}')"], 1),
        ("impact", HIGH, ["click('1')", "click('3')", "click('2')", "click('3')"], 2),
        ("urgency", HIGH, ["click('1')", "click('3')", "click('2')", "click('3')"], 4),
        ("assignment_group", "Network", ["fill('4', 'Net')", "click('5')", "click('7')"], 2),
        ("assignment_group", "Network", ["fill('4', 'network')", "click('7')"], 1),
        ("assignment_group", "Network", ["fill('4', 'Network')", "click('4')"], 1),
        ("users_affected", "7", ["fill('6', '7')", "click('7')"], 1),
        ("urgency", HIGH, [f"select_option('1', '{HIGH}')"], None),
    ],
)
def test_it_is_the_step_that_gave_the_value_to_that_field(name, value, actions, number, skin):
    assert entry(name, value, actions, skin) == number


def test_steps_before_the_last_save_do_not_count():
    actions = ["fill('6', '9')", "click('7')", "keyboard_type('9')"]
    assert [entry("users_affected", "9", actions, since=each) for each in (1, 3)] == [3, None]
