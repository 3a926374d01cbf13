"""Steps that end the episode with a message."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from workarena_pp.answers import Expected, Problem, problem_with
from workarena_pp.answers.blockers import Blocker
from workarena_pp.portal import catalog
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
        return [_check("Answer the question", problem_with(outcome.reply.text, self.question, self.expected))]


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
        return [
            _check(name, problem_with(outcome.reply.text, "", [self.expected(outcome.portal)], "Blocker"))
        ]

    def expected(self, portal: Portal) -> Blocker:
        attempt = self.attempt
        if isinstance(attempt, Order):
            scope = attempt.item
            fields = [*(option.field for option in catalog.options_of(scope)), *catalog.DELIVERY_FIELDS]
        else:
            scope, fields = attempt.table, list(TABLES[attempt.table].fields)
        unusable = [each.label for each in fields if portal.mark(scope, each.name)]
        others = [each.label for each in fields if each.label not in (*self.requested, *unusable)]
        return Blocker(self.blocker, requested=self.requested, unusable=unusable, others=others)


def _check(name: str, problem: Problem | None) -> Check:
    if problem is None:
        return Check(name, True)
    return Check(name, False, problem.detail, "format" if problem.is_format else "wrong_value")
