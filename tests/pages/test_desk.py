"""The desk's pages under a mouse and a keyboard."""

import pytest

from workarena_pp.portal.skins import SKINS

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("skin", SKINS)]


def heading(hands):
    content = hands.screen.find(("Iframe", "region"), "Main content") or hands.screen.get("complementary")
    return content.get("heading").name


def test_a_ticket_is_found_noted_on_and_left_by_a_link(start, skin):
    hands = start("L3-desk-1", skin)
    [ticket] = hands.store.select("desk_ticket", limit=1)
    hands.write(hands.screen.get("searchbox", "Search everything"), ticket.name)
    hands.press("Enter")
    assert heading(hands) == ticket.name
    hands.click("link", "Activity")
    hands.write(hands.screen.get("textbox", "Text"), "Called back.")
    hands.click("button", "Post")
    assert "Called back." in hands.screen.get("article").text
    hands.click("link", ticket["requested_by"])
    assert heading(hands) == ticket["requested_by"]


def test_selected_rows_get_a_looked_up_assignee_and_show_in_a_chosen_column(start, skin):
    hands = start("L3-desk-1", skin)
    hands.open("list/incident")
    incidents, [group] = hands.store.select("incident", limit=2), hands.store.select("group", limit=1)
    for incident in incidents:
        hands.click("checkbox", f"Select {incident.name}")
    hands.click("button", "Edit selected")
    label = hands.skin.label("Assignment group")
    hands.write(hands.screen.get(("combobox", "textbox"), label), group.name[:-1])
    if skin == "legacy":
        hands.step("keyboard_press", "Tab")
        hands.step("keyboard_press", "Enter")
    hands.click("link" if skin == "legacy" else "option", group.name)
    hands.click("button", hands.skin.caption("Save"))
    assert "Updated 2 records." in hands.screen.text
    hands.click("button", "Columns")
    hands.click("checkbox", label)
    hands.click("button", "Apply")
    rows = [row for row in hands.screen.all("row") if row.find("link", group.name)]
    assert [row.get("link").name for row in rows[:2]] == [each.name for each in incidents]
