"""Searching every list and the knowledge base at once."""

from dataclasses import dataclass

from workarena_pp.portal.library import Article
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record, Table
from workarena_pp.portal.state import Portal

SHOWN_PER_TABLE = 5


@dataclass(frozen=True)
class Hits:
    table: Table
    total: int
    first: list[Record]


def search_lists(portal: Portal, text: str) -> list[Hits]:
    """What each list's own search box finds."""
    query, store = Query(search=" ".join(text.split())), portal.store
    if not query.search:
        return []
    found = ((table, store.ids(table.name, query)) for table in portal.site.tables.values())
    return [
        Hits(table, len(ids), store.get_many(table.name, ids[:SHOWN_PER_TABLE]))
        for table, ids in found
        if ids
    ]


def search_articles(portal: Portal, text: str) -> list[Article]:
    return portal.library.search(text)[:SHOWN_PER_TABLE]


def records_named(portal: Portal, text: str) -> list[Record]:
    """The records whose number or name is exactly this."""
    store, name = portal.store, " ".join(text.split())
    return [each for table in portal.site.tables for each in store.get_many(table, store.named(table, name))]
