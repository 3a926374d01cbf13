"""References and numbers as links. Only the desk suite's pages have them."""

from collections.abc import Iterator

from markupsafe import Markup, escape

from workarena_pp.portal.addresses import LINKED_NUMBER, record_path
from workarena_pp.portal.schema import Field, Kind, Record
from workarena_pp.portal.views.common import current

Piece = tuple[str, str | None]
"""Some text, and the page that it leads to."""


def linked_text(text: str) -> Markup:
    return _as_html(_pieces(text))


def linked_value(record: Record, field: Field) -> Markup:
    return _as_html(_pieces_of(record, field))


def links_in(record: Record | None, field: Field) -> dict[str, str]:
    """The page of each thing that the field names."""
    return {text: path for text, path in _pieces_of(record, field) if path} if record else {}


def _as_html(pieces: Iterator[Piece]) -> Markup:
    link = Markup('<a class="reference" href="/ui/{}">{}</a>')
    return Markup().join(link.format(path, text) if path else escape(text) for text, path in pieces)


def _pieces_of(record: Record, field: Field) -> Iterator[Piece]:
    portal, shown = current(), record.show(field.name)
    if field.kind in (Kind.TEXT, Kind.LONG_TEXT) and field is not record.table.key:
        yield from _pieces(shown)
    else:
        target = portal.store.referred(record, field) if field.target and portal.site.has_desk else None
        yield shown, record_path(target) if target else None


def _pieces(text: str) -> Iterator[Piece]:
    end = 0
    for number in LINKED_NUMBER.finditer(text) if current().site.has_desk else ():
        yield text[end : number.start()], None
        yield number[0], _page_of(number[0])
        end = number.end()
    yield text[end:], None


def _page_of(number: str) -> str | None:
    portal = current()
    for table in portal.site.tables.values():
        may_have_it = table.prefix == number[:-7] if table.prefix else table.key.name == "asset_tag"
        if may_have_it and (record := portal.store.get_named(table.name, number)):
            return record_path(record)
    return f"knowledge/{number}" if number in portal.library.articles else None
