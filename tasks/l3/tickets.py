"""The ticket that carries an L3 request, and the steps that come with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from workarena_pp.knowledge_base.editions import Edition
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.scenario import Check, Difference, Outcome, Step, phrase
from workarena_pp.tasks.l1.steps import ReadArticle, ReadRecord, ReportBlocker
from workarena_pp.world import World

COMPLETE = "Closed complete"


@dataclass(frozen=True, eq=False)
class UseTicket(Step):
    """Allows notes on the agent's own ticket, and these states."""

    ticket: Record
    states: ClassVar[tuple[str, ...]] = ("Work in progress", "Closed skipped", "Closed incomplete")

    def wording(self, style: int = 0) -> str:
        return f"Leave ticket {self.ticket.name} open, or close it as skipped."

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        yield from (("ticket", self.ticket.id, name) for name in ("work_notes", "close_notes"))
        if self._state(outcome.portal) in self.states:
            yield "ticket", self.ticket.id, "state"

    def _state(self, portal: Portal) -> str:
        return str((portal.store.get("ticket", self.ticket.id) or self.ticket)["state"])


@dataclass(frozen=True, eq=False)
class CloseTicket(UseTicket):
    states: ClassVar[tuple[str, ...]] = ("Work in progress", COMPLETE)
    wraps_up: ClassVar[bool] = True

    def wording(self, style: int = 0) -> str:
        return f"Close ticket {self.ticket.name} as complete"

    def perform(self, portal: Portal) -> None:
        portal.store.update("ticket", self.ticket.id, {"state": COMPLETE}, by=portal.user_name)

    def checks(self, outcome: Outcome) -> list[Check]:
        state = self._state(outcome.portal)
        return [
            Check(self.wording(), state == COMPLETE, "" if state == COMPLETE else f'Its state is "{state}".')
        ]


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


def with_ticket(ticket: Record, policy: Edition, steps: Sequence[Step]) -> list[Step]:
    """The steps as done at L3: after reading the ticket and the policy, and with the ticket closed."""
    main, *linked = policy.pages
    why = f"The ticket says what is needed but not how. I need the current {policy.region} policy for it."
    reading = [
        ReadRecord(ticket, ("region", "description")),
        ReadArticle(main.title, ticket["subject"], policy.region, why=why),
        *(ReadArticle(page.title, "", policy.region) for page in linked),
    ]
    *work, last = steps
    return [
        *reading,
        *work,
        UseTicket(ticket) if isinstance(last, ReportBlocker) else CloseTicket(ticket),
        last,
    ]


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
