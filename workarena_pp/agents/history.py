"""What a prompt keeps of earlier steps that outgrow their room.

A provider's cache serves only the start that two requests share. So a cut frees much room at once, and then
stands until later steps have filled that room.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

from workarena_pp.agents.sizes import byte_size

SHARE_FREED = 1 / 3
SMALLEST_ROOM_TO_FREE = 100_000
"""A history with fewer bytes of room is cut only as far as it must be, since the model needs all that fits."""
NOTES_SHARE = 1 / 4
NOTES = (
    "# Notes\nEarlier steps are left out to save room, and more will be. "
    'Whatever you write after "Note:" on a line is kept here.'
)
NEAR = 10
"""Pages and results within this many steps of the start or the end are kept as long as articles are."""

_NOTE = re.compile(r"Note:[ *]*(\S.{0,1999})")


class Form(IntEnum):
    """How much of a step is kept. Each leaves out what those before it do."""

    WHOLE = 0
    WITHOUT_LONG_TEXTS = 1
    WITHOUT_REASONING = 2
    WITHOUT_WHAT_WAS_SEEN = 3
    LEFT_OUT = 4


class Entry(NamedTuple):
    sizes: Sequence[int]
    """The step's size in bytes, in each form that it may take."""
    thought: str = ""
    article: str = ""
    """What identifies the article that this step read, if it read one."""


class Window(NamedTuple):
    """How many steps at each end of a history are kept longer than the stale ones between them."""

    opening: int
    """Enough steps to read the longest queue."""
    recent: int
    """Enough steps to work one ticket."""


CALLS = Window(opening=24, recent=60)
ACTIONS = Window(opening=80, recent=200)


class Cut(NamedTuple):
    forms: list[Form]
    """The form that each entry is kept in."""
    notes: str
    """A section to follow the goal. Empty if nothing is left out."""


def cut_to_fit(entries: Sequence[Entry], room: int, window: Window) -> Cut:
    """Shortens entries until they fit `room`: the stale ones first, then the others, each from the middle outwards."""
    forms, totals = [Form.WHOLE] * len(entries), list(accumulate(each.sizes[0] for each in entries))
    if not entries or totals[-1] <= room:
        return Cut(forms, "")
    last, freed = len(entries) - 1, 0
    if room >= SMALLEST_ROOM_TO_FREE:
        freed = int(room * SHARE_FREED)
        # The step that set off the latest cut. Those after it fit in the room that was freed.
        last = bisect_right(totals, room + (totals[-1] - room - 1) // freed * freed)
    notes = _notes(entries[: last + 1], int(room * NOTES_SHARE))
    excess = totals[last] + _size(notes) - (room - freed)
    for form, places in _stages(entries[: last + 1], window):
        for at in places:
            if excess <= 0:
                return Cut(forms, notes)
            sizes = entries[at].sizes
            if form < len(sizes) and sizes[form] < sizes[forms[at]]:
                excess, forms[at] = excess - sizes[forms[at]] + sizes[form], form
    return Cut(forms, notes)


def _stages(entries: Sequence[Entry], window: Window) -> Iterator[tuple[Form, list[int]]]:
    """Yields the cuts in the order in which they are tried: a form, and the indices of the entries that take it."""
    last = len(entries) - 1
    articles = set({each.article: at for at, each in enumerate(entries) if each.article}.values())
    places = sorted(range(last + 1), key=lambda at: abs(2 * at - last))
    stale = set(range(window.opening, last - window.recent)) - articles
    yield Form.WITHOUT_LONG_TEXTS, places
    # Reasoning is long, and mostly helps the next few steps.
    yield Form.WITHOUT_REASONING, list(range(last - NEAR))
    for tier in ([at for at in places if at in stale], [at for at in places if at not in stale]):
        yield Form.WITHOUT_REASONING, sorted(set(tier) - {last})
        least_needed_first = sorted(tier, key=lambda at: at in articles or min(at, last - at) < NEAR)
        yield Form.WITHOUT_WHAT_WAS_SEEN, least_needed_first
        yield Form.WITHOUT_REASONING, [last] if last in tier else []
        yield Form.LEFT_OUT, tier


def _notes(entries: Sequence[Entry], room: int) -> str:
    """The section that lists each of the model's notes once, or the latest that fit."""
    found = [f"\n- {note.strip()}" for each in entries for note in _NOTE.findall(each.thought)]
    latest_first = list(dict.fromkeys(reversed(found)))
    fitting = bisect_right(list(accumulate(map(_size, latest_first))), room - _size(NOTES))
    return NOTES + "".join(reversed(latest_first[:fitting])) if room >= _size(NOTES) else ""


def _size(text: str) -> int:
    """Counts bytes, with a margin for the line breaks around the text and for the escapes that JSON would need."""
    return byte_size(text) + sum(map(text.count, '"\\\n')) + 4 * bool(text)
