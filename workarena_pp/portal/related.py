"""The ready-made lists of the desk suite: those that belong with a record or an article, and those of the menu."""

from dataclasses import dataclass

from workarena_pp.portal.menu import Module
from workarena_pp.portal.query import Condition, Query
from workarena_pp.portal.schema import Record, Table
from workarena_pp.portal.site import Site
from workarena_pp.portal.tables.desk import APPROVAL, NOTICE, WAIVER


@dataclass(frozen=True)
class RelatedList:
    table: Table
    condition: Condition

    @property
    def label(self) -> str:
        field = self.table[self.condition.field]
        return f"{self.table.plural} ({field.label})" if field.target else self.table.plural

    @property
    def query(self) -> Query:
        return Query((self.condition,))


def lists_of_record(site: Site, record: Record) -> list[RelatedList]:
    """A list for each field that can refer to the record, whether or not any row does."""
    referring = [
        RelatedList(table, Condition(field.name, "is", record.name))
        for table in site.tables.values()
        for field in table.fields
        if field.target == record.table.name
    ]
    if record.table is not APPROVAL:
        referring.append(RelatedList(APPROVAL, Condition("approval_for", "is", record.name)))
    return sorted(referring, key=lambda each: each.label)


def lists_of_article(number: str) -> list[RelatedList]:
    return [RelatedList(table, Condition("article", "is", number)) for table in (NOTICE, WAIVER)]


def is_within(query: Query, wider: Query) -> bool:
    """Whether adding conditions to `wider` can give the query."""
    return set(wider.conditions) <= set(query.conditions if query.match == "all" else ())


def nearest_module(site: Site, table: Table, query: Query, user: str) -> Module:
    """The module that leaves the fewest of the query's conditions to be added."""
    modules = (each for each in site.modules if each.table == table.name)
    return max(
        (each for each in modules if is_within(query, each.query_for(user))),
        key=lambda each: len(each.query.conditions),
    )
