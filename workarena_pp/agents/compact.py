"""A page in about 700 tokens, for small models. It is chosen from the goal and the page, and nothing else."""

import ast
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from workarena_pp.agents.tree import CELLS, TEXT_FIELDS, tree_lines

TOKENS = 700
BYTES_PER_TOKEN = 2.4
"""Lower than in prose, because bids and record numbers cost a token a digit."""
LONGEST_NAME = 120
LONGEST_TEXT = 400
MOST_OPTIONS = 7
SAMPLE_ROWS = 3
"""The heading and the first rows show what a table holds. The rest appear only if the goal mentions them."""
CUT = "(More is left out.)"

_STATES = {
    "expanded=True": "open",
    "checked='true'": "checked",
    "selected=True": "selected",
    "disabled=True": "disabled",
}
_FIELDS = (*TEXT_FIELDS, "checkbox", "radio", "select", "tab")
_CONTROLS = (*_FIELDS, "button", "link", "menuitem", "option")
_BONUSES = {
    "dialog": 1,
    "alert": 2,
    "status": 2,
    "listbox": 0.5,
    "menu": 0.5,
    "navigation": -0.5,
    "banner": -0.5,
}
"""For what is inside: whatever has just appeared comes first, and what every page has comes last."""
_HEADED = ("dialog", "group", "radiogroup", "heading", "img", "image")
_COMMON = re.compile(
    r"a|all|an|and|by|change|done|else|ends|episode|finished|first|for|from|have|in|is|it|message|nothing"
    r"|of|on|or|send|so|that|the|then|this|to|use|when|with|you|your"
    r"|any|at|exact|graded|its|keeps|mentioned|not|only|parentheses|present|put|remark"
)


@dataclass
class _Node:
    bid: str
    role: str
    name: str
    value: str = ""
    states: str = ""
    children: list["_Node"] = field(default_factory=list)

    def below(self) -> Iterator["_Node"]:
        for child in self.children:
            yield child
            yield from child.below()


@dataclass(frozen=True)
class _Line:
    text: str
    weight: float
    """How much it matters, whatever the goal. At 0 it is shown only if the goal mentions it."""
    group: "_Line | None" = None
    """The line that says what this one belongs to."""


def compact_page(goal: str, axtree: str, tokens: int = TOKENS) -> str:
    """The lines that matter most, in the page's order. With the goal, they come to about `tokens` at most."""
    wanted = _words(goal)
    lines = list(_lines(_parse(axtree), wanted))
    words = [_words(re.sub(r"\[\w+\] \w+", "", line.text)) & wanted for line in lines]
    # A word of the goal says the more about a line, the fewer lines have it.
    frequency = Counter(word for each in words for word in each)
    scores = [sum(1 / math.sqrt(frequency[word]) for word in sorted(each)) for each in words]
    room = int(tokens * BYTES_PER_TOKEN)
    room -= min(len(goal.encode(errors="replace")) * 2 // 3, room // 3)
    kept: set[int] = set()
    for at in sorted(range(len(lines)), key=lambda at: -round(lines[at].weight + min(scores[at], 2), 6)):
        needed = {id(each): each for each in (lines[at], lines[at].group) if each and id(each) not in kept}
        size = sum(len(each.text.encode(errors="replace")) + 1 for each in needed.values())
        if (lines[at].weight or scores[at] >= 1) and size <= room:
            kept |= needed.keys()
            room -= size
    shown = [line.text for line in lines if id(line) in kept]
    return "\n".join([*shown, CUT] if len(shown) < len(lines) else shown)


def _parse(axtree: str) -> _Node:
    path = [_Node("", "", "")]
    for line in tree_lines(axtree):
        name, value = (" ".join(ast.literal_eval(each or "''").split()) for each in (line.name, line.value))
        states = " ".join(word for mark, word in _STATES.items() if mark in line.properties)
        node = _Node(line.bid, line.role, name, value, states)
        del path[line.depth + 1 :]
        path[-1].children.append(node)
        path.append(node)
    return path[0]


def _lines(parent: _Node, wanted: set[str], bonus: float = 0, group: _Line | None = None) -> Iterator[_Line]:
    rows = 0
    for node in parent.children:
        if node.role == "row":
            rows += 1
            yield _Line(_row(node), 0.5 if rows <= SAMPLE_ROWS else 0)
        elif node.role in _CONTROLS:
            weight = 3 if node.role in (*_FIELDS, "button") else 2
            yield _Line(_control(node, wanted), weight + bonus, group)
        elif node.role == "StaticText":
            yield _Line(shortened(node.name, LONGEST_TEXT), 0.5 + 2 * max(bonus, 0))
        elif node.role in _HEADED and node.name:
            title = _Line(
                f"{node.role} {shortened(node.name)}", {"heading": 3, "dialog": 5}.get(node.role, 0.5)
            )
            yield title
            yield from _lines(_without_text(node, node.name), wanted, bonus, title)
        elif node.role in ("LabelText", "Legend"):
            # Its text is the name of a control, which may stand inside it.
            yield from _lines(_without_text(node), wanted, bonus, group)
        else:
            yield from _lines(node, wanted, _BONUSES.get(node.role, bonus), group)


def _without_text(node: _Node, text: str | None = None) -> _Node:
    others = [each for each in node.children if each.role != "StaticText" or text not in (None, each.name)]
    return replace(node, children=others)


def _control(node: _Node, wanted: set[str]) -> str:
    options = [each.name for each in node.below() if each.role == "option"]
    parts = [f"[{node.bid}] {'select' if options else node.role} {shortened(node.name)}"]
    if node.value:
        parts.append(f'= "{shortened(node.value)}"')
    if node.states:
        parts.append(f"({node.states})")
    if options:
        # Of a long list, those whose every word is in the goal come first.
        best = sorted(options, key=lambda each: not set() < _words(each) <= wanted)[:MOST_OPTIONS]
        listed = [each for each in options if each in best]
        parts.append(f"of {'|'.join(listed)}{'|…' * (len(listed) < len(options))}")
    return " ".join(parts)


def _row(row: _Node) -> str:
    def cell(node: _Node) -> str:
        controls = [each for each in node.below() if each.role in _CONTROLS]
        if node.role == "columnheader" or not controls:
            return "" if controls and controls[0].role == "checkbox" else shortened(node.name)
        return " ".join(
            f"[{each.bid}] {each.role} {each.states if each.role == 'checkbox' else shortened(each.name)}".strip()
            for each in controls
        )

    return " | ".join(cell(node) for node in row.children if node.role in CELLS).strip()


def shortened(text: str, length: int = LONGEST_NAME) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _words(text: str) -> set[str]:
    return {word for word in re.findall(r"\w+", text.lower()) if not _COMMON.fullmatch(word)}
