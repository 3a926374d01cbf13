"""Whether a reply follows from its prompt. One that does not would teach a model to make things up."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from workarena_pp.agents.tree import Node, parse_tree
from workarena_pp.common.calls import Call
from workarena_pp.export.evidence import Evidence, figures
from workarena_pp.portal.shuffling import skin_named
from workarena_pp.portal.tables import TABLES

ELEMENT = "the prompt lacks the element"
CHOICE = "the prompt lacks what decides the choice"
VALUE = "the prompt lacks the value that is entered or sent"
CITED = "the prompt lacks a value that the thought cites"

_ENTERING = ("fill", "mouse_fill", "keyboard_type", "keyboard_insert_text", "upload_file")
_SELECTING = ("select_option", "mouse_select_option")
_SENDING = ("send_msg_to_user", "report_infeasible")
_ANSWER = re.compile(r"^(?:Answer|Blocker): ([^(\n]*)", re.MULTILINE | re.IGNORECASE)
_GRAMMAR = re.compile(r"operator|direction|match|^(?:table|field|page)$", re.IGNORECASE)
"""Controls and arguments whose values are the portal's own words for what a request says in other words."""
_LOOK_UP = re.compile(r"_search$|_visits$")
"""Functions whose options only say where to look."""
_SWITCHES = ("yes", "no", "true", "false", "any", "-- none --")


class Lack(NamedTuple):
    why: str
    value: str


class Grounds:
    """Finds what a reply uses and its prompt lacks. `is_whole` says whether the prompt has the whole episode."""

    def __init__(self, evidence: Evidence, thought: str, is_whole: Callable[[], bool], skin: str) -> None:
        self._evidence, self._thought, self._is_whole, self._skin = evidence, thought, is_whole, skin

    def of_thought(self) -> Iterator[Lack]:
        return (Lack(CITED, value) for value in self._evidence.lacking_from(self._thought))

    def of_call(self, call: Call) -> Iterator[Lack]:
        """Checks a function call, whose arguments all have names."""
        if call.name in _SENDING:
            yield from self._sent(call)
            return
        for name, value in _leaves(call.kwargs):
            is_a_place = _LOOK_UP.search(call.name) and self._evidence.shows(value)
            if not (is_a_place or _GRAMMAR.search(name)):
                yield from self._entered(value)

    def of_action(self, call: Call, axtree: str, has_element: Callable[[str], bool]) -> Iterator[Lack]:
        """Checks an action in a browser, on the page that `axtree` gives."""
        arguments = [*call.args, *call.kwargs.values()]
        path = parse_tree(axtree).path_to(bid) if (bid := _bid(call)) else []
        if bid and not has_element(bid):
            yield Lack(ELEMENT, bid)
        elif call.name in _SENDING:
            yield from self._sent(call)
        elif call.name in (*_ENTERING, *_SELECTING):
            given = [value for _, value in _leaves(arguments[2 if "mouse" in call.name else bool(bid) :])]
            for value in given[:1] if call.name in _ENTERING else given:
                if call.name in _ENTERING:
                    yield from self._entered(value)
                elif not (path and _GRAMMAR.search(path[-1].name)):
                    yield from self._chosen(value)
                elif not self._evidence.shows(value):
                    yield Lack(ELEMENT, value)
        elif path:
            yield from self._clicked(path, has_element)

    def _clicked(self, path: list[Node], has_element: Callable[[str], bool]) -> Iterator[Lack]:
        *above, node = path
        if any(each.role == "row" for each in above):
            # A row is picked by its name, or else by comparing it with all the others.
            table = next((each for each in reversed(above) if each.role == "table"), node)
            rivals = (each for each in table.below() if each.role == "row")
            is_compared = all(any(has_element(bid) for bid in bids) for bids in map(_links, rivals) if bids)
            if not is_compared and self._evidence.mentions(node.name) < 2:
                yield Lack(CHOICE, node.name)
        elif node.role in ("option", "radio", "checkbox"):
            opened = (each for each in path[0].below() if each.role == "combobox" and "open" in each.states)
            if not any(_GRAMMAR.search(each.name) for each in opened):
                yield from self._chosen(node.name.split(" (+$")[0])

    def _chosen(self, value: str) -> Iterator[Lack]:
        if value.lower() in _SWITCHES or self._evidence.asks_for(value):
            return
        # A goal names a field by its usual label, which the skin may word otherwise.
        usual = _usual_labels(self._skin).get(value)
        if not (usual and self._evidence.asks_for(usual) and self._evidence.shows(value)):
            yield Lack(CHOICE, value)

    def _entered(self, value: str) -> Iterator[Lack]:
        evidence = self._evidence
        if evidence.shows(value) or value.lower() in _SWITCHES:
            yield from self._chosen(value)
        elif not (evidence.can_compose(value) and all(map(self._can_compute, figures(value)))):
            yield Lack(VALUE, value)

    def _sent(self, call: Call) -> Iterator[Lack]:
        for _, text in _leaves([call.args, call.kwargs]):
            yield from (Lack(VALUE, value) for value in self._evidence.lacking_from(text))
            for answer in _ANSWER.findall(text):
                for part in answer.split(";"):
                    if not self._evidence.shows(part):
                        yield from self._entered(part.strip())

    def _can_compute(self, figure: str) -> bool:
        """Tells whether a figure can be computed: from a whole prompt, or from others that the thought cites."""
        operands = set(figures(self._thought)) - {figure}
        return self._evidence.shows(figure) or any(map(self._evidence.shows, operands)) or self._is_whole()


@lru_cache(maxsize=1)
def _usual_labels(skin: str) -> dict[str, str]:
    """The label of each field, by the skin's words for it."""
    worded = skin_named(skin).label
    return {worded(field.label): field.label for table in TABLES.values() for field in table.fields}


def _bid(call: Call) -> str:
    if call.name.startswith(("mouse_", "keyboard_", "tab_")) or call.name in (*_SENDING, "goto"):
        return ""
    first = next(iter([*call.args, *call.kwargs.values()]), "")
    return first if isinstance(first, str) else ""


def _links(row: Node) -> list[str]:
    cells = (cell for cell in row.children if cell.role != "columnheader")
    return [each.bid for cell in cells for each in cell.below() if each.role in ("link", "button")]


def _leaves(part: object, name: str = "") -> Iterator[tuple[str, str]]:
    """Yields each value nested in `part`, as text, with the nearest key above it."""
    if isinstance(part, dict):
        for key, each in part.items():
            yield from _leaves(each, str(key))
    elif isinstance(part, list | tuple):
        for each in part:
            yield from _leaves(each, name)
    elif part is not None:
        yield name, str(part)
