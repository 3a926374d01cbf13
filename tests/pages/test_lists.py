"""Drop-down lists, comboboxes and scrolling."""

import pytest

from workarena_pp.agents.base import action_set
from workarena_pp.env.stock import stock_browsergym, stock_env

LOW = {"width": 1280, "height": 300}
WITH_SELECTS = ["default", pytest.param("legacy", marks=pytest.mark.slow)]
SKINS = [*WITH_SELECTS, pytest.param("modern", marks=pytest.mark.slow)]


def shown(hands, label):
    return hands.screen.get("combobox", label).value


def is_open(hands):
    return hands.screen.find("listbox") is not None


def open_builder(hands):
    hands.open("list/hardware")
    if button := hands.screen.find("button", "Filter and sort"):
        hands.click("button", button.name)
    hands.click("button", "Add condition" if button else "+ Cond")


def pane_offset(hands):
    page = hands.env.unwrapped.page
    return (page.frame("content") or page).evaluate("document.querySelector('main').scrollTop")


@pytest.mark.parametrize("skin", WITH_SELECTS)
def test_an_open_list_is_in_the_screenshot_and_takes_the_click(start, skin):
    hands = start(skin=skin, screenshot=True)
    before = hands.obs["screenshot"]
    hands.click("combobox", "State")
    row = hands.screen.get("listbox", "Choices").get("option", "On hold")
    x, y, width, height = map(round, hands.obs["extra_element_properties"][row.bid]["bbox"])
    assert (before != hands.obs["screenshot"])[y : y + height, x : x + width].any(axis=2).sum() > 100
    hands.step("mouse_click", *hands.centre(row))
    assert (shown(hands, "State"), is_open(hands)) == ("On hold", False)
    assert hands.obs["focused_element_bid"] == hands.screen.get("combobox", "State").bid

    for elsewhere in (("combobox", "State"), ("heading", "New incident")):
        hands.click("combobox", "State")
        hands.click(*elsewhere)
        assert (shown(hands, "State"), is_open(hands)) == ("On hold", False)


@pytest.mark.slow
def test_a_list_takes_keys(start):
    hands = start()
    hands.click("combobox", "Category")
    for keys, category in [
        (["ArrowDown", "ArrowDown", "Enter"], "Software"),
        (["Enter", "End", "Escape"], "Software"),
        (["Alt+ArrowDown", "End", "ArrowUp", "Space"], "Access"),
        (["Space", "d", "a", "Enter"], "Database"),
        (["F4", "Home", "ArrowDown", "Tab"], "Hardware"),
    ]:
        hands.press(*keys)
        assert (shown(hands, "Category"), is_open(hands)) == (category, False)
    subcategory = hands.screen.get("combobox", "Subcategory")
    assert hands.obs["focused_element_bid"] == subcategory.bid
    assert len(subcategory.all("option")) > 1

    hands.click("combobox", "State")
    hands.step("keyboard_type", "on hold\n")
    assert shown(hands, "State") == "On hold"
    hands.step("keyboard_type", "in progress")
    assert (shown(hands, "State"), is_open(hands)) == ("In progress", False)
    assert not hands.screen.find("alert")


@pytest.mark.slow
@pytest.mark.parametrize("skin", SKINS)
def test_the_wheel_moves_a_long_list_and_not_the_page(start, skin):
    hands = start(skin=skin)
    open_builder(hands)
    if not is_open(hands):
        hands.click("combobox", "Condition 1 field")
    last = hands.screen.get("listbox").all("option")[-1]
    assert not hands.sees(last)
    hands.step("scroll", 0, 2000)
    assert (hands.sees(last), pane_offset(hands)) == (True, 0)
    hands.step("mouse_click", *hands.centre(last))
    assert shown(hands, "Condition 1 field") == last.name


@pytest.mark.slow
def test_a_list_stays_in_a_low_window_and_works_in_a_dialog(start):
    hands = start(viewport=LOW)
    hands.click("combobox", "Category")
    assert hands.sees(hands.screen.get("listbox"))
    hands.choose_shown("Inquiry")
    assert shown(hands, "Category") == "Inquiry"

    hands = start()
    hands.env.unwrapped.page.evaluate(
        """() => {
          impersonated.insertAdjacentHTML("afterend", "<select aria-label=Why><option>A<option>B</select>");
          impersonate.showModal();
        }"""
    )
    hands.step("noop", 0)
    hands.click("combobox", "Why")
    hands.press("Escape")
    hands.choose(hands.screen.get("combobox", "Why"), "B")
    assert hands.screen.get("dialog").get("combobox", "Why").value == "B"


@pytest.mark.slow
def test_the_selecting_actions_work_on_an_open_list_and_close_it(start):
    hands = start()
    state = hands.screen.get("combobox", "State")
    for choice in ("On hold", "On hold"):
        hands.step("click", state.bid)
        hands.step("select_option", state.bid, choice)
        assert (shown(hands, "State"), is_open(hands)) == (choice, False)
    hands = start(action_mapping=action_set("coord").to_python_code)
    hands.click("combobox", "State")
    hands.step("mouse_select_option", *hands.centre(hands.screen.get("combobox", "State")), "Resolved")
    assert (shown(hands, "State"), is_open(hands)) == ("Resolved", False)


def test_opening_a_list_moves_no_later_bid(start):
    def bids(opens):
        hands = start(tags_to_mark="standard_html")
        open_builder(hands)
        if opens:
            hands.click("combobox", "Condition 1 field")
            assert is_open(hands)
            hands.press("Escape")
        hands.click("button", "Add sort key")
        return [(node.bid, node.name) for node in hands.screen.walk() if node.bid]

    assert bids(opens=True) == bids(opens=False)


@pytest.mark.parametrize("skin", SKINS)
def test_the_page_scrolls_before_the_pointer_or_the_focus_has_moved(start, skin):
    hands = start("L1-sort-user-list", skin, viewport=LOW)
    hands.step("scroll", 0, 100)
    assert pane_offset(hands) == 100
    hands.press("Home")
    assert pane_offset(hands) == 0
    hands.press("PageDown")
    assert pane_offset(hands) > 100
    hands.press("Home")
    hands.step("scroll_at", 700, 200, 0, 50)
    assert pane_offset(hands) == 50


@pytest.mark.slow
def test_a_modern_combobox_keeps_what_is_chosen_by_keys(start):
    hands = start(skin="modern")

    def category():
        sent = hands.env.unwrapped.page.locator("select[name=category]").input_value()
        assert (shown(hands, "Category"), is_open(hands), hands.screen.find("alert")) == (sent, False, None)
        return sent

    hands.choose(hands.screen.get("combobox", "Category"), "Network")
    hands.press("Enter")
    assert category() == "Network"
    for letters in ("so", "ft"):  # An observation lies between them.
        hands.step("keyboard_type", letters)
    assert shown(hands, "Category") == "soft"
    hands.press("Tab")
    assert category() == "Software"
    assert hands.obs["focused_element_bid"] == hands.screen.get("combobox", "Subcategory").bid

    hands.click("combobox", "Category")
    hands.press("Enter")
    assert category() == "Software"
    hands.press("ArrowDown", "ArrowDown", "Tab")
    assert category() == "Network"
    hands.write(hands.screen.get("combobox", "Category"), "no such\n")
    hands.press("Escape")
    assert category() == "Network"
    hands.step("keyboard_type", "datab")
    hands.click("heading", "New incident")
    assert category() == "Database"


@pytest.mark.slow
def test_tab_goes_through_a_modern_condition_in_order(start):
    hands = start(skin="modern")
    open_builder(hands)
    hands.step("keyboard_type", "serial")
    hands.press("Tab")
    hands.step("keyboard_type", "cont")
    hands.press("Tab")
    hands.step("keyboard_type", "RL00\n")
    assert 'Serial number contains "RL00"' in hands.screen.get("group", "Applied").text


@pytest.mark.slow
def test_tab_takes_the_highlighted_suggestion(start):
    hands = start()
    hands.write(hands.screen.get("combobox", "Caller"), "an")
    first = hands.screen.get("listbox", "Suggestions").get("option").name
    hands.press("ArrowDown", "Tab")
    assert shown(hands, "Caller") == first


@pytest.mark.slow
def test_an_unmodified_browser_env_scrolls_at_once():
    with stock_browsergym(), stock_env("workarena_pp.L1-sort-user-list", timeout=60_000) as env:
        env.reset(seed=0)
        env.step("scroll(0, 30)")
        env.page.frame("content").wait_for_function("document.querySelector('main').scrollTop === 30")
