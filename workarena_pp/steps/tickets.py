"""The steps on the agent's own ticket."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Store
from workarena_pp.steps.intents import Intent, UpdateRecord
from workarena_pp.steps.mistakes import edit
from workarena_pp.steps.step import Check, Difference, NamedSteps, Outcome, Passive, Role, Step

COMPLETE, SKIPPED = "Closed complete", "Closed skipped"


@dataclass(frozen=True, eq=False)
class UseTicket(Passive):
    """Allows notes on the agent's own ticket, and these states."""

    ticket: Record
    states: ClassVar[tuple[str, ...]] = ("Work in progress", SKIPPED, "Closed incomplete")

    def wording(self, style: int = 0) -> str:
        return f"Leave ticket {self.ticket.name} open, or close it as skipped."

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        yield from (("ticket", self.ticket.id, name) for name in ("work_notes", "close_notes"))
        if self._state(outcome.portal) in self.states:
            yield "ticket", self.ticket.id, "state"

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        yield "ticket state", edit(self.ticket, {"state": SKIPPED if COMPLETE in self.states else COMPLETE})

    def liberties(self) -> NamedSteps:
        yield "notes on the ticket", edit(self.ticket, {"work_notes": "Read", "close_notes": "Done"})
        if SKIPPED in self.states:
            yield "ticket skipped", edit(self.ticket, {"state": SKIPPED})

    def _state(self, portal: Portal) -> str:
        return str((portal.store.get("ticket", self.ticket.id) or self.ticket)["state"])


@dataclass(frozen=True, eq=False)
class CloseTicket(UseTicket):
    why: str = field(default="The work is done, so I close the ticket.", kw_only=True)
    states: ClassVar[tuple[str, ...]] = ("Work in progress", COMPLETE)
    role: ClassVar[Role] = Role.WORK
    wraps_up: ClassVar[bool] = True

    def wording(self, style: int = 0) -> str:
        return f"Close ticket {self.ticket.name} as complete"

    def perform(self, portal: Portal) -> None:
        portal.store.update("ticket", self.ticket.id, {"state": COMPLETE}, by=portal.user_name)

    def checks(self, outcome: Outcome) -> list[Check]:
        state = self._state(outcome.portal)
        return [Check(self.wording(), state == COMPLETE, f'Its state is "{state}".')]

    def intents(self) -> list[Intent]:
        return [UpdateRecord(self.ticket, [(self.ticket.table["state"], COMPLETE)])]

    def undo(self) -> Step:
        return edit(self.ticket, {"state": self.ticket["state"]})
