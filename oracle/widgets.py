"""Operating controls, one BrowserGym action at a time. skins.py has what differs outside the default skin."""

from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.screen import Node, OracleError
from workarena_pp.portal.menu import Module
from workarena_pp.portal.skins import DEFAULT

INPUTS = ("textbox", "combobox", "checkbox", "note")
NONE = "-- None --"


class Widgets:
    """Each skill is a generator of moves. `screen` is renewed after every one."""

    skin = DEFAULT
    screen: Node

    def find_content(self) -> Node | None:
        return self.screen.find("Iframe", "Main content")

    @property
    def content(self) -> Node:
        if (content := self.find_content()) is None:
            raise OracleError(f"The page has no main content. It reads: {self.screen.text[-600:]}")
        return content

    @property
    def scope(self) -> Node:
        """The part of the page that can be operated: an open dialog, or else the content."""
        return self.screen.find("dialog") or self.content

    @property
    def heading(self) -> str:
        """The page's heading, which is empty while a dialog hides the page."""
        content = self.find_content()
        heading = content and content.find("heading")
        return heading.name if heading else ""

    @property
    def at_desk(self) -> bool:
        """Whether this is the desk suite's portal."""
        return self.screen.find("search", "Everything") is not None

    @property
    def user_name(self) -> str:
        account = next(each for each in self.screen.all("button") if each.name.startswith("User menu: "))
        return account.name.removeprefix("User menu: ")

    def click(self, node: Node, thought: str) -> Moves:
        yield Move(f"click({node.bid!r})", thought)

    def follow(self, link: str, thought: str) -> Moves:
        return self.click(self.content.get("link", link), thought)

    def say(self, message: str, thought: str, *, infeasible: bool = False) -> Moves:
        yield Move(f"{'report_infeasible' if infeasible else 'send_msg_to_user'}({message!r})", thought)

    def click_module(self, module: Module) -> Moves:
        button = self.screen.get("navigation", "Applications").get("button", module.application)
        if not button.is_("expanded"):
            yield from self.click(button, f"{module.path} is in the menu, so I expand {module.application}.")
        group = self.screen.get("navigation", "Applications").get("group", module.application)
        link = (group.get("group", module.group) if module.group else group).get("link", module.label)
        yield from self.click(link, f"I open {module.path}.")

    def open_impersonation(self) -> Moves:
        account = next(each for each in self.screen.all("button") if each.name.startswith("User menu"))
        yield from self.click(account, "Impersonation is in the user menu, so I open it.")
        yield from self.click(self.screen.get("menuitem", "Impersonate user"), "I choose Impersonate user.")

    def search(self, text: str, thought: str) -> Moves:
        box = self.content.get("searchbox")
        yield Move(f"fill({box.bid!r}, {text!r})", thought)
        yield from self.click(self.content.get("button", self.skin.caption("Search")), "I run the search.")

    def open_tab(self, tab: str, thought: str) -> Moves:
        if tab and not (node := self.content.get("tab", tab)).is_("selected"):
            yield from self.click(node, thought)

    def control(self, label: str) -> Node | None:
        """The input with this label. A checkbox's may end in a surcharge."""
        names, inputs = (label, self.skin.label(label)), self.scope.all((*INPUTS, "radiogroup"))
        return next((node for node in inputs if _without_price(node.name) in names), None)

    def options(self, label: str) -> list[Node]:
        """The choices that the control shows."""
        return self._control(label).all("option")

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
        return "" if node.value == NONE else node.value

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
            yield Move(f"select_option({node.bid!r}, {value or NONE!r})", thought)
        else:
            looking = f'I type "{typed}" into {label} to see who is suggested.'
            yield Move(f"fill({node.bid!r}, {typed or value!r})", looking if typed else thought)
            yield from self.confirm_typed(node, value)

    def confirm_typed(self, node: Node, value: str) -> Moves:
        """Takes the value from the list that typing into `node` brought up, if it did."""
        suggestions = self.screen.find("listbox")
        if option := suggestions and suggestions.find("option", value or NONE):
            yield from self.click(option, f'I pick "{option.name}" from the suggestions.')

    def pick(self, label: str, choice: str) -> Moves:
        """`set` for a choice in the portal's own words, which cannot be known before they are seen."""
        return self.set(label, choice)

    def press(self, button: str, thought: str) -> Moves:
        yield from self.click(self.scope.get("button", self.skin.caption(button)), thought)
        if alert := self.screen.find("alert"):
            raise OracleError(f"The portal refused {button}: {alert.text}")

    def _control(self, label: str) -> Node:
        node = self.control(label)
        if node is None:
            raise OracleError(f"The page {self.heading!r} has no control labeled {label!r}.")
        return node


def _without_price(name: str) -> str:
    return name.split(" (+$")[0]
