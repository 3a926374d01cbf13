"""Finds the step at which a saved value was put into its form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from workarena_pp.common.calls import parse_call
from workarena_pp.common.screens import Screen
from workarena_pp.env.computer.recorded import gestures_in
from workarena_pp.portal.skins import Skin
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.step import EXISTENCE, IDENTITY, Difference
from workarena_pp.traces.format import Observation, TraceStep


@dataclass(frozen=True)
class _Input:
    """An action in a browser: the texts that it gave, and the name of the control that it acted on."""

    texts: Sequence[str] = ()
    control: str = ""

    def gives(self, value: str) -> bool:
        return bool(value) and value in (*self.texts, self.control)


def entry_of(
    cell: Difference,
    value: str,
    steps: Sequence[TraceStep],
    *,
    since: int,
    skin: Skin,
    screen: Screen | None = None,
) -> int | None:
    """Finds the number of the step after `since` that gave this value to the field, or else last acted on the field."""
    table, _, name = cell
    if cell == IDENTITY or name == EXISTENCE:
        return None
    fields = {skin.label(each.label): each.name for each in TABLES[table].fields}
    inputs = {
        number: _by_mouse_and_keys(step, screen) if screen else _by_bid(step)
        for number, step in enumerate(steps[since:], since + 1)
        if step.observation.axtree and not step.error
    }
    on_field = [number for number, each in inputs.items() if fields.get(each.control) == name]
    # Another field may rightly hold the same value, as Impact and Urgency can.
    giving = [
        number
        for number, each in inputs.items()
        if each.gives(value) and fields.get(each.control, name) == name
    ]
    if not on_field:
        return max(giving, default=None)
    picked_next = min((number for number in giving if number > on_field[-1]), default=on_field[-1])
    return max(set(on_field) & set(giving), default=picked_next)


def _by_bid(step: TraceStep) -> _Input:
    call = parse_call(step.action)
    if call is None:
        return _Input()
    texts = [each.strip() for each in (*call.args, *call.kwargs.values()) if isinstance(each, str)]
    control = _control(texts[0] if texts else "", step.observation)
    # A bid is no value, though it may be the same number.
    return _Input(texts) if control is None else _Input(texts[1:], control)


def _by_mouse_and_keys(step: TraceStep, screen: Screen) -> _Input:
    page, gestures = step.observation, gestures_in(step.action, screen)
    texts = [each.text.strip() for each in gestures if each.kind == "type"]
    clicks = [each.points[0] for each in gestures if each.kind == "click" and each.points]
    if texts:
        bid = "" if clicks else page.focused_bid
    elif "listbox 'Choices'" in page.axtree:  # An open drop-down list leaves the focus in its field.
        bid = page.focused_bid
    else:
        under = {
            bid: width * height
            for bid, (left, top, width, height) in page.marks.items()
            if any(left <= x <= left + width and top <= y <= top + height for x, y in clicks)
        }
        bid = min(under, key=under.__getitem__, default="")
    return _Input(texts, _control(bid, page) or "")


def _control(bid: str, page: Observation) -> str | None:
    found = re.search(rf"""^\s*\[{re.escape(bid)}\] (?!link)\w+ (['"])(.*?)\1""", page.axtree, re.MULTILINE)
    return found[2].strip(" *") if found else None
