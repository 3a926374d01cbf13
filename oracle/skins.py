"""Where operating a skin differs from the default one: a piece of the driver for each of its choices.

Each piece decides from the page alone, and makes no move if the page is as wanted.
"""

from functools import cache
from itertools import pairwise

from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.page_driver import PageDriver
from workarena_pp.oracle.screen import Node
from workarena_pp.oracle.widgets import IMPERSONATION
from workarena_pp.portal.menu import Module
from workarena_pp.portal.skins import Skin


class FramesMenu(PageDriver):
    def click_module(self, module: Module) -> Moves:
        if not self.screen.find("navigation", module.application):
            link = self.screen.get("navigation", "Applications").get("link", module.application)
            yield from self.click(link, f"{module.path} is in the menu, so I choose {module.application}.")
        modules = self.screen.get("navigation", module.application)
        link = (modules.get("group", module.group) if module.group else modules).get("link", module.label)
        yield from self.click(link, f"I open {module.path}.")

    def open_impersonation(self) -> Moves:
        if self.heading != IMPERSONATION:
            link = self.screen.get("Iframe", "Banner").get("link", "Impersonate")
            yield from self.click(link, "Impersonation is in the banner, so I open it.")

    def end_impersonation(self) -> Moves:
        return self.click(
            self.screen.get("Iframe", "Banner").get("button", "End"), "I end the impersonation."
        )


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
        """Opens the look-up window where only a part of the name has been typed."""
        controls = self.scope.all(("textbox", "combobox", "button"))
        button = next((after for each, after in pairwise(controls) if each.bid == node.bid), None)
        if not (button and button.name == "Look up"):
            yield from super().confirm_typed(node, value)
        elif node.value != value:
            yield Move(f"click({button.bid!r})", f'I look "{node.value}" up.', button.bid, opens_window=True)


PIECES: dict[str, type[PageDriver]] = {
    "frames": FramesMenu,
    "rail": RailMenu,
    "stacked": StackedSections,
    "builder_open": OpenBuilder,
    "combobox": Comboboxes,
    "lookup_window": LookupWindows,
}
"""The piece of the driver for each name in `Skin.pieces` that needs one."""


def driver_class(skin: Skin) -> type[PageDriver]:
    return _joined(*(name for name in skin.pieces if name in PIECES))


@cache
def _joined(*names: str) -> type[PageDriver]:
    return type("SkinDriver", (*map(PIECES.__getitem__, names), PageDriver), {})
