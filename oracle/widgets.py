"""Operating controls, one BrowserGym action at a time. skins.py has what differs outside the default skin."""

from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.page import Page
from workarena_pp.oracle.screen import Node, OracleError
from workarena_pp.portal.menu import Module
from workarena_pp.portal.state import Portal

INPUTS = ("textbox", "combobox", "checkbox", "note", "radiogroup")
NONE = "-- None --"
IMPERSONATION = "Impersonate user"


class Widgets:
    """Operates one page. Each method decides from that page alone, and makes no move if it is as wanted."""

    def __init__(self, portal: Portal, page: Page) -> None:
        self.portal, self.skin, self.page, self.screen = portal, portal.skin, page, page.screen
        self._dialog = ""
        """The name of the dialog that the skill works in."""
        self._inputs: dict[str, Node] = {}

    def find_content(self) -> Node | None:
        return self.screen.find("Iframe", "Main content")

    @property
    def content(self) -> Node:
        if dialog := self.screen.find("dialog"):
            raise OracleError(f"The dialog {dialog.name!r} hides the page.")
        if (content := self.find_content()) is None:
            raise OracleError(f"The page has no main content. It reads: {self.screen.text[-600:]}")
        return content

    @property
    def scope(self) -> Node:
        """The part of the page that can be operated: the skill's dialog, or else the content."""
        return self.screen.find("dialog", self._dialog) or self.content

    @property
    def heading(self) -> str:
        """The page's heading, which is empty while a dialog hides the page."""
        content = self.find_content()
        heading = content and content.find("heading")
        return heading.name if heading else ""

    def click(self, node: Node, thought: str) -> Moves:
        yield Move(f"click({node.bid!r})", thought, node.bid)

    def fill(self, node: Node, text: str, thought: str) -> Moves:
        yield Move(f"fill({node.bid!r}, {text!r})", thought, node.bid)

    def follow(self, link: str, thought: str) -> Moves:
        return self.click(self.content.get("link", link), thought)

    def link_to(self, path: str) -> Node | None:
        bids = self.page.links_to(path)
        return next((each for each in self.content.all("link") if each.bid in bids), None) if bids else None

    def say(self, message: str, thought: str, *, infeasible: bool = False) -> Moves:
        yield Move(f"{'report_infeasible' if infeasible else 'send_msg_to_user'}({message!r})", thought)

    def open_dialog(self, name: str, opening: Moves) -> Moves:
        """Makes the dialog the scope of later moves, and opens it by `opening` unless it is open."""
        self._dialog = name
        if not self.screen.find("dialog", name):
            yield from opening

    def click_module(self, module: Module) -> Moves:
        menu = self.screen.get("navigation", "Applications")
        if (filter := menu.find("searchbox")) and filter.value:
            yield from self.fill(filter, "", "The menu is filtered, so I clear its filter.")
        button = menu.get("button", module.application)
        if not button.is_("expanded"):
            yield from self.click(button, f"{module.path} is in the menu, so I expand {module.application}.")
        group = menu.get("group", module.application)
        link = (group.get("group", module.group) if module.group else group).get("link", module.label)
        yield from self.click(link, f"I open {module.path}.")

    def open_impersonation(self) -> Moves:
        return self.open_dialog(IMPERSONATION, self._choose_in_user_menu(IMPERSONATION))

    def end_impersonation(self) -> Moves:
        return self._choose_in_user_menu("End impersonation")

    def search(self, text: str, thought: str, form: Node | None = None) -> Moves:
        box = (form or self.content).get("searchbox")
        if box.value != text:
            yield from self.fill(box, text, thought)
        button = form.get("button") if form else self.content.get("button", self.skin.caption("Search"))
        yield from self.click(button, "I run the search.")

    def turn_page(self, *, from_start: bool, thought: str = "There is more, so I turn the page.") -> Moves:
        """Turns to the next page, or back to the first if this is the last or `from_start` is set."""
        pager = self.content.get("navigation", "Pages")
        first, following = (pager.find("link", self.skin.caption(each)) for each in ("First", "Next"))
        if first and (from_start or not following):
            yield from self.click(first, "I need the earlier pages, so I go back to the first.")
        if following:
            yield from self.click(following, thought)

    def open_tab(self, tab: str, thought: str) -> Moves:
        if tab and not (node := self.content.get("tab", tab)).is_("selected"):
            yield from self.click(node, thought)

    def control(self, label: str, within: Node | None = None) -> Node | None:
        """The input with this label, ignoring any surcharge at the label's end."""
        self._inputs = self._inputs or _inputs_in(self.scope)
        inputs = _inputs_in(within) if within and within is not self.scope else self._inputs
        return inputs.get(self.skin.label(label)) or inputs.get(label)

    def options(self, label: str) -> list[Node]:
        """The choices that the control shows."""
        return self._control(label).all("option")

    def value_of(self, label: str) -> str:
        return shown_in(self._control(label))

    def set(self, label: str, value: str, typed: str = "") -> Moves:
        """Makes the control show `value`, by typing only `typed` and taking the suggestion if that is given."""
        node, shown = self._control(label), self.value_of(label)
        if shown in (value, typed or value):
            yield from self.confirm_typed(node, value)
        if shown == value:
            return
        thought = (
            f'{label} should be "{value}", so I set it.'
            if value
            else f"{label} must be empty, so I clear it."
        )
        if node.role == "checkbox":
            yield from self.click(node, f"I {'check' if value == 'Yes' else 'uncheck'} {label}.")
        elif node.role == "radiogroup":
            radios = {_without_price(each.name): each for each in node.all("radio")}
            yield from self.click(radios[value or NONE], thought)
        elif node.find("option"):
            yield Move(f"select_option({node.bid!r}, {value or NONE!r})", thought, node.bid)
        elif typed and shown != typed:
            yield from self.fill(node, typed, f'I type "{typed}" into {label} to see who is suggested.')
        else:
            yield from self.fill(node, value, thought)

    def confirm_typed(self, node: Node, value: str) -> Moves:
        """Takes the value from the list that typing into `node` has brought up, if it has."""
        suggestions = self.screen.find("listbox") if node.is_("expanded") else None
        if (option := suggestions and suggestions.find("option", value or NONE)) and option.bid:
            yield from self.click(option, f'I pick "{option.name}" from the suggestions.')

    def answer_window(self, wanted: str) -> Moves:
        """If a look-up window is on screen, picks the name in it that stands in `wanted`, or else closes it."""
        if not (matches := self.screen.find("table", "Matches")):
            return
        for link in matches.all("link"):
            if link.name in wanted or link.name.lower().replace(" ", ".") in wanted:
                yield from self.click(link, f'I pick "{link.name}" in the look-up window.')
        yield from self.click(self.screen.get("button", "Close"), "I close the look-up window.")

    def pick(self, label: str, choice: str) -> Moves:
        """Like `set`, for a choice in the portal's own words, which must be seen in the list before it is picked."""
        return self.set(label, choice)

    def press(self, button: str, thought: str) -> Moves:
        yield from self.click(self.scope.get("button", self.skin.caption(button)), thought)

    def _choose_in_user_menu(self, item: str) -> Moves:
        if found := self.screen.find("menuitem", item):
            yield from self.click(found, f"I choose {item}.")
        for account in (each for each in self.screen.all("button") if each.name.startswith("User menu")):
            if not account.is_("expanded"):
                yield from self.click(account, "Impersonation is in the user menu, so I open it.")
        raise OracleError(f"No user menu offers {item}.")

    def _control(self, label: str) -> Node:
        node = self.control(label)
        if node is None:
            raise OracleError(f"The page {self.heading!r} has no control labeled {label!r}.")
        return node


def shown_in(control: Node) -> str:
    """What the control shows, worded as a list would show it."""
    match control.role:
        case "checkbox":
            return "Yes" if control.is_("checked") else "No"
        case "radiogroup":
            return next(
                (_without_price(each.name) for each in control.all("radio") if each.is_("checked")), ""
            )
        case "note":
            return " ".join(each.name for each in control.all("StaticText"))
    return "" if control.value == NONE else control.value


def _inputs_in(part: Node) -> dict[str, Node]:
    return {_without_price(each.name): each for each in part.all(INPUTS)[::-1]}


def _without_price(name: str) -> str:
    return name.split(" (+$")[0]
