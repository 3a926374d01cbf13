"""Following a runbook for one ticket."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from workarena_pp.portal.background.desk_words import STEWARDS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.entries import Entry
from workarena_pp.portal.query import Query
from workarena_pp.steps import Step
from workarena_pp.steps.records import Creation
from workarena_pp.steps.values import Constrained, Made, OneOf
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.asking import find_or_ask
from workarena_pp.tasks.runbooks.handbook import MECHANISMS, Handbook
from workarena_pp.tasks.runbooks.meanings import Correction, Request
from workarena_pp.tasks.runbooks.overrides import Listed, Overrides
from workarena_pp.tasks.runbooks.part import Action, Condition, Part, Ref, Value, typed
from workarena_pp.tasks.runbooks.reader import Reader, field_type
from workarena_pp.tasks.runbooks.runbook import Target

T = TypeVar("T")


@dataclass(frozen=True)
class Case:
    """A ticket, with what its description says."""

    ticket: Ref
    request: Request


@dataclass(frozen=True)
class Approach:
    """How a ticket is worked. The default is right, and the others show what a trap or a decision is worth."""

    naive: str = ""
    """The mechanism whose traps the approach falls for."""
    wary: str = ""
    """The mechanism whose twins the approach takes for traps."""
    flipped: int | None = None
    """The index of the decision that the approach gets the wrong way round."""
    allocation: int = 0
    """The index of the allocation that the approach makes, among the equally good ones."""


RIGHT = Approach()
MISREADINGS = {
    **{f"falling for {each}": Approach(naive=each) for each in MECHANISMS},
    **{f"taking a twin for {each}": Approach(wary=each) for each in MECHANISMS},
}
Rulings = dict[tuple[Ref, Target], Any]
"""What is in force for each ticket, as far as the right approach has found out."""


class Declined(Exception):
    """Raised to end a runbook early, with the ticket's resolution as its argument."""


class Work:
    """One pass through a runbook for one ticket, which reads and writes through `reader`."""

    def __init__(
        self,
        reader: Reader,
        book: Handbook,
        case: Case,
        *,
        queue: Sequence[Case] = (),
        approach: Approach = RIGHT,
        rulings: Rulings | None = None,
    ) -> None:
        self.reader, self.book, self.case, self.queue, self.approach = reader, book, case, queue, approach
        self._begin()
        self.met: set[str] = set()
        """The mechanisms on which a naive or a wary agent could have gone another way."""
        self.allocations = 1
        """The number of equally good allocations."""
        self.stated: dict[str, Any] = {}
        """The facts that the requester has given outside the description."""
        self.revised: dict[tuple[Ref, str], Any] = {}
        """The fields that a colleague has changed since they were read."""
        self.consulted: dict[tuple[Ref, str], None] = {}
        """The fields that have been read, in order."""
        self.overtaken: list[Step] = []
        """The writes that were made before news changed the ticket."""
        self.has_set_off_a_rule = False
        # Only these mechanisms bear on what is in force, so other approaches need not look it up again.
        agrees = {approach.naive, approach.wary}.isdisjoint(("set", "exception", "amendment"))
        self._rulings = rulings if rulings is not None and agrees and approach != RIGHT else {}
        self._findings = rulings if rulings is not None and approach == RIGHT else {}
        """The rulings that the right approach leaves for the others to reuse."""
        self._listed = Listed()
        self._at_face_value = ""
        self._sites: dict[Ref, str] = {}
        self._people: dict[Ref, Ref] = {}

    def _begin(self) -> None:
        self.bound: dict[Part, Any] = {}
        self.reported: dict[str, Any] = {}
        """What goes on the ticket, by field."""
        self.decisions: list[bool] = []
        self.edits: dict[tuple[Ref, str], Any] = {}
        self.other_writes: list[str] = []
        """Each write that `did` has made, as text to compare."""
        self.suspended: list[Action] = []

    def start_again(self) -> None:
        """Takes back what has been done for the ticket, and forgets what was worked out."""
        self.overtaken, self._rulings, self._findings = self.reader.take_back(), {}, {}
        self._begin()

    def value(self, part: Value) -> Any:
        return part.evaluate(self)

    def run(self, actions: Sequence[Action]) -> None:
        for action in actions:
            if action.is_check:
                self.check(action)
            elif self.in_force(action, True):
                self.start(action)
            else:
                self.skip(action)

    def skip(self, action: Action) -> None:
        self.suspended.append(action)

    def check(self, action: Action) -> None:
        """Runs a check, and looks up whether it is in force only if it fails."""
        try:
            self.start(action)
        except Declined:
            if self.in_force(action, True):
                raise
            self.skip(action)

    def start(self, action: Action) -> None:
        action.run(self)

    def holds(self, condition: Condition) -> bool:
        """Evaluates a condition that picks one record out of several."""
        return bool(self.value(condition))

    def decide(self, condition: Condition) -> bool:
        """Evaluates a condition on which the path turns."""
        holds = self.holds(condition) != (len(self.decisions) == self.approach.flipped)
        self.decisions.append(holds)
        return holds

    def disregard(self, guard: Condition, misleading: bool) -> None:
        """Passes over a dropped guard. A scene gives it the value `misleading`, which would skip its steps."""

    def think(self, template: str, /, *values: object) -> None:
        """Offers a finding to the oracle, which alone words it: the values go in the braces, and [this|that] varies."""

    def choose(self, mechanism: str, right: T, *, naive: T, wary: T) -> T:
        """Returns `right`, unless this approach is naive or wary about the mechanism."""
        if naive != right or wary != right:
            self.met.add(mechanism)
        return (
            naive if self.approach.naive == mechanism else wary if self.approach.wary == mechanism else right
        )

    def in_force(self, target: Target, printed: Any) -> Any:
        if target not in self.book.articles:
            return printed
        key = self.case.ticket, target
        if key not in self._rulings:
            with self.as_found():
                self._rulings[key] = Overrides(self, self._listed).in_force(target, printed)
            self._findings[key] = self._rulings[key]
        return self._rulings[key]

    def fact(self, name: str) -> Any:
        if name in self.case.request.vague and name not in self.stated:
            self.stated[name] = find_or_ask(self, name)
        if name in self.stated:
            return self.stated[name]
        if name not in self.case.request.facts:
            raise Redraw(f"The ticket does not give {name}.")
        return self.case.request.facts[name]

    def consult(self, title: str) -> None:
        self.reader.article(self.book.number(title))

    def lags(self, table: str, name: str) -> bool:
        """Whether an entry can outrank the field."""
        return (table, name) in self.book.lagging and table != self._at_face_value

    def field(self, ref: Ref, name: str) -> Any:
        """The field's true value: what this work set it to, or an entry that outranks it, or the record's."""
        if (ref, name) in self.edits:
            return self.edits[ref, name]
        if (ref, name) in self.revised:
            return self.revised[ref, name]
        stored, self.consulted[ref, name] = self.reader.cell(ref, name), None
        if not self.lags(ref.table, name):
            return stored
        said = [(entry, each) for entry, each in self.meant(ref, Correction) if each.field == name]
        if not said:
            return stored
        valid = [
            each
            for entry, each in said
            if entry.department == STEWARDS[ref.table] and (each.starts or TODAY) <= TODAY
        ]
        type = field_type(ref.table, name)
        right = typed(valid[0].value, type) if valid else stored
        return self.choose("set", right, naive=stored, wary=typed(said[0][1].value, type))

    def meant(self, ref: Ref, kind: type[T]) -> list[tuple[Entry, T]]:
        """The record's entries that say a thing of this kind, newest first."""
        entries = ((entry, self.book.meanings.get(entry.text)) for entry in self.reader.entries(ref))
        return [(entry, meaning) for entry, meaning in entries if isinstance(meaning, kind)]

    def news(self) -> list[tuple[Entry, object]]:
        """The ticket's entries as they are now, newest first, each with its meaning if it has one."""
        return [(entry, self.book.meanings.get(entry.text)) for entry in self.reader.news(self.case.ticket)]

    def requester(self) -> Ref:
        requester: Ref = self.reader.cell(self.case.ticket, "requested_by")
        return requester

    def person(self) -> Ref:
        """The person concerned: whom the ticket describes, or else its requester."""
        if self.case.ticket not in self._people:
            described = self.case.request.facts.get("person")
            self._people[self.case.ticket] = self._described(*described) if described else self.requester()
        return self._people[self.case.ticket]

    def site(self) -> str:
        """Where the person concerned was based when the ticket was taken up."""
        if (person := self.person()) not in self._sites:
            with self.as_found():
                self._sites[person] = str(self.field(person, "location"))
        return self._sites[person]

    def did(self, table: str, step: Step, values: Mapping[str, object]) -> Step:
        """Makes a write that is no plain edit, and returns its step with any save rule's follow-up added."""
        for rule in self.book.save_rules if isinstance(step, Creation) else ():
            if afterwards := rule.after_creation(self, table, values):
                assert isinstance(step, Creation)
                step, values = replace(step, afterwards=afterwards), {**values, **afterwards}
                self.has_set_off_a_rule = True
        graded = {name: _comparable(each) for name, each in values.items()}
        self.other_writes.append(f"{table} {sorted(graded.items())}")
        self.reader.write(table, step)
        return step

    @property
    def outcome(self) -> tuple[object, ...]:
        """A value that is equal for two works that leave the portal in the same state."""
        edits = (
            f"{ref} {name} {_comparable(value)}"
            for (ref, name), value in self.edits.items()
            if value != self.reader.cell(ref, name)
        )
        return tuple(sorted([*edits, *self.other_writes]))

    @contextmanager
    def as_found(self) -> Iterator[None]:
        """Makes fields read as they did before this work changed them."""
        edits, self.edits = self.edits, {}
        try:
            yield
        finally:
            self.edits = edits

    @contextmanager
    def at_face_value(self, table: str) -> Iterator[None]:
        """Makes the table's fields read as stored, whatever an entry says."""
        self._at_face_value = table
        try:
            yield
        finally:
            self._at_face_value = ""

    @contextmanager
    def turning_to(self, case: Case) -> Iterator[None]:
        own, self.case = self.case, case
        try:
            yield
        finally:
            self.case = own

    def _described(self, name: str, department: str) -> Ref:
        """Finds the person whom a ticket names, who may have a namesake or a new name."""
        login = name.lower().replace(" ", ".")
        why = f"Whatever {name} is called now, the User ID starts with {login}."
        found = self.reader.rows("user", Query(search=login), why)
        fitting = [each for each in found if str(self.reader.cell(each, "department")) == department]
        if len(fitting) != 1:
            raise Redraw(f"{len(fitting)} people fit the description.")
        exact = [each for each in found if each.name == name]
        others = [each for each in found if each not in fitting]
        return self.choose("set", fitting[0], naive=(exact or fitting)[0], wary=(others or fitting)[0])


def _comparable(wanted: object) -> str:
    if isinstance(wanted, Made):
        return "the new record"
    if isinstance(wanted, Constrained | OneOf):
        return "left open"
    return f"{wanted:.2f}" if hasattr(wanted, "quantize") else str(wanted)
