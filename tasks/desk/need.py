"""Counting the function calls that a ticket's reads and writes take."""

from collections.abc import Hashable, Iterable

from workarena_pp.portal.skins import DEFAULT
from workarena_pp.steps import Order, Step
from workarena_pp.steps.desk import AddRecord, Browse, ReadActivity, SendMail
from workarena_pp.steps.records import Creation
from workarena_pp.tasks.runbooks.reader import Reader
from workarena_pp.tasks.runbooks.sources import StoreSources


def costs(sources: StoreSources, reader: Reader) -> dict[Hashable, int]:
    """The calls for each thing that the reader did, under keys that are equal where once is enough."""
    found: dict[Hashable, int] = {}
    for key, look in reader.log.items():
        step = look.step(sources, list(look.fields))
        # A mail that went out before the ticket's news is not sent again.
        once = ("mail", *step.envelope) if isinstance(step, SendMail) else key
        found |= {once: _calls(step), **dict.fromkeys(_forms(step), 1)}
    return found


def _calls(step: Step) -> int:
    if isinstance(step, Browse):
        return max(1, -(-len(step.records) // DEFAULT.rows_per_page))
    if isinstance(step, ReadActivity):
        return step.pages
    return bool(step.intents()) + bool(isinstance(step, Creation) and step.afterwards)


def _forms(step: Step) -> Iterable[Hashable]:
    """The forms that must be looked at first."""
    if isinstance(step, Order):
        yield "order form", step.item
    elif isinstance(step, AddRecord):
        yield "form", step.table
    elif isinstance(step, Browse) and step.query.conditions:
        yield "form", step.table.name
