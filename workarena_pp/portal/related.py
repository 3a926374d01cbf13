"""The lists that belong with a record or an article, in the desk suite."""

from dataclasses import dataclass

from workarena_pp.portal.query import Query, where
from workarena_pp.portal.schema import Record, Table
from workarena_pp.portal.site import Site
from workarena_pp.portal.tables.desk import APPROVAL, NOTICE, WAIVER


@dataclass(frozen=True)
class RelatedList:
    label: str
    table: Table
    query: Query


def _related(table: Table, field: str, name: str) -> RelatedList:
    return RelatedList(f"{table.plural} ({table[field].label})", table, where(**{field: name}))


def lists_of_record(site: Site, record: Record) -> list[RelatedList]:
    """One for each field that can refer to the record, whether or not any does."""
    referring = [
        _related(table, field.name, record.name)
        for table in site.tables.values()
        for field in table.fields
        if field.target == record.table.name
    ]
    approvals = [] if record.table is APPROVAL else [_related(APPROVAL, "approval_for", record.name)]
    return sorted([*referring, *approvals], key=lambda each: each.label)


def lists_of_article(number: str) -> list[RelatedList]:
    return [_related(table, "article", number) for table in (NOTICE, WAIVER)]
