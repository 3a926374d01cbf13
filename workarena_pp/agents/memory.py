"""What a model is reminded of from pages that it has left.

Many tasks need a fact from a ticket, a policy or a chart dozens of steps after it was on screen. Without it in
the prompt, a trace would teach a model to make such facts up.
"""

from collections.abc import Iterator
from functools import lru_cache

from workarena_pp.agents.tree import CELLS, TEXT_FIELDS, Node, parse_tree

_CONTROLS = ("button", "tab", "LabelText", "MenuListPopup", "listbox", "navigation", "banner")
_LAYOUT = ("RootWebArea", "Iframe", "tablist", "tabpanel")


def new_text(axtree: str, earlier: str = "") -> str:
    """The content of a page that the `earlier` one lacked, without bids, controls or layout."""
    if not (known := _known_text(hash(axtree), hash(earlier))):
        seen = set(_lines(earlier))
        known.append("\n".join(line for line in _lines(axtree) if line not in seen))
    return known[0]


@lru_cache(maxsize=50_000)
def _known_text(*hashes: int) -> list[str]:
    """A slot for the new text of two pages, keyed by their hashes so that the cache does not keep the pages alive."""
    return []


@lru_cache(maxsize=256)
def _lines(axtree: str) -> tuple[str, ...]:
    return tuple(_content(parse_tree(axtree)))


def _content(parent: Node) -> Iterator[str]:
    for node in parent.children:
        if node.role == "row":
            yield "|" + "".join(f" {_escaped(each.name)} |" for each in node.children if each.role in CELLS)
        elif node.role in TEXT_FIELDS:
            if node.value:
                yield f"{_escaped(node.name)} value={node.value!r}{_state(node)}"
        elif node.role not in _CONTROLS and (node.role != "radio" or "checked" in node.states):
            if node.name and node.role not in _LAYOUT:
                yield _escaped(node.name) + _state(node)
            yield from _content(node)


def _escaped(name: str) -> str:
    """Escapes line breaks, so that the name stays on one line."""
    return repr(name)[1:-1]


def _state(node: Node) -> str:
    checked = f", checked='{str('checked' in node.states).lower()}'" * (node.role in ("checkbox", "radio"))
    return checked + ", disabled=True" * ("disabled" in node.states)
