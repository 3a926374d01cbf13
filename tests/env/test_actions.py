import time

import pytest

from workarena_pp.portal.app import app_for

# Every event of the type holds up the page for longer than BrowserGym gives an action.
SLOW_DOWN = """(type) => {
  window.seen = 0;
  addEventListener(type, () => {
    seen++;
    for (const end = Date.now() + 700; Date.now() < end; );
  });
}"""


def test_a_bad_action_is_reported_and_the_episode_goes_on(start):
    session = start()
    for action, complaint in [
        (None, "not NoneType"),
        ({"click": 1}, "not dict"),
        ("", "empty action"),
        ("click(", "empty action"),
        ("explode('1')", "Invalid action type"),
        ("click('a99999')", 'Could not find element with bid "a99999"'),
        ("click(9)", "expected a string"),
        ("click('\"]')", "Could not find element"),
        (f"fill('{session.bid('button', 'Submit')}', 'text')", "not an <input>"),
        (f"fill('{session.bid('textbox', 'Description')}', 5)", "expected string"),
        ("tab_focus(3)", "IndexError"),
    ]:
        assert complaint in session.step(action), action
        assert session.obs in session.env.observation_space
    assert session.do("fill", "textbox", "Description", "still here") == ""


def test_an_element_that_is_not_ready_fails_with_playwrights_usual_error(start):
    session = start()
    submit, description = session.bid("button", "Submit"), session.bid("textbox", "Description")

    def assert_refused(error):
        assert error.startswith("TimeoutError: Locator.")
        assert "Timeout 500ms exceeded" in error
        assert session.info["action_exec_timeout"] == 0.5

    assert_refused(session.do("click", "textbox", "Number"))
    assert_refused(session.do("select_option", "combobox", "State", "No such state"))
    session.do("click", "tab", "Resolution")
    assert_refused(session.step(f"fill('{description}', 'text')"))
    session.page.evaluate("document.querySelector('dialog').showModal()")
    assert_refused(session.step(f"click('{submit}')"))


@pytest.mark.parametrize(
    ("event", "action"),
    [
        ("click", ("click", "tab", "Resolution")),
        ("dblclick", ("dblclick", "heading", "New incident")),
        ("keydown", ("press", "textbox", "Description", "a")),
        ("change", ("select_option", "combobox", "Impact", ["1 - High"])),
    ],
)
def test_a_slow_machine_neither_fails_an_action_nor_repeats_it(start, event, action):
    session = start()
    session.content.evaluate(SLOW_DOWN, event)
    assert session.do(*action) == ""
    assert session.content.evaluate("seen") == 1


def test_the_observation_waits_for_a_slow_server(start, monkeypatch):
    session = start()
    monkeypatch.setattr(
        "workarena_pp.portal.server.app_for", lambda portal: time.sleep(0.6) or app_for(portal)
    )
    assert session.do("fill", "combobox", "Caller", "an") == ""
    assert session.screen.get("listbox", "Suggestions").all("option")
    assert session.do("click", "link", "Incidents") == ""
    assert session.screen.get("table", "Incidents").get("row").bid


def test_back_and_forward_move_the_content_frame(start):
    session = start()
    form = session.obs["url"]
    session.do("click", "link", "Incidents")
    listing = session.obs["url"]
    assert (session.step("go_back()"), session.obs["url"]) == ("", form)
    assert session.screen.find("heading", "New incident")
    assert (session.step("go_forward()"), session.obs["url"]) == ("", listing)
    assert (session.step("go_forward()"), session.obs["url"]) == ("", listing)


def test_a_scroll_is_over_when_the_page_is_observed(start):
    session = start("L1-sort-asset-list")
    row = session.screen.all("row")[3].bid
    session.step(f"hover('{row}')")
    before = session.obs["extra_element_properties"][row]["bbox"][1]
    session.step("scroll(0, 30)")
    assert session.obs["extra_element_properties"][row]["bbox"][1] == before - 30


def test_a_link_opened_in_a_new_tab_becomes_the_active_page(start):
    session = start()
    assert session.do("click", "link", "Incidents", "middle") == ""
    assert session.obs["active_page_index"] == [1]
    assert session.screen.find("table", "Incidents")
    session.step("tab_close()")
    assert session.screen.find("heading", "New incident")
    session.step("tab_close()")
    assert session.obs["open_pages_urls"] == ("about:blank",)


def test_leaving_that_comes_to_nothing_does_not_stall_the_episode(start):
    session = start("L1-sort-asset-list")
    assert session.do("click", "button", "Search", "left", ["Shift"]) == ""
    assert len(session.obs["open_pages_urls"]) == 2
