"""Closing the dialogs, lists, menus and notices that cover a move's target."""

from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.page import Box
from workarena_pp.oracle.page_driver import PageDriver
from workarena_pp.oracle.screen import Node

ON_TOP = ("listbox", "menu", "dialog")
"""The roles whose contents nothing can cover."""
COVERS = ("listbox", "menu", "status", "alert")
"""The roles that can cover a target."""


def close_dialog(driver: PageDriver) -> Moves:
    if dialog := driver.screen.find("dialog"):
        button = dialog.find("button", driver.skin.caption("Go back")) or dialog.get("button", "Go back")
        yield from driver.click(button, f'I have no use for the dialog "{dialog.name}", so I leave it.')


def uncover(driver: PageDriver, move: Move) -> Moves:
    """Closes an open list, menu, panel or notice that would take the click."""
    box, screen = driver.page.box(move.target), driver.screen
    if not move.action.startswith("click(") or _is_within(screen.all(ON_TOP), move.target):
        return
    panels = screen.all("form", "Filter and sort") if driver.skin.builder == "panel" else []
    for cover in (*screen.all(COVERS), *panels):
        # A select's own list has no bid, and so no box.
        over = driver.page.box(cover.bid) if cover.bid else box if cover.role == "listbox" else None
        # Where nothing has a box, any open list or menu may be in the way.
        covers = box and over and _holds_middle(over, box) if driver.page.has_dom else cover.role in ON_TOP
        if covers and not _is_within([cover], move.target):
            yield from _close(driver, cover)


def _is_within(parts: list[Node], bid: str) -> bool:
    return any(each.bid == bid for part in parts for each in part.walk())


def _close(driver: PageDriver, cover: Node) -> Moves:
    expanded = [each for each in driver.screen.walk() if each.is_("expanded")]
    if cover.role == "listbox":
        for each in (each for each in expanded if each.role == "combobox"):
            yield Move(
                f"press({each.bid!r}, 'Escape')", "An open list is in the way, so I close it.", each.bid
            )
    elif cover.role in ("menu", "form"):
        for each in (each for each in expanded if each.name.startswith(driver.skin.caption(cover.name))):
            yield from driver.click(each, f"{cover.name} is open and in the way, so I close it.")
    elif button := cover.find("button", "Dismiss"):
        yield from driver.click(button, "A notice is in the way, so I dismiss it.")


def _holds_middle(outer: Box, inner: Box) -> bool:
    return all(0 <= inner[at] + inner[at + 2] / 2 - outer[at] <= outer[at + 2] for at in (0, 1))
