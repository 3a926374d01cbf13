"""Handling a ticket from start to finish, as the handbook has it."""

from contextlib import suppress
from functools import partial

from workarena_pp.portal.background.words import LOCATIONS
from workarena_pp.portal.menu import BY_PATH
from workarena_pp.portal.tables.desk import FULFILLED
from workarena_pp.steps.desk import ResolveTicket, WrapUpTicket
from workarena_pp.steps.live import Ask
from workarena_pp.steps.step import Role
from workarena_pp.tasks.desk.news import heed_news
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.handbook import (
    ASKING,
    EXCEPTIONS,
    NEWS,
    NOTICES,
    RECORDS,
    SAVE_RULES,
    START,
    Handbook,
    Procedure,
)
from workarena_pp.tasks.runbooks.meanings import Request
from workarena_pp.tasks.runbooks.overrides import list_new_notices, list_waivers
from workarena_pp.tasks.runbooks.parts.acting import worked_out
from workarena_pp.tasks.runbooks.reader import Reader
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.work import Case, Declined, Work

MY_QUEUE = BY_PATH["Service desk > My queue"]
DUTIES = {
    "set": RECORDS,
    "exception": EXCEPTIONS,
    "ask": ASKING,
    "amendment": NOTICES,
    "planted": NEWS,
    "cascade": SAVE_RULES,
}
"""The article that says how to guard against each mechanism, whatever the ticket."""


def take_queue(reader: Reader, book: Handbook, agent: str) -> list[Case]:
    """Reads the general rules, the queue and each of its tickets."""
    reader.article(START)
    for title in (title for mechanism, title in DUTIES.items() if mechanism in book.mechanisms):
        reader.article(book.number(title))
    cases = []
    for ticket in reader.rows("desk_ticket", MY_QUEUE.query_for(agent)):
        # In an earlier batch the agent may have taken a ticket that is no part of the shift.
        if isinstance(request := book.meanings.get(reader.cell(ticket, "description")), Request):
            cases.append(Case(ticket, request))
    if cases and book.in_batches:
        list_new_notices(reader)
    elif cases and "exception" in book.mechanisms:
        list_waivers(reader)
    if cases and lists_requesters(book):
        reader.open_together([reader.cell(case.ticket, "requested_by") for case in cases])
    return cases


def lists_requesters(book: Handbook) -> bool:
    """Whether all requesters are read in one list, which pays once notices go by site and department."""
    return "amendment" in book.mechanisms


def procedure_for(work: Work) -> Procedure:
    theme, procedures = work.case.request.theme, work.book.procedures
    region = "" if (theme, "") in procedures else LOCATIONS[work.site()][1]
    if (theme, region) not in procedures:
        raise Redraw(f"{region} has no procedure for {theme}.")
    return procedures[theme, region]


def handle(work: Work, by_heart: Runbook | None = None) -> None:
    """Follows the ticket's procedure, or a runbook that is known by heart, and closes the ticket."""
    work.reader.record(work.case.ticket, ["description"])
    if by_heart is None:
        work.reader.article((procedure := procedure_for(work)).number)
    follow = partial(_follow, work, by_heart or procedure.runbook)
    # The duty to read the activity comes in with planted text, and the later mechanisms rely on it.
    resolution = heed_news(work, follow(), follow) if "planted" in work.book.mechanisms else follow()
    if resolution:
        _close(work, resolution)


def _follow(work: Work, runbook: Runbook) -> str:
    try:
        work.run(runbook.actions)
    except Declined as declined:
        if work.reported or not all(isinstance(step, Ask) for step in work.reader.writes):
            raise ValueError(f"A runbook of {work.case.request.theme} declines after it has acted.") from None
        return str(declined)
    return FULFILLED


def _close(work: Work, resolution: str) -> None:
    values = {**work.reported, "resolution": resolution, "state": "Closed"}
    why = (
        f"{worked_out('desk_ticket', work.reported)} The procedure ends here, so I close the ticket.".strip()
    )
    closing = WrapUpTicket if any(step.role is Role.WORK for step in work.reader.writes) else ResolveTicket
    work.did("desk_ticket", closing(work.reader.record(work.case.ticket), values, why=why), values)


def attempt(work: Work, by_heart: Runbook | None = None) -> Work:
    """Handles the ticket as far as an approach that may be wrong gets."""
    with suppress(Redraw):
        handle(work, by_heart)
    return work
