"""What the pages of the office applications share."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from flask import Blueprint, abort, render_template, request

from workarena_pp.portal import looks
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.menu import BY_PATH
from workarena_pp.portal.office.calendar import meetings_between
from workarena_pp.portal.office.finder import CRITERIA, find
from workarena_pp.portal.query import Query, where
from workarena_pp.portal.schema import Field, InvalidValue, Record
from workarena_pp.portal.views.common import current, paging

HOME_TILES = {
    "Mail > Inbox": "Read, reply and forward",
    "Calendar > Week": "This week's meetings",
    "Projects > All boards": "Tasks by stage",
    "CRM > Pipeline": "Customers and leads",
    "Analytics > Traffic": "Web traffic and plots",
}


def office_pages(name: str, *, needs_files: bool = False) -> Blueprint:
    """Pages that only a site with the office applications has."""
    pages = Blueprint(name, __name__)

    @pages.before_request
    def admit() -> None:
        site = current().site
        if not site.has_office or (needs_files and not site.has_files):
            abort(404)

    return pages


@dataclass(frozen=True)
class Results:
    """A filter bar, and one page of what it finds."""

    fields: list[Field]
    given: Mapping[str, str]
    error: str
    records: list[Record]
    total: int
    page: int
    last_page: int

    def address(self, page: int) -> str:
        return f"{request.path}?{urlencode({**self.given, 'page': page})}"


def remember(table: str, arguments: Mapping[str, str]) -> None:
    current().session.searches[table] = f"{request.path.removeprefix('/ui/')}?{urlencode(arguments)}"


def home() -> str:
    portal = current()
    meetings = meetings_between(portal.store, TODAY, TODAY)
    tickets = portal.store.select("ticket", where(assigned_to=portal.user_name), limit=5)
    return render_template(
        "office_home.html",
        applications=[(path.split(" > ")[0], about, BY_PATH[path]) for path, about in HOME_TILES.items()],
        lists=[
            ("Today's meetings", meetings, ("number", "start", "title", "participant"), "The day is free."),
            ("My tickets", tickets, ("number", "state", "subject"), "No ticket is assigned to you."),
        ],
    )


def search(table: str, page_size: int = 20, *, last: Query | None = None) -> Results:
    """One page of what the address's criteria find, with the records that `last` finds after the others."""
    fields = [criterion.field(table) for criterion in CRITERIA[table]]
    given = {each.name: request.args[each.name] for each in fields if request.args.get(each.name)}
    store = current().store
    try:
        ids, error = find(store, table, given), ""
    except InvalidValue as invalid:
        ids, error = [], str(invalid)
    if last:
        ids = sorted(ids, key=set(store.ids(table, last)).__contains__)
    page, last_page = paging(len(ids), page_size)
    remember(table, given | {"page": str(page)})
    offset = (page - 1) * page_size
    records = store.get_many(table, ids[offset : offset + page_size])
    if not error:
        current().shows(looks.at_search(table, given).page(offset, page_size, len(ids)))
    return Results(
        fields=fields,
        given=given,
        error=error,
        records=records,
        total=len(ids),
        page=page,
        last_page=last_page,
    )
