"""Following a runbook in the office's applications."""

from dataclasses import dataclass
from datetime import datetime

from workarena_pp.portal.state import Portal
from workarena_pp.steps import Step
from workarena_pp.steps.office import Conclude, Search
from workarena_pp.tasks.runbooks.handbook import Handbook
from workarena_pp.tasks.runbooks.parameters import Given, Term
from workarena_pp.tasks.runbooks.part import DAY, Condition, Ref, record_of
from workarena_pp.tasks.runbooks.reader import Reader
from workarena_pp.tasks.runbooks.sources import StoreSources
from workarena_pp.tasks.runbooks.work import Approach, Case, Work

PERSON = record_of("colleague")
COLLEAGUE = Given("the colleague", PERSON, "colleague")
NAMED_DAY = Given("the day that the request names", DAY, "day")


@dataclass(frozen=True, eq=False)
class Role(Term):
    """A term that the steps call by its label, while another page says who holds it."""

    @property
    def words(self) -> str:
        return self.label


class OfficeReader(Reader):
    def show(self, step: Search) -> list[Ref]:
        """Notes a search, whose records then need no opening."""
        self.note(step)
        refs = [Ref(step.table, each.name) for each in step.records]
        self._seen[step.table] |= {
            ref: (each, self.log[step], False) for ref, each in zip(refs, step.records, strict=True)
        }
        return refs


class OfficeWork(Work):
    reader: OfficeReader

    def __init__(self, portal: Portal, book: Handbook, case: Case, approach: Approach) -> None:
        self._sources, self.store = StoreSources(portal), portal.store
        super().__init__(OfficeReader(self._sources), book, case, approach=approach)
        self.booked: list[tuple[datetime, datetime]] = []
        """The start and end of each meeting that this work has added."""

    def decide(self, condition: Condition) -> bool:
        holds = super().decide(condition)
        self.reader.note(
            Conclude(why=f"So the condition ({condition.words}) {'holds' if holds else 'fails'}.")
        )
        return holds

    @property
    def steps(self) -> list[Step]:
        return [look.step(self._sources, list(look.fields)) for look in self.reader.log.values()]


def in_office(work: Work) -> OfficeWork:
    if not isinstance(work, OfficeWork):
        raise TypeError("This part works only in an office routine.")
    return work
