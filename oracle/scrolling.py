"""Scrolling a move's target into the screenshot, so that a trace shows what is acted on."""

from dataclasses import dataclass

from workarena_pp.common.calls import parse_call
from workarena_pp.common.screens import NOTCH
from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.page_driver import PageDriver
from workarena_pp.oracle.screen import Node

MOST_TRIES = 3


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
        if not (box and height and self.left > 0 and self._tries < MOST_TRIES) or page.is_in_view(
            move.target
        ):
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
        """Hovers over the menu or the page, whichever has the target, as the wheel moves what is pointed at."""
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
    """The distance rounded to whole notches, which can be judged from a screenshot."""
    return (round(pixels / NOTCH) or (1 if pixels > 0 else -1)) * NOTCH
