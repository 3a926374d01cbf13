"""Splits what is typed into text and keys, and limits how many of each one call of `step` may make."""

import re
from collections.abc import Sequence

from workarena_pp.common.calls import PastLimit
from workarena_pp.env.computer.gestures import Gesture
from workarena_pp.env.inputs import (
    KEYSTROKES,
    LINE_BREAKS,
    MOST_CHARACTERS,
    PER_STEP,
    TYPED_BY_KEY,
    Allowance,
)

MOST_PRESSES_IN_BATCH = 400
"""Each press waits for the page, so a batch of thousands would look to a run like a browser that hangs."""
_LINE_OR_KEY = re.compile(r"\r\n|[\r\n\t]|[^\r\n\t]+")


def strokes_of(gestures: Sequence[Gesture], earlier: Sequence[Gesture]) -> list[Gesture]:
    """Splits an action's gestures. Raises `ValueError` if they and the batch's `earlier` strokes pass a limit."""
    allowance = Allowance()
    with allowance.step():
        for text in (each.text for each in gestures if each.kind == "type"):
            allowance.spend_on_text(text)
            allowance.spend(LINE_BREAKS, text.count("\t"))
    strokes = [stroke for gesture in gestures for stroke in _split(gesture)]
    batch = [*earlier, *strokes]
    presses = sum(each.kind == "press" for each in batch)
    characters = sum(len(each.text) for each in batch if each.kind in ("type", "insert"))
    if presses > MOST_PRESSES_IN_BATCH or characters > MOST_CHARACTERS:
        raise PastLimit(
            f"A batch may press {MOST_PRESSES_IN_BATCH} keys and type {MOST_CHARACTERS:,} characters at most."
        )
    return strokes


def _split(gesture: Gesture) -> list[Gesture]:
    """Makes each Enter and Tab in a text a press of its own, which waits for the page to answer the text."""
    if gesture.kind != "type":
        return [gesture]
    strokes, by_key = [], 0
    for each in _LINE_OR_KEY.findall(gesture.text):
        if each[0] in "\r\n\t":
            strokes.append(Gesture("press", text="Tab" if each == "\t" else "Enter"))
        else:
            by_key += min(len(each), TYPED_BY_KEY)
            strokes.append(Gesture("type" if by_key <= PER_STEP[KEYSTROKES] else "insert", text=each))
    return strokes
