"""Turning what was read and written into steps, and counting the calls that they take."""

from collections.abc import Hashable, Iterable, Sequence

from workarena_pp.portal.skins import DEFAULT
from workarena_pp.steps import Order, Step
from workarena_pp.steps.desk import AddRecord, Browse, ReadActivity
from workarena_pp.tasks.runbooks.reader import Look, Reader
from workarena_pp.tasks.runbooks.sources import StoreSources


class Itinerary:
    """The looks and writes of several readers in turn. What one has read, a later one does not read again."""

    def __init__(self, sources: StoreSources, readers: Sequence[Reader]) -> None:
        self._sources = sources
        self._first: dict[Hashable, tuple[Reader, Look]] = {}
        self._fields: dict[Hashable, dict[str, None]] = {}
        self._stand_ins = {key: other for reader in readers for key, other in reader.stand_ins.items()}
        for reader in readers:
            for own_key, look in reader.log.items():
                key = self._stand_ins.get(own_key, own_key)
                self._first.setdefault(key, (reader, look))
                self._fields.setdefault(key, {}).update(look.fields)

    def steps(self, reader: Reader) -> list[Step]:
        own = (key for key in reader.log if key not in self._stand_ins and self._first[key][0] is reader)
        return [reader.log[key].step(self._sources, list(self._fields[key])) for key in own]


def costs(sources: StoreSources, reader: Reader) -> dict[Hashable, int]:
    """The calls for each thing that the reader did, under keys that are equal where once is enough."""
    found: dict[Hashable, int] = {}
    for key, look in reader.log.items():
        step = look.step(sources, list(look.fields))
        found |= {key: _pages(step), **dict.fromkeys(_forms(step), 1)}
    return found


def _pages(step: Step) -> int:
    if isinstance(step, Browse):
        return max(1, -(-len(step.records) // DEFAULT.rows_per_page))
    return step.pages if isinstance(step, ReadActivity) else 1


def _forms(step: Step) -> Iterable[Hashable]:
    """The forms that must be looked at first."""
    if isinstance(step, Order):
        yield "order form", step.item
    elif isinstance(step, AddRecord):
        yield "form", step.table
    elif isinstance(step, Browse) and step.query.conditions:
        yield "form", step.table.name
