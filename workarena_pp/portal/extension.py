"""Adding an outside author's tables to a site, each with a list, a form and an application in the menu."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from workarena_pp.portal import menu
from workarena_pp.portal.addresses import slug
from workarena_pp.portal.schema import Field, Kind, Table
from workarena_pp.portal.site import Site
from workarena_pp.portal.tables import TABLES
from workarena_pp.portal.tables.fields import HISTORY, NUMBER

_NAME = re.compile(r"[a-z][a-z0-9_]*")
_FORM_NAMES = ("id", "action", "untouched", "dataset", "elements")
"""Names that no field may have: a form sends the first three itself, and its scripts need the other two."""


def extended(site: Site, declared: Sequence[Table]) -> Site:
    """The site with these tables added. Raises ValueError, and adds nothing, if a table could not work."""
    tables = [
        replace(table, fields=(*[NUMBER] * bool(table.prefix), *map(_stored_default, table.fields), *HISTORY))
        for table in declared
    ]
    for at, table in enumerate(tables):
        for problem in _problems(table, site, tables, earlier=tables[:at]):
            raise ValueError(f"The table {table.name!r} {problem}.")
    by_name = {table.name: table for table in tables}
    TABLES.update(by_name)
    modules = [module for table in tables for module in menu.application(table.plural, table.name)]
    menu.make_known(modules)
    company = cache(lambda: site.company().with_tables(by_name))
    return replace(
        site, tables={**site.tables, **by_name}, modules=[*site.modules, *modules], company=company
    )


def _stored_default(field: Field) -> Field:
    """The field with its default as stored, or an untouched form would count as a side effect."""
    return field if field.default is None else replace(field, default=field.parse(field.default))


def _problems(table: Table, site: Site, added: Sequence[Table], *, earlier: Sequence[Table]) -> Iterator[str]:
    names = Counter([*(field.name for field in table.fields), *_FORM_NAMES])
    for name in (table.name, *names):
        if not _NAME.fullmatch(name):
            yield f"has the name {name!r}, which is not in snake_case"
    if table.name in (*TABLES, *(each.name for each in earlier)):
        yield "has the name of another table"
    applications = (*(each.application for each in menu.BY_SLUG.values()), *(each.plural for each in earlier))
    if slug(table.plural) in map(slug, applications):
        yield f"has the plural {table.plural!r}, which the menu has already"
    yield from (f"has a field {name!r}, a name that is taken" for name, count in names.items() if count > 1)
    labels = Counter(each for field in table.fields for each in {field.name, field.label.casefold()})
    yield from (f"has two fields that go by {label!r}" for label, count in labels.items() if count > 1)
    if not (table.prefix or (table.key.kind is Kind.TEXT and table.key.mandatory and table.key.unique)):
        yield "needs a prefix for its numbers, or a mandatory and unique text as its first field"
    if table.key.name not in table.columns or not set(table.columns) <= set(table.by_name):
        yield f"needs columns that are fields of it, with {table.key.name!r} among them"
    for field in table.fields:
        if (field.kind is Kind.CHOICE) != bool(field.choices):
            yield f"needs both Kind.CHOICE and choices, or neither, for {field.name!r}"
        if not all(each and each == " ".join(str(each).split()) for each in field.choices):
            yield f"needs choices that are plain texts, with no spaces to spare, for {field.name!r}"
        if field.target and field.default:
            yield f"has a default for {field.name!r}, which a reference cannot have"
        if (field.kind is Kind.REFERENCE) != (field.target in (*site.tables, *(each.name for each in added))):
            yield f"needs both Kind.REFERENCE and a target among its suite's tables, or neither, for {field.name!r}"
