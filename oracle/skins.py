"""Where operating a skin differs from the default one: a piece of the driver for each of its choices.

Each piece decides from the page alone, and makes no move if the page is as wanted.
"""

from functools import cache

from workarena_pp.oracle.driver import PageDriver
from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.screen import Node
from workarena_pp.oracle.slips import Slips
from workarena_pp.portal.menu import Module
from workarena_pp.portal.skins import Skin


class FramesMenu(PageDriver):
    @property
    def user_name(self) -> str:
        texts = self.screen.get("Iframe", "Banner").all("StaticText")
        signed = next(each.name for each in texts if each.name.startswith(("User ", "Impersonating ")))
        return signed.partition(" ")[2]

    def click_module(self, module: Module) -> Moves:
        if not self.screen.find("navigation", module.application):
            link = self.screen.get("navigation", "Applications").get("link", module.application)
            yield from self.click(link, f"{module.path} is in the menu, so I choose {module.application}.")
        modules = self.screen.get("navigation", module.application)
        link = (modules.get("group", module.group) if module.group else modules).get("link", module.label)
        yield from self.click(link, f"I open {module.path}.")

    def open_impersonation(self) -> Moves:
        if self.heading != "Impersonate user":
            link = self.screen.get("Iframe", "Banner").get("link", "Impersonate")
            yield from self.click(link, "Impersonation is in the banner, so I open it.")


class RailMenu(PageDriver):
    def find_content(self) -> Node | None:
        return self.screen.find("complementary", "Side panel") or self.screen.find("region", "Main content")

    def click_module(self, module: Module) -> Moves:
        if not self.screen.find("menu", module.application):
            item = self.screen.get("menubar").get("menuitem", module.application)
            yield from self.click(item, f"{module.path} is in the menu, so I expand {module.application}.")
        panel = self.screen.get("menu", module.application)
        item = (panel.get("group", module.group) if module.group else panel).get("menuitem", module.label)
        yield from self.click(item, f"I open {module.path}.")


class StackedSections(PageDriver):
    def open_tab(self, tab: str, thought: str) -> Moves:
        yield from ()


class OpenBuilder(PageDriver):
    def open_builder(self) -> Moves:
        yield from ()


class Comboboxes(PageDriver):
    def options(self, label: str) -> list[Node]:
        is_open = self._control(label).is_("expanded")
        return self.screen.get("listbox", "Choices").all("option") if is_open else []

    def pick(self, label: str, choice: str) -> Moves:
        if self.value_of(label) == choice:
            return
        if not self.options(label):
            yield from self.click(self._control(label), f"I open the list of {label}.")
        option = self.screen.get("listbox", "Choices").get("option", choice)
        yield from self.click(option, f'{label} should be "{choice}", so I pick it.')


class LookupWindows(PageDriver):
    def confirm_typed(self, node: Node, value: str) -> Moves:
        """A name typed in full needs no look-up, so only a part of one is looked up."""
        controls = self.scope.all(("textbox", "combobox", "checkbox", "button"))
        at = next(at for at, each in enumerate(controls) if each.bid == node.bid)
        typed, button = controls[at].value, controls[at + 1 : at + 2]
        if not (button and button[0].name == "Look up"):
            yield from super().confirm_typed(node, value)
        elif typed != value:
            yield Move(f"click({button[0].bid!r})", f'I look "{typed}" up.', opens_window=True)
            yield from self.answer_window(value)

    def answer_window(self, value: str = "") -> Moves:
        """If the look-up window is on screen, picks `value` in it, or else closes it."""
        if not (matches := self.screen.find("table", "Matches")):
            return
        if match := matches.find("link", value):
            yield from self.click(match, f'I pick "{value}" in the look-up window.')
        else:
            yield from self.click(self.screen.get("button", "Close"), "I close the look-up window.")


PIECES: dict[str, type[PageDriver]] = {
    "frames": FramesMenu,
    "rail": RailMenu,
    "stacked": StackedSections,
    "builder_open": OpenBuilder,
    "combobox": Comboboxes,
    "lookup_window": LookupWindows,
}
"""By the names in `Skin.pieces`."""


def driver_for(skin: Skin, slips: Slips) -> PageDriver:
    driver = _driver_class(*(name for name in skin.pieces if name in PIECES))(slips)
    driver.skin = skin
    return driver


@cache
def _driver_class(*pieces: str) -> type[PageDriver]:
    return type("SkinDriver", (*(PIECES[name] for name in pieces), PageDriver), {})
