"""Steps that end the episode with a message."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import ClassVar

from workarena_pp.answers import Codes, Expected, Problem, problem_with
from workarena_pp.answers.blockers import Blocker
from workarena_pp.portal import catalog
from workarena_pp.portal.schema import Field
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.intents import Act, Facts, Intent, Say
from workarena_pp.steps.lists import Filter, Sort
from workarena_pp.steps.mistakes import say
from workarena_pp.steps.orders import Order
from workarena_pp.steps.records import Create
from workarena_pp.steps.step import Check, NamedSteps, Outcome, Reply, Role, Step


@dataclass(frozen=True, eq=False)
class Finish(Step):
    """Any message, where no question is asked."""

    role: ClassVar[Role] = Role.MESSAGE
    wraps_up: ClassVar[bool] = True

    def wording(self, style: int = 0) -> str:
        return "Send a message to finish"

    def in_full(self) -> str:
        return 'Send "done".'

    def perform(self, portal: Portal) -> Reply:
        return Reply("done")

    def checks(self, outcome: Outcome) -> list[Check]:
        sent = outcome.reply is not None and not outcome.reply.infeasible
        return [Check(self.wording(), sent, "No message was sent.")]

    def intents(self) -> list[Intent]:
        return [Say("done", "Everything that was asked for is done.")]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        yield "as infeasible", say("done", infeasible=True)


@dataclass(frozen=True, eq=False)
class Answer(Step):
    question: str
    """Whatever a reply quotes from this is not taken for its answer."""
    expected: Sequence[Expected]
    role: ClassVar[Role] = Role.MESSAGE

    @property
    def form(self) -> str:
        return "Answer: " + "; ".join(part.form for part in self.expected)

    @property
    def message(self) -> str:
        return "Answer: " + "; ".join(part.spellings()[0] for part in self.expected)

    def wording(self, style: int = 0) -> str:
        return self.question

    def in_full(self) -> str:
        ways = product(*(part.alternatives() for part in self.expected))
        return "Send " + "\nor ".join(f'"Answer: {"; ".join(way)}"' for way in ways) + "."

    def perform(self, portal: Portal) -> Reply:
        return Reply(self.message)

    def checks(self, outcome: Outcome) -> list[Check]:
        if outcome.reply is None or outcome.reply.infeasible:
            return [Check("Answer the question", False, "No answer was sent.")]
        return [_check("Answer the question", problem_with(outcome.reply.text, self.question, self.expected))]

    def intents(self) -> list[Intent]:
        return [Say(self.message, "I send the answer.", list(self._facts()))]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        for at, part in enumerate(self.expected):
            yield from ((each, say(self.message_with(at, each))) for each in part.mistakes()[:8])
        yield "negated", say(self.message.replace(":", ": not", 1))

    def message_with(self, at: int, text: str) -> str:
        """The right message, with `text` in the place of one value."""
        right = [part.spellings()[0] for part in self.expected]
        return "Answer: " + "; ".join([*right[:at], text, *right[at + 1 :]])

    def _facts(self) -> Facts:
        for part in self.expected:
            if isinstance(part, Codes):
                yield from ([code] for code in part.valid[0])
            else:
                yield [*part.spellings(), part.spellings()[1].removesuffix(".00")]


@dataclass(frozen=True, eq=False)
class ReportBlocker(Step):
    """`attempt` cannot be done, because this portal lacks or bars one of the things that it asks for."""

    attempt: Create | Order | Filter | Sort
    blocker: str
    """The label of the field or option that is lacking or barred."""
    role: ClassVar[Role] = Role.MESSAGE
    reports_infeasible: ClassVar[bool] = True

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

    def finding(self, *, is_shown: bool) -> str:
        """The oracle's thought once it has looked for the blocker."""
        state = "is marked as unusable" if is_shown else "is nowhere to be found"
        return f"The request needs {self.blocker}, which {state}."

    def wording(self, style: int = 0) -> str:
        return self.attempt.wording(style)

    def in_full(self) -> str:
        return f'Report the task as infeasible with "{self.message}".'

    def perform(self, portal: Portal) -> Reply:
        return Reply(self.message, infeasible=True)

    def checks(self, outcome: Outcome) -> list[Check]:
        name = "Report what blocks the request"
        if outcome.reply is None or not outcome.reply.infeasible:
            return [Check(name, False, "It was not reported as infeasible.", "missed_infeasible")]
        problem = problem_with(outcome.reply.text, "", [self.expected(outcome.portal)], "Blocker")
        return [_check(name, problem)]

    def intents(self) -> list[Intent]:
        return [Act(self, [[self.blocker]])]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        for label in (each for each in self.requested if each != self.blocker):
            yield label, say(f"Blocker: {label}", infeasible=True)
        yield "as an ordinary message", say(self.message)

    def is_marked(self, portal: Portal) -> bool:
        """Whether the blocker is shown as unusable, and is not simply absent."""
        scope, fields = self._form
        return any(
            each.label == self.blocker and portal.mark(scope, each.name) != "absent" for each in fields
        )

    @property
    def _form(self) -> tuple[str, Sequence[Field]]:
        """The table or item that the attempt is on, and its fields."""
        attempt = self.attempt
        if isinstance(attempt, Order):
            options = (option.field for option in catalog.options_of(attempt.item))
            return attempt.item, [*options, *catalog.DELIVERY_FIELDS]
        return attempt.table, TABLES[attempt.table].fields

    def expected(self, portal: Portal) -> Blocker:
        scope, fields = self._form
        unusable = [each.label for each in fields if portal.mark(scope, each.name)]
        others = [each.label for each in fields if each.label not in (*self.requested, *unusable)]
        return Blocker(
            self.blocker,
            requested=self.requested,
            unusable=unusable,
            others=others,
            wording=portal.skin.wording,
        )


def _check(name: str, problem: Problem | None) -> Check:
    if problem is None:
        return Check(name, True)
    return Check(name, False, problem.detail, "format" if problem.is_format else "wrong_value")
