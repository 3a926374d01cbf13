"""Parts that name a result, branch and repeat."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from workarena_pp.tasks.runbooks.parameters import Name
from workarena_pp.tasks.runbooks.part import Action, Condition, Value, record_of
from workarena_pp.tasks.runbooks.work import Work


@dataclass(frozen=True, eq=False)
class Let(Action):
    name: Name
    value: Value
    can_be_suspended: ClassVar[bool] = False

    @property
    def words(self) -> str:
        verb = "find" if self.value.type.table else "determine"
        return f"{verb} {self.name.noun}: {self.value.words}"

    def run(self, work: Work) -> None:
        work.bound[self.name] = work.value(self.value)


@dataclass(frozen=True, eq=False)
class If(Action):
    condition: Condition
    then: Sequence[Action]
    otherwise: Sequence[Action] = ()
    can_be_suspended: ClassVar[bool] = False
    goes_ahead_if: ClassVar[bool] = True

    @property
    def words(self) -> str:
        return f"if {self.condition.words}"

    @property
    def guard(self) -> Condition | None:
        return None if self.otherwise else self.condition

    @property
    def blocks(self) -> Sequence[Sequence[Action]]:
        return [self.then, self.otherwise] if self.otherwise else [self.then]

    @property
    def shape(self) -> str:
        then, otherwise = (" ".join(each.shape for each in block) for block in (self.then, self.otherwise))
        return (
            f"{type(self).__name__}({self.condition.shape}: {then}{f' else {otherwise}' * bool(otherwise)})"
        )

    def run(self, work: Work) -> None:
        if self.guard and not work.in_force(self.guard, True):
            work.disregard(self.guard, not self.goes_ahead_if)
            work.run(self.then)
        else:
            work.run(self.then if work.decide(self.condition) == self.goes_ahead_if else self.otherwise)


@dataclass(frozen=True, eq=False)
class Unless(If):
    goes_ahead_if: ClassVar[bool] = False

    @property
    def words(self) -> str:
        return f"unless {self.condition.words}"


@dataclass(frozen=True, eq=False)
class ForEach(Action):
    records: Value
    item: Name
    body: Sequence[Action]
    can_be_suspended: ClassVar[bool] = False

    def __post_init__(self) -> None:
        self.item.must_be(record_of(self.records.table_of(many=True)))

    @property
    def words(self) -> str:
        return f"for each of {self.records.words.removeprefix('those of ')}"

    @property
    def blocks(self) -> Sequence[Sequence[Action]]:
        return [self.body]

    def run(self, work: Work) -> None:
        for record in work.value(self.records):
            work.bound[self.item] = record
            work.run(self.body)
