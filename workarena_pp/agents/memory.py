"""What a model is reminded of from pages that it has left.

Many tasks need a fact from a ticket, a policy or a chart dozens of steps after it was on screen. Without it in
the prompt, a trace would teach a model to make such facts up.
"""

import re
from functools import lru_cache

from workarena_pp.agents.tree import CELLS, TEXT_FIELDS, tree_lines

_STATE = re.compile(r", checked='\w+'|, disabled=True")
_CONTROLS = ("button", "tab", "LabelText", "MenuListPopup", "navigation", "banner")
_LAYOUT = ("RootWebArea", "Iframe", "tablist", "tabpanel")


@lru_cache(maxsize=256)
def new_text(axtree: str, earlier: str = "") -> str:
    """The content of a page that the `earlier` one lacked, without bids, controls or layout."""
    seen = set(_content(earlier))
    return "\n".join(line for line in _content(axtree) if line not in seen)


def _content(axtree: str) -> list[str]:
    lines: list[str] = []
    skip_below = None
    for depth, _, role, quoted, value, properties in tree_lines(axtree):
        if not quoted or (skip_below is not None and depth > skip_below):
            continue
        name = quoted[1:-1]
        # The children of these only repeat them, or list options that were not chosen.
        skip_below = depth if role in (*_CONTROLS, *TEXT_FIELDS) or (role in CELLS and name) else None
        if role == "row":
            lines.append("|")
        elif role in CELLS and lines:
            lines[-1] += f" {name} |"
        elif name and role not in (*_CONTROLS, *_LAYOUT) and (role not in TEXT_FIELDS or value):
            lines.append(name + (value and f" value={value}") + "".join(_STATE.findall(properties)))
    return lines
