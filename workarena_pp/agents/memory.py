"""What a model is reminded of from pages that it has left.

Many tasks need a fact from a ticket, a policy or a chart dozens of steps after it was on screen. Without it in
the prompt, a trace would teach a model to make such facts up.
"""

import re
from functools import lru_cache

_NODE = re.compile(r"""(\t*)(?:\[\w+\] )?(\w+) ('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(.*)""")
_STATE = re.compile(r""" value=(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|, checked='\w+'|, disabled=True""")
_CELLS = ("cell", "gridcell", "columnheader", "rowheader")
_CONTROLS = ("button", "tab", "LabelText", "MenuListPopup", "navigation", "banner")
_LAYOUT = ("RootWebArea", "Iframe", "tablist", "tabpanel")
_FIELDS = ("textbox", "searchbox", "combobox", "spinbutton")


@lru_cache(maxsize=256)
def new_text(axtree: str, earlier: str = "") -> str:
    """The content of a page that the `earlier` one lacked, without bids, controls or layout."""
    seen = set(_content(earlier))
    return "\n".join(line for line in _content(axtree) if line not in seen)


def _content(axtree: str) -> list[str]:
    lines: list[str] = []
    skip_below = None
    for node in filter(None, map(_NODE.match, axtree.splitlines())):
        depth, role, name, state = len(node[1]), node[2], node[3][1:-1], "".join(_STATE.findall(node[4]))
        if skip_below is not None and depth > skip_below:
            continue
        # The children of these only repeat them, or list options that were not chosen.
        skip_below = depth if role in (*_CONTROLS, *_FIELDS) or (role in _CELLS and name) else None
        if role == "row":
            lines.append("|")
        elif role in _CELLS and lines:
            lines[-1] += f" {name} |"
        elif name and role not in (*_CONTROLS, *_LAYOUT) and (role not in _FIELDS or "value=" in state):
            lines.append(name + state)
    return lines
