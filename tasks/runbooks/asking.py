"""Getting a fact that a ticket's description leaves open: from what its requester has written, or by asking."""

from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from workarena_pp.portal.query import Query, where
from workarena_pp.portal.tables.desk import A_DATE, A_QUANTITY, AN_AMOUNT
from workarena_pp.steps.live import Ask
from workarena_pp.tasks.runbooks.meanings import Stated

if TYPE_CHECKING:
    from workarena_pp.tasks.runbooks.work import Work

QUESTION_FOR = {date: A_DATE, Decimal: AN_AMOUNT, int: A_QUANTITY}
"""The ticket's "Waiting for" choice, by the class of the missing fact."""


def find_or_ask(work: "Work", fact: str) -> Any:
    ticket, guess = work.case.ticket, work.case.request.vague[fact]
    found = _in_activity(work, fact) or _in_mail(work, fact)
    if not work.choose("ask", not found, naive=False, wary=True):
        return found.value if found else guess
    question = QUESTION_FOR[type(guess)]
    why = f'The requester has given it in neither place, so I must ask: the ticket waits for "{question}".'
    work.did("desk_ticket", Ask(work.reader.record(ticket), question, why=why), {"question": question})
    replies = (said for entry, said in work.news() if entry.author == work.requester().name)
    reply = next((said for said in replies if isinstance(said, Stated) and said.fact == fact), found)
    work.think("[The requester has replied|I have the requester's answer], so I can go on.")
    return reply.value if reply else guess


def _in_activity(work: "Work", fact: str) -> Stated | None:
    for entry, said in work.meant(work.case.ticket, Stated):
        if said.fact == fact and entry.author == work.requester().name:
            work.think("{} is the requester, so asking would be needless.", entry.author)
            return said
        work.think("{} is not the requester, so that entry does not count.", entry.author)
    work.think(
        "The requester has not given it in the activity of {}, which leaves the inbox.", work.case.ticket
    )
    return None


def _in_mail(work: "Work", fact: str) -> Stated | None:
    cell, ticket = work.reader.cell, work.case.ticket
    query = Query(where(folder="Inbox").conditions, search=ticket.name)
    for message in work.reader.rows("email", query, f"A mail from the requester would quote {ticket}."):
        said = work.book.meanings.get(cell(message, "body"))
        if isinstance(said, Stated) and said.fact == fact:
            if cell(message, "correspondent") == cell(work.requester(), "email"):
                work.think("{} is from the requester, so asking would be needless.", message)
                return said
            work.think("{} is not from the requester, so it does not count.", message)
    return None
