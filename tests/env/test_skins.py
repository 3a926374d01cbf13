"""The skins' own controls, used in other ways than the oracle's."""

import gymnasium as gym
import pytest

import workarena_pp  # noqa: F401


@pytest.mark.parametrize(
    "skin", ["classic", None, *(f"shuffled-{n}" for n in ("", "x", -1, "07", "٣", "1\n"))]
)
def test_a_name_that_is_no_skins_is_refused(skin):
    with pytest.raises(ValueError, match=r"'shuffled' or 'shuffled-N', where N is a whole number"):
        gym.make("workarena_pp.L1-open-module", skin=skin)


def test_a_look_up_window_can_be_searched_abandoned_and_outlived(start):
    session = start("L1-impersonate", skin="legacy")
    name = session.env.unwrapped.episode.instance.steps[0].user.name
    session.do("click", "link", "Impersonate")
    session.do("click", "button", "Look up")
    assert session.obs["url"].startswith("http://portal.test/lookup/user")
    assert session.do("click", "button", "Close") == ""
    assert (len(session.obs["open_pages_urls"]), session.screen.get("textbox", "User").value) == (1, "")

    session.do("click", "button", "Look up")
    session.step("tab_focus(0)")
    session.do("click", "link", "Impersonate")
    session.step("tab_focus(1)")
    assert session.step(f"click({session.screen.get('link').bid!r})") == ""
    assert session.screen.get("textbox", "User").value == ""

    session.do("click", "button", "Look up")
    session.do("fill", "searchbox", None, name.split()[1])
    session.do("click", "button", "Go")
    session.do("click", "link", name)
    session.do("click", "button", "OK")
    assert (session.reward, session.terminated) == (1, True)
    assert f"Impersonating {name}" in session.screen.text


def test_a_combobox_takes_clicks_keys_and_typing_but_no_other_value(start):
    session = start(skin="modern")

    def shown(label):
        return session.screen.get("combobox", label).value

    def sent(name):
        return session.page.locator(f"select[name={name}]").input_value()

    assert "not a <select>" in session.do("select_option", "combobox", "Category", "Network")
    session.do("click", "combobox", "Category")
    session.do("click", "option", "Network")
    session.do("press", "combobox", "Subcategory", "ArrowDown")
    second = session.screen.get("listbox", "Choices").all("option")[1].name
    for key in ("ArrowDown", "Enter"):
        session.do("press", "combobox", "Subcategory", key)
    assert (shown("Subcategory"), sent("subcategory")) == (second, second)

    session.do("fill", "combobox", "Category", "hardware")
    assert (shown("Category"), shown("Subcategory"), sent("subcategory")) == ("Hardware", "", "")
    session.do("fill", "combobox", "Category", "no such choice")
    assert "No matches" in session.screen.text
    session.do("click", "button", "Submit")
    assert (shown("Category"), sent("category")) == ("Hardware", "Hardware")

    assert "Not saved." in session.screen.get("alert").text
    session.do("click", "button", "Dismiss")
    assert not session.screen.find("alert")
