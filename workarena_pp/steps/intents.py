"""What a step asks of a driver, in terms that hold for every interface.

An intent's `facts` are what one must know to carry it out, each in its possible spellings.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from workarena_pp.portal.query import VALUELESS, Query
from workarena_pp.portal.schema import Field, Kind, Record, Table

Entries = Sequence[tuple[Field, str]]
"""Fields, each with the text to enter."""
Facts = Iterable[Sequence[str]]


@dataclass(frozen=True)
class Find:
    """An office application's search shows these records, under criteria that `portal.office.finder` names."""

    table: str
    criteria: Mapping[str, object]
    records: Sequence[Record]

    @property
    def facts(self) -> Facts:
        return [[str(value)] for name, value in self.criteria.items() if name != "folder"]


@dataclass(frozen=True)
class ShowList:
    """The list under `query`, whose first page shows these columns of these records."""

    table: Table
    query: Query
    records: Sequence[Record] = ()
    columns: Sequence[str] = ()

    @property
    def facts(self) -> Facts:
        if self.query.search:
            yield [self.query.search]
        for condition in self.query.conditions:
            field = self.table[condition.field]
            is_unnamed = condition.operator in VALUELESS or field.kind is Kind.BOOLEAN
            yield [field.label if is_unnamed else condition.value]
        if not self.records:
            yield from ([self.table[key.field].label] for key in self.query.sort)


@dataclass(frozen=True)
class Open:
    record: Record
    fields: Sequence[str]

    @property
    def facts(self) -> Facts:
        return [[self.record.name]]


@dataclass(frozen=True)
class CreateRecord:
    table: Table
    entries: Entries

    @property
    def facts(self) -> Facts:
        return entered(self.entries, on_new_form=True)


@dataclass(frozen=True)
class UpdateRecord:
    record: Record
    entries: Entries

    @property
    def facts(self) -> Facts:
        return [[self.record.name], *entered(self.entries, on_new_form=False)]


@dataclass(frozen=True)
class DeleteRecord:
    record: Record

    @property
    def facts(self) -> Facts:
        return [[self.record.name]]


@dataclass(frozen=True)
class Act:
    """Work that is particular to one application. A driver looks its method up by the type of `step`."""

    step: object
    facts: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Say:
    text: str
    thought: str
    facts: Sequence[Sequence[str]] = ()


Intent = Find | ShowList | Open | CreateRecord | UpdateRecord | DeleteRecord | Act | Say


def entered(entries: Entries, *, on_new_form: bool) -> Iterator[list[str]]:
    """The facts in what is entered on a form."""
    for field, text in entries:
        if field.target == "colleague":  # Requests name colleagues by first name only.
            yield [text.partition(" ")[0]]
        elif not (on_new_form and text == field.show(field.initial)):
            is_unnamed = field.kind is Kind.BOOLEAN or not text
            yield [field.label] if is_unnamed else [text, text.removesuffix(".00"), text.strip("$")]
