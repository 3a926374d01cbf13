"""Operating the default skin's controls, one BrowserGym action at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

from workarena_pp.oracle.screen import Node, OracleError
from workarena_pp.portal.menu import Module

INPUTS = ("textbox", "combobox", "checkbox", "note")


@dataclass(frozen=True)
class Move:
    action: str
    thought: str


Moves = Iterator[Move]


class Widgets:
    """Each skill is a generator of moves. `screen` is renewed after every one."""

    screen: Node

    @property
    def content(self) -> Node:
        return self.screen.get("Iframe", "Main content")

    @property
    def heading(self) -> str:
        """Empty while a dialog hides the page."""
        frame = self.screen.find("Iframe", "Main content")
        heading = frame and frame.find("heading")
        return heading.name if heading else ""

    def click(self, node: Node, thought: str) -> Moves:
        yield Move(f"click({node.bid!r})", thought)

    def say(self, message: str, thought: str, *, infeasible: bool = False) -> Moves:
        yield Move(f"{'report_infeasible' if infeasible else 'send_msg_to_user'}({message!r})", thought)

    def open_module(self, module: Module) -> Moves:
        button = self.screen.get("navigation", "Applications").get("button", module.application)
        if not button.is_("expanded"):
            yield from self.click(button, f"{module.path} is in the menu, so I expand {module.application}.")
        group = self.screen.get("navigation", "Applications").get("group", module.application)
        link = (group.get("group", module.group) if module.group else group).get("link", module.label)
        yield from self.click(link, f"I open {module.path}.")

    def search(self, text: str, thought: str) -> Moves:
        box = self.content.get("searchbox")
        yield Move(f"fill({box.bid!r}, {text!r})", thought)
        yield from self.click(self.content.get("button", "Search"), "I run the search.")

    def open_tab(self, tab: str, thought: str) -> Moves:
        if tab and not (node := self.content.get("tab", tab)).is_("selected"):
            yield from self.click(node, thought)

    def control(self, label: str) -> Node | None:
        """The input with this label. A checkbox's may end in a surcharge."""
        scope = self.screen.find("dialog") or self.content
        return next(
            (node for node in scope.all((*INPUTS, "radiogroup")) if _without_price(node.name) == label), None
        )

    def value_of(self, label: str) -> str:
        """What the control shows, worded as a list would show it."""
        node = self._control(label)
        match node.role:
            case "checkbox":
                return "Yes" if node.is_("checked") else "No"
            case "radiogroup":
                return next(_without_price(each.name) for each in node.all("radio") if each.is_("checked"))
            case "note":
                return " ".join(each.name for each in node.all("StaticText"))
        return "" if node.value == "-- None --" else node.value

    def set(self, label: str, value: str, typed: str = "") -> Moves:
        """Makes the control show `value`, unless it does already. `typed` is enough to have it suggested."""
        if self.value_of(label) == value:
            return
        node = self._control(label)
        thought = (
            f'{label} should be "{value}", so I set it.'
            if value
            else f"{label} must be empty, so I clear it."
        )
        if node.role == "checkbox":
            yield from self.click(node, f"I {'check' if value == 'Yes' else 'uncheck'} {label}.")
        elif node.role == "radiogroup":
            yield from self.click(
                next(each for each in node.all("radio") if _without_price(each.name) == value), thought
            )
        elif node.find("option"):
            yield Move(f"select_option({node.bid!r}, {value or '-- None --'!r})", thought)
        else:
            looking = f'I type "{typed}" into {label} to see who is suggested.'
            yield Move(f"fill({node.bid!r}, {typed or value!r})", looking if typed else thought)
            suggestions = self.screen.find("listbox", "Suggestions")
            if option := suggestions and suggestions.find("option", value):
                yield from self.click(option, f'I pick "{value}" from the suggestions.')

    def press(self, button: str, thought: str) -> Moves:
        scope = self.screen.find("dialog") or self.content
        yield from self.click(scope.get("button", button), thought)
        if alert := self.screen.find("alert"):
            raise OracleError(f"The portal refused {button}: {alert.text}")

    def _control(self, label: str) -> Node:
        node = self.control(label)
        if node is None:
            raise OracleError(f"The page {self.heading!r} has no control labeled {label!r}.")
        return node


def _without_price(name: str) -> str:
    return name.split(" (+$")[0]
