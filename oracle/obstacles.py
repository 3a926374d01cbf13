"""What may stand between a move and its target: something that covers it, or its being out of view."""

from dataclasses import dataclass

from workarena_pp.common.calls import parse_call
from workarena_pp.oracle.driver import PageDriver
from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.page import Box
from workarena_pp.oracle.screen import Node

ON_TOP = ("listbox", "menu", "dialog")
COVERS = ("listbox", "menu", "status", "alert")
NOTCH = 100
"""Scrolling goes by this many pixels, so that the amount can be judged from a screenshot."""
TRIES = 3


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


@dataclass
class Scroller:
    """Brings a target into a screenshot before it is acted on, as long as the budget has room for that."""

    left: int
    _pointer: str = ""
    """The bid of the element that the pointer was last moved to."""
    _tries: int = 0

    def follow(self, last_action: str) -> None:
        call = parse_call(last_action)
        name = call.name if call else ""
        if call and call.args and name in ("click", "dblclick", "hover"):
            self._pointer = str(call.args[0])
        self._tries = self._tries + 1 if name in ("scroll", "hover") else 0
        self.left -= name in ("scroll", "hover")

    def bring_into_view(self, driver: PageDriver, move: Move) -> Moves:
        page, (width, height) = driver.page, driver.page.size
        box = page.box(move.target)
        if not (box and height and self.left > 0 and self._tries < TRIES) or page.is_in_view(move.target):
            return
        target = next(each for each in driver.screen.walk() if each.bid == move.target)
        name = f'"{target.name}"' if target.name else "What I need"
        yield from self._point_at_pane(driver, target, name)
        right, down = box[0] + box[2] / 2 - width / 2, box[1] + box[3] / 2 - height / 2
        sideways = abs(right) > width / 2
        dx, dy = (_in_notches(right), 0) if sideways else (0, _in_notches(down))
        way = ("right" if dx > 0 else "left") if sideways else ("down" if dy > 0 else "up")
        yield Move(f"scroll({dx}, {dy})", f"{name} is not in view, so I scroll {way}.")

    def _point_at_pane(self, driver: PageDriver, target: Node, name: str) -> Moves:
        """The wheel moves a menu that is too long only while the pointer is on it, and then nothing else."""
        page, screen = driver.page, driver.screen
        content = driver.find_content() or screen
        inside = {each.bid for each in content.walk()}
        for menu in (each for each in screen.all("navigation") if each.bid not in inside):
            items = [each for each in menu.all(("link", "button", "menuitem")) if each.bid]
            bids = {each.bid for each in items}
            if not all(map(page.is_in_view, bids)) and (self._pointer in bids) != (target.bid in bids):
                near = items if target.bid in bids else content.all("heading")
                for each in (each for each in near if page.is_in_view(each.bid)):
                    place = "menu" if target.bid in bids else "page"
                    yield Move(
                        f"hover({each.bid!r})",
                        f"{name} is not in view, so I point at the {place} to scroll it.",
                    )


def _in_notches(pixels: float) -> int:
    return (round(pixels / NOTCH) or (1 if pixels > 0 else -1)) * NOTCH
