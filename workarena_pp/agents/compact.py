"""A page cut down for small models. It is chosen from the goal, the model's own thoughts and the page alone."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from workarena_pp.agents.sizes import byte_size
from workarena_pp.agents.tree import CELLS, TEXT_FIELDS, Node, parse_tree

TOKENS = 700
BYTES_PER_TOKEN = 2.4
"""Fewer bytes than in prose, because bids and record numbers cost a token a digit."""
LONGEST_NAME = 120
LONGEST_TEXT = 1000
MOST_OPTIONS = 7
SAMPLE_ROWS = 3
"""The rows of a table that are always offered, heading included. The rest appear only if they are mentioned."""
SHORT_TABLE = 12
CUT = "(More is left out.)"

_FIELDS = (*TEXT_FIELDS, "checkbox", "radio", "select", "tab")
_CONTROLS = (*_FIELDS, "button", "link", "menuitem", "option")
_BONUSES = {
    "dialog": 1,
    "alert": 2,
    "status": 2,
    "listbox": 1.5,
    "menu": 0.5,
    "navigation": -0.25,
    "banner": -0.5,
}
"""The weight that each role adds to its contents: what has just appeared comes first, and what every page has last."""
_HEADED = ("dialog", "group", "radiogroup", "heading", "img", "image", "note")
_DOCUMENTS = ("article", "note", "img", "image", "listitem")
_INLINE = ("StaticText", "strong", "emphasis", "code", "link", "ListMarker", "time")
_COMMON = re.compile(
    r"a|all|an|and|by|change|done|else|ends|episode|finished|first|for|from|have|i|in|is|it|message|nothing"
    r"|of|on|or|send|so|that|the|then|this|to|use|when|with|you|your"
    r"|any|at|exact|graded|its|keeps|mentioned|not|only|parentheses|present|put|remark"
)


@dataclass(frozen=True, eq=False)
class _Line:
    text: str
    weight: float
    """How much the line matters, whatever the goal. At 0 it is shown only if it is mentioned."""
    group: "_Line | None" = None
    """The line that says what this one belongs to."""
    is_reading: bool = False
    """Whether the line gives facts, as a ticket, a policy, a chart or the rows of a narrowed list do."""
    continues: bool = False
    """Whether the text is added to the end of its group's line."""


@dataclass(frozen=True)
class _Place:
    """What a line takes from the page and from the nodes above it."""

    wanted: frozenset[str]
    is_narrowed: bool
    bonus: float = 0
    group: _Line | None = None
    is_reading: bool = False
    is_menu: bool = False

    def line(self, text: str, weight: float, *, is_reading: bool = False) -> _Line:
        return _Line(text, weight, self.group, is_reading or self.is_reading)


def compact_page(
    goal: str, axtree: str, tokens: int = TOKENS, thoughts: Sequence[str] = (), reading_tokens: int = 0
) -> str:
    """Keeps the lines that matter most, in the page's order. With the goal, they come to about `tokens` at most.

    Lines that give facts may take `reading_tokens` more.
    """
    root, wanted = parse_tree(axtree), _words(" ".join([goal, *thoughts]))
    is_narrowed = any((each.role, each.name) == ("group", "Applied") for each in root.below())
    lines = list(_lines(root, _Place(wanted, is_narrowed)))
    scores = _scores(lines, wanted)
    ranked = sorted(lines, key=lambda line: -round(line.weight + min(scores[line], 2), 6))
    kept: set[_Line] = set()
    _keep([line for line in ranked if line.is_reading], int(reading_tokens * BYTES_PER_TOKEN), kept)
    room = int(tokens * BYTES_PER_TOKEN)
    room -= min(byte_size(goal) * 2 // 3, room // 3)
    _keep([line for line in ranked if line.weight or scores[line] >= 1], room, kept)
    shown = "".join((" " if line.continues else "\n") + line.text for line in lines if line in kept)
    return (shown + f"\n{CUT}" * (len(kept) < len(lines))).lstrip()


def shortened(text: str, length: int = LONGEST_NAME) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def _scores(lines: Sequence[_Line], wanted: frozenset[str]) -> dict[_Line, float]:
    """Scores each line by the wanted words that it has. A word counts for more the fewer lines have it."""
    words = {line: _words(re.sub(r"\[\w+\] \w+", "", line.text)) & wanted for line in lines}
    frequency = Counter(word for each in words.values() for word in each)
    return {line: sum(1 / math.sqrt(frequency[word]) for word in sorted(words[line])) for line in lines}


def _keep(lines: Sequence[_Line], room: int, kept: set[_Line]) -> None:
    """Adds to `kept` each line that still fits in `room` bytes, with its group."""
    for line in lines:
        needed = {line, line.group or line} - kept
        if (size := sum(byte_size(each.text) + 1 for each in needed)) <= room:
            kept |= needed
            room -= size


def _lines(parent: Node, place: _Place) -> Iterator[_Line]:
    rows = [each for each in parent.children if each.role == "row"]
    for node in parent.children:
        inside = replace(place, is_reading=True) if node.role in _DOCUMENTS else place
        if node.role == "row":
            is_sample = any(node is each for each in rows[:SAMPLE_ROWS])
            is_reading = place.is_narrowed or len(rows) <= SHORT_TABLE
            yield place.line(_row(node), 0.5 * is_sample, is_reading=is_reading)
        elif node.role in _CONTROLS:
            yield from _control(node, place)
        elif node.role == "StaticText":
            yield place.line(shortened(node.name, LONGEST_TEXT), 0.5 + 2 * max(place.bonus, 0))
        elif node.role in ("paragraph", "listitem") and all(each.role in _INLINE for each in node.below()):
            yield from _prose(node, place)
        elif node.role in _HEADED and node.name:
            weight = {"heading": 3, "dialog": 5}.get(node.role, 0.5)
            title = _Line(f"{node.role} {shortened(node.name)}", weight, is_reading=inside.is_reading)
            yield title
            yield from _lines(_without_text(node, node.name), replace(inside, group=title))
        elif node.role in ("LabelText", "Legend"):
            # Its text is the name of a control, which may stand inside it.
            yield from _lines(_without_text(node), place)
        else:
            is_menu = place.is_menu or node.role == "menubar" or node.name == "Applications"
            bonus = 1 if node.name == "Breadcrumb" else _BONUSES.get(node.role, place.bonus)
            yield from _lines(node, replace(inside, bonus=bonus, is_menu=is_menu))


def _without_text(node: Node, text: str | None = None) -> Node:
    others = [each for each in node.children if each.role != "StaticText" or text not in (None, each.name)]
    return replace(node, children=others)


def _prose(node: Node, place: _Place) -> Iterator[_Line]:
    """A paragraph as one line, with its links in their places."""

    def parts(parent: Node) -> Iterator[str]:
        for each in parent.children:
            if each.role == "link":
                yield f"[{each.bid}] link {each.name}"
            else:
                yield from [each.name] if each.role == "StaticText" else parts(each)

    if text := shortened(" ".join(parts(node)), LONGEST_TEXT):
        has_link = any(each.role == "link" for each in node.below())
        weight = 2 + place.bonus if has_link else 0.5 + 2 * max(place.bonus, 0)
        yield place.line(text, weight, is_reading=True)


def _control(node: Node, place: _Place) -> Iterator[_Line]:
    options = [shortened(each.name) for each in node.below() if each.role == "option"]
    parts = [f"[{node.bid}] {'select' if options else node.role} {shortened(node.name)}"]
    if node.value:
        parts.append(f'= "{shortened(node.value, LONGEST_TEXT)}"')
    if node.states:
        parts.append(f"({' '.join(node.states)})")
    is_locked = "disabled" in node.states
    # A menu's top level is made of buttons in some skins, and of links or items in others.
    is_button = node.role == "button" or (place.is_menu and not place.group)
    weight = 2 if is_locked else 3.5 if is_button else 3 if node.role in _FIELDS else 2
    is_reading = bool(node.value) and (is_locked or len(node.value) > LONGEST_NAME)
    line = place.line(" ".join(parts), weight + place.bonus, is_reading=is_reading)
    yield line
    if options:
        best = sorted(options, key=lambda each: _fit(each, place.wanted), reverse=True)[:MOST_OPTIONS]
        listed = [each for each in options if each in best]
        text = f"of {'|'.join(listed)}{'|…' * (len(listed) < len(options))}"
        yield _Line(text, 1 + place.bonus, line, continues=True)


def _fit(option: str, wanted: frozenset[str]) -> float:
    """Scores an option by its wanted words. One that is only alike counts half, since a skin may reword a label."""
    words = _words(option)
    alike = [word for word in words if any(_is_alike(word, each) for each in wanted if each[0] == word[0])]
    return (len(words & wanted) + len(alike)) / max(len(words), 1)


def _is_alike(word: str, wanted: str) -> bool:
    """Tells whether the two begin alike, or the word is short for the wanted one, as "grp" is for "group"."""
    letters = iter(wanted)
    return word[:4] == wanted[:4] or (word.isalpha() and all(letter in letters for letter in word))


def _row(row: Node) -> str:
    def cell(node: Node) -> str:
        controls = [each for each in node.below() if each.role in _CONTROLS]
        if node.role == "columnheader" or not controls:
            return "" if controls and controls[0].role == "checkbox" else shortened(node.name)
        names = (" ".join(each.states) if each.role == "checkbox" else each.name for each in controls)
        return " ".join(
            f"[{each.bid}] {each.role} {shortened(name)}".strip()
            for each, name in zip(controls, names, strict=True)
        )

    return " | ".join(cell(node) for node in row.children if node.role in CELLS).strip()


def _words(text: str) -> frozenset[str]:
    return frozenset(word for word in re.findall(r"\w+", text.lower()) if not _COMMON.fullmatch(word))
