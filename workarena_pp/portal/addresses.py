"""Paths of the portal's pages. The frame shows them under /ui/, the address bar under /nav/."""

import re

from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record

LINKED_NUMBER = re.compile(r"\b[A-Z]{2,3}-?[0-9]{3,7}\b")
"""Matches the number of a record or an article, or an asset tag, which the desk's pages turn into a link."""


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


def list_path(table: str, query: Query | None = None, **extra: int) -> str:
    parts = [query.encode() if query else "", *(f"{name}={value}" for name, value in extra.items())]
    return f"list/{table}?{'&'.join(filter(None, parts))}".removesuffix("?")


def record_path(record: Record) -> str:
    return f"record/{record.table.name}/{record.id}"
