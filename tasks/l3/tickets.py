"""The ticket that carries an L3 request."""

from collections.abc import Sequence
from itertools import chain, repeat

from workarena_pp.knowledge_base.editions import Edition
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.schema import Record
from workarena_pp.steps import Answer, ReadArticle, ReadRecord
from workarena_pp.steps.step import Step, phrase
from workarena_pp.steps.tickets import COMPLETE, CloseTicket, UseTicket
from workarena_pp.tasks.world import World


def open_ticket(world: World, subject: str, request: str, region: str) -> Record:
    opened = world.dice.moment(TODAY, -2, -1)
    (requester,) = world.colleagues(1)
    return world.add(
        "ticket",
        subject=subject,
        description=request,
        region=region,
        state="Open",
        assigned_to=world.agent,
        requested_by=requester,
        created=opened,
        created_by=requester,
        updated=opened,
        updated_by=requester,
    )


def with_ticket(ticket: Record, policy: Edition, steps: Sequence[Step], gists: Sequence[str]) -> list[Step]:
    """The steps as done at L3: after reading the ticket and the policy, and with the ticket closed."""
    (main, gist), *linked = zip(policy.pages, chain(gists, repeat("")), strict=False)
    reading = [
        ReadRecord(ticket, ("region", "description")),
        ReadArticle(main.title, ticket["subject"], policy.region, gist=gist),
        *(ReadArticle(page.title, "", policy.region, gist=gist) for page, gist in linked),
    ]
    *work, last = steps
    why = "I have what the answer needs, but must close the ticket before I send it."
    closing = CloseTicket(ticket, why=why) if isinstance(last, Answer) else CloseTicket(ticket)
    return [*reading, *work, UseTicket(ticket) if last.reports_infeasible else closing, last]


def ticket_goal(ticket: Record, style: int) -> str:
    request = phrase(
        style,
        f"Handle ticket {ticket.name}, which is assigned to you, by the company's current policy.",
        f"Ticket {ticket.name} is yours. Do what it asks, the way company policy currently requires.",
        f"Please work ticket {ticket.name}. Current company policy decides how it is to be done.",
    )
    return (
        f"{request} Policies are in the knowledge base, and the one for the ticket's region applies. "
        f'Once the work is done, save the ticket with its State set to "{COMPLETE}" before you send any message.'
    )
