"""A form that changes something is sent on purpose, once, and with no more than was changed in it."""

import pytest

OFFICE = "L2-plot-if-total"
SLOW = pytest.mark.slow
SKINS = ["default", pytest.param("legacy", marks=SLOW), pytest.param("modern", marks=SLOW)]


def write(hands, label, text):
    hands.write(hands.screen.get(("textbox", "combobox"), hands.skin.label(label)), text)


def press_button(hands, caption, function="mouse_click"):
    hands.click("button", hands.skin.caption(caption), function)


def write_mail(hands):
    hands.open("mail/compose")
    write(hands, "To", "someone@example.com")
    # The list has no matches, and covers the Subject until it is clicked away.
    hands.click("listbox", "Suggestions")
    write(hands, "Subject", "Hello")


def open_item(hands):
    hands.open(f"catalog/item/{hands.store.get_named('catalog_item', 'Pulse Watch').id}")


@pytest.mark.parametrize("skin", SKINS)
def test_enter_in_a_field_neither_orders_nor_saves_nor_deletes(start, skin):
    hands = start("L2-offboard", skin)
    open_item(hands)
    write(hands, "Quantity", "2\n")
    hands.open(f"record/incident/{hands.store.ids('incident')[0]}")
    write(hands, "Short description", "Half a\n")
    hands.open("list/stock")
    hands.click("checkbox", "Select all on this page")
    hands.press("Enter")
    assert hands.store.changes() == []


@SLOW
def test_enter_sends_no_mail_and_posts_no_entry_but_presses_a_button(start):
    hands = start(OFFICE)
    hands.open("new/journal_entry")
    write(hands, "Line 1 debit", "5\n")
    assert not hands.screen.find("alert")
    write_mail(hands)
    hands.press("Enter")
    hands.step("fill", hands.screen.get("textbox", "Subject").bid, "\n")
    write(hands, "Subject", "Hello")
    assert (hands.store.changes(), hands.screen.find("alert")) == ([], None)
    hands.step("press", hands.screen.get("button", "Send").bid, "Enter")
    assert len(hands.store.changes()) == 1


@SLOW
def test_enter_still_searches_and_confirms_a_dialog(start):
    hands = start("L1-impersonate")
    hands.open("list/user")
    hands.write(hands.screen.get("searchbox", "Search users"), "Kessler\n")
    assert 'Search for "Kessler"' in hands.screen.text
    hands.click("button", f"User menu: {hands.portal.user_name}")
    hands.click("menuitem", "Impersonate user")
    write(hands, "User", hands.env.unwrapped.episode.instance.steps[0].user.name)
    hands.press("Enter", "Enter")
    assert hands.reward == 1


@pytest.mark.parametrize("skin", SKINS)
def test_a_double_click_orders_once(start, skin):
    hands = start("L2-offboard", skin)
    open_item(hands)
    press_button(hands, "Order now", "mouse_dblclick")
    assert len(hands.store.changes()) == 1


@SLOW
def test_a_button_pressed_again_while_the_portal_is_busy_sends_once(start):
    hands = start(OFFICE)
    write_mail(hands)
    x, y = hands.centre(hands.screen.get("button", "Send"))
    page = hands.env.unwrapped.page
    with hands.portal.lock:
        for _ in range(3):
            page.mouse.click(x, y)
            page.wait_for_timeout(100)
    hands.step("noop", 0)
    assert len(hands.store.changes()) == 1


@SLOW
def test_the_second_click_of_a_double_click_does_not_move_the_next_card(start):
    hands = start(OFFICE)
    hands.open("boards")
    x, y = hands.reach(hands.screen.get("region", "Done").get("button"))
    hands.step("mouse_click", x, y)
    mouse = hands.env.unwrapped.page.mouse
    mouse.down(click_count=2)
    mouse.up(click_count=2)
    hands.step("noop", 0)
    assert len(hands.store.changes()) == 1
    hands.step("mouse_click", x, y)
    assert len(hands.store.changes()) == 2


@pytest.mark.parametrize("skin", SKINS)
def test_a_stale_form_saves_only_what_was_changed_in_it(start, skin):
    hands = start("L2-offboard", skin)
    record = hands.store.select("incident", limit=1)[0]
    hands.open(f"record/incident/{record.id}")
    newer = {"description": "Newer", "escalated": not record["escalated"], "state": "On hold"}
    hands.store.update("incident", record.id, newer, by="Another tab")
    write(hands, "Short description", "Mine")
    write(hands, "Due date", "never")
    press_button(hands, "Save")
    assert "Not saved." in hands.screen.get("alert").text

    hands.store.update("incident", record.id, {"description": "Newest"}, by="Another tab")
    write(hands, "Due date", "2025-04-01")
    hands.click("checkbox", "Notify caller")
    press_button(hands, "Save")
    mine = {
        "short_description": "Mine",
        "due_date": "2025-04-01",
        "notify_caller": not record["notify_caller"],
    }
    expected = newer | mine | {"description": "Newest"}
    saved = hands.store.get("incident", record.id)
    assert {name: saved[name] for name in expected} == expected


@pytest.mark.parametrize("skin", SKINS)
def test_back_and_forward_pass_through_a_refused_form_and_send_nothing(start, skin):
    hands = start("L2-offboard", skin)
    open_item(hands)
    for quantity in ("many", "2"):
        write(hands, "Quantity", quantity)
        press_button(hands, "Order now")
    hands.step("go_back")
    assert hands.screen.find("button", hands.skin.caption("Order now"))
    hands.step("go_forward")
    assert "Your order was placed" in hands.screen.text
    assert len(hands.store.changes()) == 1


@SLOW
def test_back_after_a_preview_and_a_save_shows_the_form(start):
    hands = start(OFFICE)
    hands.open("new/plot")
    for label, choice in (("Metric", "Visits"), ("Chart type", "Line")):
        hands.choose(hands.screen.get("combobox", label), choice)
    for label in ("First day", "Last day"):
        write(hands, label, "2025-03-01")
    for button in ("Preview", "Save plot"):
        press_button(hands, button)
    hands.step("go_back")
    assert hands.screen.find("heading", "New plot")
    assert len(hands.store.changes()) == 1
