"""Keys, text, coordinates, waits and tabs: what cannot work is that step's error, and never reaches the browser."""

import pytest
from browsergym.core.action.highlevel import HighLevelActionSet

from workarena_pp.env import tabs
from workarena_pp.env.inputs import MOST_CHARACTERS, MOST_LINE_BREAKS
from workarena_pp.env.keys import KEYS

EVERY_ACTION = HighLevelActionSet(["chat", "bid", "coord", "nav", "tab"]).to_python_code


def description(session):
    return session.content.get_by_label("Description", exact=True).input_value()


def test_keys_work_under_the_names_that_models_use(start):
    session = start(action_mapping=EVERY_ACTION)
    bid = session.bid("textbox", "Description")
    assert session.step(f"fill('{bid}', 'one\ntwo')") == ""
    assert description(session) == "one\ntwo"
    keys = ["ctrl+a", "é", "Return", "ENTER", "up", "up", "arrowdown", "b"]
    assert session.step("\n".join(f"press('{bid}', {key!r})" for key in keys)) == ""
    assert description(session) == "é\nb\n"
    assert (
        session.step("keyboard_press('cmd+a') keyboard_down('é') keyboard_up('é') keyboard_type('😀')") == ""
    )
    assert description(session) == "é😀"


def test_what_cannot_work_is_refused_and_changes_nothing(start):
    session = start(action_mapping=EVERY_ACTION)
    bid = session.bid("textbox", "Description")
    session.step(f"fill('{bid}', 'kept')")
    many_lines = "line\n" * 10_000
    for action, complaint in [
        (f"press('{bid}', 'Control+Foo')", "Unknown key 'Control+Foo'"),
        (f"click('{bid}', modifiers=['Foo'])", "Unknown modifier 'Foo'"),
        ("mouse_click(1e39, 1e39)", "pixels at most"),
        ("scroll(0, 1e39)", "pixels at most"),
        (f"fill('{bid}', {many_lines!r})", "20,000 characters at most"),
        (f"keyboard_type({many_lines[:2000]!r})", "300 line breaks at most"),
        (f"fill('{bid}', 'a\0b')", "not a character"),
        ("keyboard_insert_text('\ud800')", "not a character"),
        ("1noop(12000)", "empty action"),
        ("noop(12000)", "10,000 ms at most"),
        ("noop(5) noop(9999)", "10,000 ms at most"),
        (f"goto('http://portal.test/{'a' * 9000}')", "8,000 characters"),
    ]:
        assert complaint in session.step(action), action[:50]
        assert description(session) == "kept"


@pytest.mark.slow
def test_the_browser_has_every_key_that_is_let_through(start):
    keyboard = start().page.keyboard
    for key in [*KEYS, *map(chr, range(32, 127))]:
        keyboard.up(key)
    with pytest.raises(ValueError, match="Unknown key"):
        keyboard.up("F13")


@pytest.mark.slow
def test_pasting_cannot_grow_a_field_without_end(start):
    session = start(action_mapping=EVERY_ACTION)
    double = "".join(f"keyboard_press('ctrl+{key}')\n" for key in "acvv")
    for text, limit in [("x" * 4000, MOST_CHARACTERS), ("x\n" * 60, 2 * MOST_LINE_BREAKS)]:
        assert session.do("fill", "textbox", "Description", text) == ""
        assert session.step(double * 6) == ""
        assert len(text) < len(description(session)) <= limit


@pytest.mark.slow
def test_tabs_are_limited_however_they_are_opened(start, monkeypatch):
    monkeypatch.setattr(tabs, "MOST_TABS", 3)
    session = start(action_mapping=EVERY_ACTION)
    link = session.bid("link", "Incidents")
    assert "tabs may be open at most" in session.step("new_tab()\n" * 5)
    session.step("tab_focus(0)")
    assert "tabs may be open at most" in session.step(f"click('{link}', modifiers=['ctrl'])")
    assert len(session.obs["open_pages_urls"]) == 3
    assert session.step("tab_close()\n" * 4) == ""
    assert session.obs["open_pages_urls"] == ("about:blank",)
