"""The lines of an accessibility tree that BrowserGym has flattened to text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

CELLS = ("cell", "gridcell", "columnheader", "rowheader")
TEXT_FIELDS = ("textbox", "searchbox", "combobox", "spinbutton")

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_LINE = re.compile(rf"(\t*)(?:\[(\w+)\] )?(\w+)(?: ({_QUOTED}))?(?: value=({_QUOTED}))?(.*)")


class TreeLine(NamedTuple):
    """`name` and `value` are Python string literals, or empty if the line has none."""

    depth: int
    bid: str
    role: str
    name: str
    value: str
    properties: str


def tree_lines(axtree: str) -> Iterator[TreeLine]:
    for found in filter(None, map(_LINE.match, axtree.split("\n"))):
        indent, *parts = found.groups("")
        yield TreeLine(len(indent), *parts)
