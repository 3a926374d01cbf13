"""An accessibility tree, read back from the text that BrowserGym has flattened it to."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

CELLS = ("cell", "gridcell", "columnheader", "rowheader")
TEXT_FIELDS = ("textbox", "searchbox", "combobox", "spinbutton")

_QUOTED = r"""'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*\""""
_LINE = re.compile(rf"(\t*)(?:\[(\w+)\] )?(\w+)(?: ({_QUOTED}))?(?: value=({_QUOTED}))?(.*)")
_STATES = {
    "expanded=True": "open",
    "checked='true'": "checked",
    "selected=True": "selected",
    "disabled=True": "disabled",
}


@dataclass(slots=True)
class Node:
    bid: str = ""
    role: str = ""
    name: str = ""
    value: str = ""
    states: tuple[str, ...] = ()
    children: list["Node"] = field(default_factory=list)

    def below(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.below()

    def path_to(self, bid: str) -> list["Node"]:
        """The nodes from this one down to the one with that bid, or none."""
        if self.bid == bid:
            return [self]
        return next(([self, *path] for child in self.children if (path := child.path_to(bid))), [])


@lru_cache(maxsize=8)
def parse_tree(axtree: str) -> Node:
    """Parses the tree under a nameless root. The result is cached, so callers must not change it."""
    path = [Node()]
    for found in filter(None, map(_LINE.match, axtree.split("\n"))):
        indent, bid, role, name, value, properties = found.groups("")
        states = tuple(word for mark, word in _STATES.items() if mark in properties) if properties else ()
        node = Node(bid, role, _unquoted(name), _unquoted(value), states)
        del path[len(indent) + 1 :]
        path[-1].children.append(node)
        path.append(node)
    return path[0]


def _unquoted(literal: str) -> str:
    return str(ast.literal_eval(literal)) if "\\" in literal else literal[1:-1]
