"""What comes in on a ticket in the course of a shift."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workarena_pp.portal.entries import Entry
from workarena_pp.steps.live import Ask, answer_to, news_on
from workarena_pp.steps.step import Step
from workarena_pp.tasks.runbooks.part import Ref


@dataclass(frozen=True)
class Happening:
    """An entry that comes in on a ticket during the shift, and what its author changes at that moment."""

    ticket: Ref
    entry: Entry
    question: str = ""
    """The question that the entry answers. Without one, the entry comes when work on the ticket has begun."""
    edits: Mapping[Ref, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def event(self) -> Hashable:
        return answer_to(self.ticket.name, self.question) if self.question else news_on(self.ticket.name)

    def follows(self, writes: Sequence[Step]) -> bool:
        """Whether these writes for its ticket set the happening off."""
        return any(isinstance(each, Ask) == bool(self.question) for each in writes)
