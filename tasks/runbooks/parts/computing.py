"""Parts that count, add up, convert and reckon with dates."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from workarena_pp.portal.tables import TABLES
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.handbook import WORKING_DAYS, Schedule, link_to
from workarena_pp.tasks.runbooks.parameters import Name
from workarena_pp.tasks.runbooks.part import COUNT, DAY, MONEY, TEXT, Type, Value, label_of
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.runbooks.work import Work


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def in_dollars(work: Work, rates: Schedule, amount: Decimal, currency: str) -> Decimal:
    if currency == "USD":
        return amount
    work.reader.article(rates.number)
    return cents(amount * work.value(rates.rows[currency]))


@dataclass(frozen=True, eq=False)
class Count(Value):
    records: Value
    type = COUNT

    def __post_init__(self) -> None:
        self.records.table_of(many=True)

    @property
    def words(self) -> str:
        found = " that were found" * isinstance(self.records, Name)
        return f"the number of {self.records.words.removeprefix('the ')}{found}"

    def evaluate(self, work: Work) -> int:
        return len(work.value(self.records))

    def steer(self, scene: Scene, wanted: int) -> None:
        self.records.steer(scene, min(wanted, 6))


@dataclass(frozen=True, eq=False)
class Total(Value):
    records: Value
    name: str

    def __post_init__(self) -> None:
        self.must_be(COUNT, MONEY)

    @property
    def type(self) -> Type:
        return Type.of(TABLES[self.records.table_of(many=True)][self.name])

    @property
    def words(self) -> str:
        label = label_of(self.records.type.table, self.name)
        if self.type == COUNT:
            return f"the sum of {label} over {self.records.words}"
        return f"the total {label} of {self.records.words}"

    def evaluate(self, work: Work) -> Any:
        values = [work.field(each, self.name) for each in work.value(self.records)]
        if not values or None in values:
            raise Redraw(f"There is no {self.words}.")
        return sum(values)


@dataclass(frozen=True, eq=False)
class Difference(Value):
    larger: Value
    smaller: Value

    def __post_init__(self) -> None:
        self.larger.must_be(COUNT, MONEY)
        self.smaller.must_be(self.larger.type)

    @property
    def type(self) -> Type:
        return self.larger.type

    @property
    def words(self) -> str:
        return f"{self.larger.words} minus {self.smaller.words}"

    def evaluate(self, work: Work) -> Any:
        if (difference := work.value(self.larger) - work.value(self.smaller)) <= 0:
            raise Redraw(f"Nothing is left of {self.words}.")
        return difference


@dataclass(frozen=True, eq=False)
class Product(Value):
    price: Value
    quantity: Value
    type = MONEY

    def __post_init__(self) -> None:
        self.price.must_be(MONEY)
        self.quantity.must_be(COUNT)

    @property
    def words(self) -> str:
        return f"{self.price.words} times {self.quantity.words}"

    def evaluate(self, work: Work) -> Any:
        return work.value(self.price) * work.value(self.quantity)


@dataclass(frozen=True, eq=False)
class Percentage(Value):
    percent: Value
    amount: Value
    type = MONEY

    def __post_init__(self) -> None:
        self.percent.must_be(COUNT)
        self.amount.must_be(MONEY)

    @property
    def words(self) -> str:
        return f"{self.percent.words}% of {self.amount.words}"

    def evaluate(self, work: Work) -> Decimal:
        return cents(work.value(self.amount) * work.value(self.percent) / 100)


@dataclass(frozen=True, eq=False)
class Converted(Value):
    amount: Value
    currency: Value
    rates: Schedule
    type = MONEY

    def __post_init__(self) -> None:
        self.amount.must_be(MONEY)
        self.currency.must_be(TEXT)

    @property
    def words(self) -> str:
        return (
            f"{self.amount.words}, read as an amount in {self.currency.words} "
            f"and converted to dollars by {link_to(self.rates.number)}"
        )

    def evaluate(self, work: Work) -> Decimal:
        return in_dollars(work, self.rates, work.value(self.amount), work.value(self.currency))


@dataclass(frozen=True, eq=False)
class DaysAfter(Value):
    days: Value
    start: Value
    backwards: bool = False
    type = DAY

    def __post_init__(self) -> None:
        self.days.must_be(COUNT)
        self.start.must_be(DAY)

    @property
    def words(self) -> str:
        unit = "day" if self.days.words == "1" else "days"
        return (
            f"{self.days.words} calendar {unit} {'before' if self.backwards else 'after'} {self.start.words}"
        )

    def evaluate(self, work: Work) -> date:
        start: date = work.value(self.start)
        return start + timedelta(days=work.value(self.days) * (-1 if self.backwards else 1))


@dataclass(frozen=True, eq=False)
class WorkingDaysAfter(DaysAfter):
    """Counts days without weekends and the holidays of the site of the person concerned."""

    @property
    def words(self) -> str:
        return super().words.replace(" calendar ", " working ", 1)

    def evaluate(self, work: Work) -> date:
        work.consult(WORKING_DAYS)
        closed = work.book.holidays[work.site()]
        day: date = work.value(self.start)
        left = work.value(self.days)
        while left:
            day += timedelta(days=-1 if self.backwards else 1)
            left -= day.weekday() < 5 and day not in closed
        return day
