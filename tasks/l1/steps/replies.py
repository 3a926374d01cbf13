"""Steps that end the episode with a message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from workarena_pp.answers import MAX_MESSAGE_LENGTH, Expected, Reading, graded_part, problem_with
from workarena_pp.portal.skins import SKINS
from workarena_pp.portal.state import Portal
from workarena_pp.portal.tables import TABLES
from workarena_pp.scenario import Check, Outcome, Reply, Step
from workarena_pp.tasks.l1.steps.lists import Filter, Sort
from workarena_pp.tasks.l1.steps.records import Create, Order


@dataclass(frozen=True, eq=False)
class Finish(Step):
    """Any message, where no question is asked."""

    wraps_up: ClassVar[bool] = True

    def wording(self, style: int = 0) -> str:
        return "Send a message to finish"

    def perform(self, portal: Portal) -> Reply:
        return Reply("done")

    def checks(self, outcome: Outcome) -> list[Check]:
        sent = outcome.reply is not None and not outcome.reply.infeasible
        return [Check(self.wording(), sent, "" if sent else "No message was sent.")]


@dataclass(frozen=True, eq=False)
class Answer(Step):
    question: str
    """Whatever a reply quotes from this is not taken for its answer."""
    expected: Sequence[Expected]

    @property
    def form(self) -> str:
        return "Answer: " + "; ".join(part.form for part in self.expected)

    @property
    def message(self) -> str:
        return "Answer: " + "; ".join(part.spellings()[0] for part in self.expected)

    def wording(self, style: int = 0) -> str:
        return self.question

    def perform(self, portal: Portal) -> Reply:
        return Reply(self.message)

    def checks(self, outcome: Outcome) -> list[Check]:
        if outcome.reply is None or outcome.reply.infeasible:
            return [Check("Answer the question", False, "No answer was sent.")]
        problem = problem_with(outcome.reply.text, self.question, self.expected)
        return [Check("Answer the question", not problem, problem or "", "wrong_value")]


@dataclass(frozen=True, eq=False)
class ReportBlocker(Step):
    """`attempt` cannot be done, because this portal lacks or bars one of the things that it asks for."""

    attempt: Create | Order | Filter | Sort
    blocker: str
    """That thing's label."""

    @property
    def requested(self) -> list[str]:
        """The labels of all that the attempt asks for."""
        attempt = self.attempt
        if isinstance(attempt, Create | Order):
            return [field.label for field, _ in attempt.entries()]
        terms = attempt.conditions if isinstance(attempt, Filter) else attempt.keys
        return list(dict.fromkeys(TABLES[attempt.table][term.field].label for term in terms))

    @property
    def message(self) -> str:
        return f"Blocker: {self.blocker}"

    def wording(self, style: int = 0) -> str:
        return self.attempt.wording(style)

    def perform(self, portal: Portal) -> Reply:
        return Reply(self.message, infeasible=True)

    def checks(self, outcome: Outcome) -> list[Check]:
        name = "Report what blocks the request"
        if outcome.reply is None or not outcome.reply.infeasible:
            return [Check(name, False, "It was not reported as infeasible.", "missed_infeasible")]
        problem = self._problem(outcome.reply.text)
        return [Check(name, not problem, problem or "", "wrong_value")]

    def _problem(self, reason: str) -> str | None:
        if len(reason) > MAX_MESSAGE_LENGTH:
            return f"The reason is longer than {MAX_MESSAGE_LENGTH:,} characters."
        reading = Reading(_unabbreviated(graded_part(reason, "blocker")))
        if re.search(rf"(\bnot|n't) (the )?\W?{re.escape(self.blocker.casefold())}\b", reading.text):
            return f"The reason denies that {self.blocker} is the blocker."
        # The other labels of the same page are taken out too, so that "Created by" is not read as "Created".
        on_page = (
            []
            if isinstance(self.attempt, Order)
            else [each.label for each in TABLES[self.attempt.table].fields]
        )
        named = [
            label for label in reading.take_labels([*self.requested, *on_page]) if label in self.requested
        ]
        return (
            None
            if named == [self.blocker]
            else f"Expected {self.blocker}, got {', '.join(named) or 'no label'}."
        )


def _unabbreviated(text: str) -> str:
    """A label may be quoted as any skin shows it."""
    words = {short: word for skin in SKINS.values() for word, short in skin.abbreviations.items()}
    return re.sub(r"[^\W_]+", lambda found: words.get(found[0].lower(), found[0]), text)
