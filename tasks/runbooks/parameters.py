"""The leaves of a runbook: what it prints, what the ticket says, and what an earlier step named."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any, ClassVar

from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.runbooks.part import DAY, Ref, Type, Value, record_of, spell, typed

if TYPE_CHECKING:
    from workarena_pp.tasks.runbooks.scene import Scene
    from workarena_pp.tasks.runbooks.work import Work


@dataclass(frozen=True, eq=False)
class Parameter(Value):
    is_parameter: ClassVar[bool] = True


@dataclass(frozen=True, eq=False)
class Fixed(Parameter):
    """A value that the procedure prints. None is an empty field."""

    value: Any
    of_type: Type

    @property
    def type(self) -> Type:
        return self.of_type

    @property
    def words(self) -> str:
        return "empty" if self.value is None else spell(self.value, self.type)

    def evaluate(self, work: "Work") -> Any:
        return typed(self.value, self.type)


@dataclass(frozen=True, eq=False)
class Term(Fixed):
    """A printed value that a notice, a waiver or a site guide may replace with another of its options."""

    label: str
    """What an override calls the term, such as "the Assignment group"."""
    options: Sequence[Any]

    def evaluate(self, work: "Work") -> Any:
        return typed(work.in_force(self, self.value), self.type)


@dataclass(frozen=True, eq=False)
class Name(Parameter):
    """What a `Let`, a `ForEach` or a `Where` has bound."""

    noun: str
    of_type: Type

    @property
    def type(self) -> Type:
        return self.of_type

    @property
    def words(self) -> str:
        return self.noun

    def evaluate(self, work: "Work") -> Any:
        return work.bound[self]


@dataclass(frozen=True, eq=False)
class Given(Name):
    """A fact that the ticket states, or a record that it names."""

    fact: str

    def evaluate(self, work: "Work") -> Any:
        return work.fact(self.fact)

    def steer(self, scene: "Scene", wanted: Any) -> None:
        scene.state(self.fact, wanted)


@dataclass(frozen=True, eq=False)
class Today(Parameter):
    type = DAY
    words = "today"

    def evaluate(self, work: "Work") -> date:
        return TODAY


@dataclass(frozen=True, eq=False)
class ThisTicket(Parameter):
    type = record_of("desk_ticket")
    words = "the ticket"

    def evaluate(self, work: "Work") -> Ref:
        return work.case.ticket


@dataclass(frozen=True, eq=False)
class Requester(Parameter):
    type = record_of("user")
    words = "the requester"

    def evaluate(self, work: "Work") -> Ref:
        return work.requester()
