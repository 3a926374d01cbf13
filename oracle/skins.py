"""Where operating the other skins differs from the default one."""

from workarena_pp.oracle.driver import PageDriver
from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.screen import Node
from workarena_pp.portal.menu import Module
from workarena_pp.portal.skins import DEFAULT, LEGACY, MODERN


class LegacyDriver(PageDriver):
    skin = LEGACY

    @property
    def user_name(self) -> str:
        texts = self.screen.get("Iframe", "Banner").all("StaticText")
        return next(each.name.removeprefix("User ") for each in texts if each.name.startswith("User "))

    def click_module(self, module: Module) -> Moves:
        if not self.screen.find("navigation", module.application):
            link = self.screen.get("navigation", "Applications").get("link", module.application)
            yield from self.click(link, f"{module.path} is in the menu, so I choose {module.application}.")
        modules = self.screen.get("navigation", module.application)
        link = (modules.get("group", module.group) if module.group else modules).get("link", module.label)
        yield from self.click(link, f"I open {module.path}.")

    def open_impersonation(self) -> Moves:
        link = self.screen.get("Iframe", "Banner").get("link", "Impersonate")
        yield from self.click(link, "Impersonation is in the banner, so I open it.")

    def open_tab(self, tab: str, thought: str) -> Moves:
        yield from ()

    def open_builder(self) -> Moves:
        yield from ()

    def confirm_typed(self, node: Node, value: str) -> Moves:
        if self.at_desk:  # There every name is typed in full.
            return
        controls = self.scope.all(("textbox", "combobox", "checkbox", "button"))
        at = next(at for at, each in enumerate(controls) if each.bid == node.bid)
        if value and (button := controls[at + 1 : at + 2]) and button[0].name == "Look up":
            yield Move(f"click({button[0].bid!r})", f'I look "{value}" up.', opens_window=True)
            if match := self.screen.get("table", "Matches").find("link", value):
                yield from self.click(match, f'I pick "{value}" in the look-up window.')
            else:
                close = self.screen.get("button", "Close")
                yield from self.click(close, f'"{value}" is only a part of a name, so I leave it as typed.')


class ModernDriver(PageDriver):
    skin = MODERN

    def find_content(self) -> Node | None:
        return self.screen.find("complementary", "Side panel") or self.screen.find("region", "Main content")

    def click_module(self, module: Module) -> Moves:
        if not self.screen.find("menu", module.application):
            item = self.screen.get("menubar").get("menuitem", module.application)
            yield from self.click(item, f"{module.path} is in the menu, so I expand {module.application}.")
        panel = self.screen.get("menu", module.application)
        item = (panel.get("group", module.group) if module.group else panel).get("menuitem", module.label)
        yield from self.click(item, f"I open {module.path}.")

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


DRIVERS = {DEFAULT: PageDriver, LEGACY: LegacyDriver, MODERN: ModernDriver}
