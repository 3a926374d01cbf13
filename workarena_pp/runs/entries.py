"""Finds the step at which a saved value was put into its form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from workarena_pp.common.calls import parse_call
from workarena_pp.portal.skins import Skin
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.step import EXISTENCE, IDENTITY, Difference
from workarena_pp.traces.format import TraceStep


@dataclass(frozen=True)
class _Input:
    """An action in a browser: the texts that it gave, and the name of the control that it acted on."""

    texts: Sequence[str] = ()
    control: str = ""

    def gives(self, value: str) -> bool:
        return bool(value) and value in (*self.texts, self.control)


def entry_of(
    cell: Difference, value: str, steps: Sequence[TraceStep], *, since: int, skin: Skin
) -> int | None:
    """The number of the step after `since` that gave this value to the field, or else last acted on the field."""
    table, _, name = cell
    if cell == IDENTITY or name == EXISTENCE:
        return None
    fields = {skin.label(each.label): each.name for each in TABLES[table].fields}
    inputs = {number: _input(step) for number, step in enumerate(steps[since:], since + 1)}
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


def _input(step: TraceStep) -> _Input:
    call = parse_call(step.action)
    if call is None or step.error or not step.observation.axtree:
        return _Input()
    texts = [each.strip() for each in (*call.args, *call.kwargs.values()) if isinstance(each, str)]
    bid = re.escape(texts[0] if texts else "")
    control = re.search(
        rf"""^\s*\[{bid}\] (?!link)\w+ (['"])(.*?)\1""", step.observation.axtree, re.MULTILINE
    )
    # A bid is no value, though it may be the same number.
    return _Input(texts[1:], control[2].strip(" *")) if control else _Input(texts)
