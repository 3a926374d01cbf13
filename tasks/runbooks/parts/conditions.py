"""Parts that compare, and that join comparisons."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from workarena_pp.portal.tables import TABLES
from workarena_pp.tasks.runbooks import corrections
from workarena_pp.tasks.runbooks.parameters import Fixed
from workarena_pp.tasks.runbooks.part import COUNT, DAY, FLAG, MONEY, Condition, Type, Value, spell
from workarena_pp.tasks.runbooks.parts.computing import DaysAfter
from workarena_pp.tasks.runbooks.parts.finding import FieldOf, Records, Where
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.runbooks.work import Work


@dataclass(frozen=True, eq=False)
class Is(Condition):
    """A choice, a reference or a checkbox has a value, or with `negated` has any other."""

    subject: FieldOf
    value: object = True
    negated: bool = False

    @property
    def words(self) -> str:
        if self.subject.type == FLAG:
            is_set = bool(self.value) != self.negated
            return f'{self.subject.record.words} is {"" if is_set else "not "}marked "{self.subject.label}"'
        return f"{self.subject.words} is {'not ' * self.negated}{spell(self.value, self.subject.type)}"

    def evaluate(self, work: Work) -> bool:
        return (str(work.value(self.subject)) == str(self.value)) != self.negated

    def steer(self, scene: Scene, wanted: bool) -> None:
        other = corrections.other_value(scene, self.subject.record.type.table, self.subject.name, self.value)
        self.subject.steer(scene, self.value if wanted != self.negated else other)


@dataclass(frozen=True, eq=False)
class Compare(Condition):
    """A number or a date lies beyond a bound, or with `is_above` false, short of it."""

    subject: Value
    bound: Value
    is_above: bool = True
    or_equal: bool = False

    def __post_init__(self) -> None:
        self.subject.must_be(COUNT, DAY, MONEY)
        self.bound.must_be(self.subject.type)

    @property
    def words(self) -> str:
        if self.subject.type == DAY:
            relations = ("earlier than", "later than", "no later than", "no earlier than")
        else:
            relations = ("less than", "more than", "at most", "at least")
        bound = "the day " * isinstance(self.bound, DaysAfter) + self.bound.words
        return f"{self.subject.words} is {relations[self.is_above + 2 * self.or_equal]} {bound}"

    def evaluate(self, work: Work) -> bool:
        value, bound = work.value(self.subject), work.value(self.bound)
        return self.or_equal if value == bound else (value > bound) == self.is_above

    def steer(self, scene: Scene, wanted: bool) -> None:
        bound, dice = scene.value(self.bound), scene.dice
        sign, may_equal = (1 if wanted == self.is_above else -1), wanted == self.or_equal
        gap = _gap(self.subject.type, bound, dice.between(0 if may_equal else 1, 4))
        if isinstance(self.bound, Fixed) and (self.bound.value - bound) * sign > gap * 0:
            # Between the bound in force and the printed one, where it matters which is used.
            gap = (self.bound.value - bound) * sign * 2 // 3 or gap
        value = bound + sign * gap
        if isinstance(value, date) or value > 0:
            self.subject.steer(scene, value)


def _gap(type: Type, bound: Any, size: int) -> Any:
    if type == DAY:
        return timedelta(days=size)
    if type == MONEY:
        return Decimal(int(bound * size * 4)) / 100
    return size * (1 + bound // 30) if bound > 6 else min(size, 1)


@dataclass(frozen=True, eq=False)
class Exists(Condition):
    records: Value

    def __post_init__(self) -> None:
        self.records.table_of(many=True)

    @property
    def words(self) -> str:
        records = self.records
        if isinstance(records, Records):
            return f"there is at least one {TABLES[records.table].singular} {records.whose}"
        if isinstance(records, Where):
            return f"{records.records.words} include at least one {records.whose}"
        return f"there is at least one of {records.words}"

    def evaluate(self, work: Work) -> bool:
        return bool(work.value(self.records))

    def steer(self, scene: Scene, wanted: bool) -> None:
        self.records.steer(scene, int(wanted))


@dataclass(frozen=True, eq=False)
class Both(Condition):
    first: Condition
    second: Condition

    @property
    def words(self) -> str:
        return f"{self.first.words}, and also {self.second.words}"

    def evaluate(self, work: Work) -> bool:
        return bool(work.value(self.first) and work.value(self.second))

    def steer(self, scene: Scene, wanted: bool) -> None:
        """Steers both to hold, or just one, so that a failure is a near miss."""
        holding = scene.dice.chance(0.5)
        self.first.steer(scene, wanted or holding)
        self.second.steer(scene, wanted or not holding)


@dataclass(frozen=True, eq=False)
class Either(Condition):
    first: Condition
    second: Condition

    @property
    def words(self) -> str:
        return f"either {self.first.words}, or {self.second.words}"

    def evaluate(self, work: Work) -> bool:
        return bool(work.value(self.first) or work.value(self.second))

    def steer(self, scene: Scene, wanted: bool) -> None:
        holding = scene.dice.chance(0.5)
        self.first.steer(scene, wanted and holding)
        self.second.steer(scene, wanted and not holding)
