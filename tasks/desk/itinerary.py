"""Turning what was read and written into steps, with nothing read twice."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from workarena_pp.steps import Step
from workarena_pp.steps.reading import Read
from workarena_pp.tasks.runbooks.handbook import is_article
from workarena_pp.tasks.runbooks.overrides import NEW_NOTICES
from workarena_pp.tasks.runbooks.part import Ref
from workarena_pp.tasks.runbooks.reader import Look, Memory, Reader
from workarena_pp.tasks.runbooks.sources import StoreSources

ARCHIVE = ("article", "notice", "email")
"""The tables whose records nobody changes during a shift."""


class Itinerary:
    """The looks and writes of several readers in turn. What one has read, a later one does not read again."""

    def __init__(
        self, sources: StoreSources, readers: Sequence[Reader], *, after: Hashable | None = None
    ) -> None:
        """Merges the readers' logs. Before the event `after`, nothing but the archive counts as read."""
        self._sources, self._after = sources, after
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
        return [self._step(key, reader.log[key]) for key in own]

    def _step(self, key: Hashable, look: Look) -> Step:
        step = look.step(self._sources, list(self._fields[key]))
        if self._after and isinstance(step, Read) and not (step.after or is_lasting(key)):
            return replace(step, after=self._after)
        return step


def is_lasting(key: Hashable) -> bool:
    """Whether what a look showed, by its key in a log or in `costs`, still holds when more tickets arrive."""
    match key:
        case str():
            return is_article(key)
        case Ref(table) | ("activity", Ref(table)):
            return table in ARCHIVE
        case (table, query, _):
            return table in ARCHIVE and query != NEW_NOTICES
        case (kind, _):
            return kind in ("form", "order form")
    return False


def lasting(memory: Memory) -> Memory:
    return Memory(
        **{each: {key: shown for key, shown in memory[each].items() if is_lasting(key)} for each in ARCHIVE}
    )
