"""The parts that work out a figure or a date, and the conditions."""

import operator
import re
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from .numbering import kind_of
from .pages import in_field, one


def cents(amount):
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)


class Computing:
    def Count(self, part):
        return len(self.of(part.records))

    def Total(self, part):
        return sum(self.field(rec, part.name) or 0 for rec in self.of(part.records))

    def Difference(self, part):
        larger, smaller = self.given(part.larger), self.given(part.smaller)
        if kind_of(part.smaller) == "Difference":
            in_turn = larger - self.of(part.smaller.larger) - self.of(part.smaller.smaller)
            return self.either('"a minus b minus c" goes from the left', larger - smaller, in_turn)
        return (larger - smaller).days if isinstance(larger, date) else larger - smaller

    def Product(self, part):
        price, quantity = self.given(part.price), self.given(part.quantity)
        other = price * quantity
        if kind_of(part.quantity) == "Difference":
            other = price * self.of(part.quantity.larger) - self.of(part.quantity.smaller)
        elif kind_of(part.price) == "Difference":
            other = self.of(part.price.larger) - self.of(part.price.smaller) * quantity
        return cents(self.either('"times" binds more tightly than "minus"', price * quantity, other))

    def Percentage(self, part):
        share, amount = Decimal(self.given(part.percent)) / 100, part.amount
        usual = other = cents(share * self.given(amount))
        if kind_of(amount) == "Difference":
            other = cents(share * self.of(amount.larger)) - self.of(amount.smaller)
        elif kind_of(amount) == "Product":
            other = cents(share * self.of(amount.price)) * self.of(amount.quantity)
        elif kind_of(amount) == "Converted":
            other = self.dollars(
                amount.rates, cents(share * self.of(amount.amount)), self.of(amount.currency)
            )
        return self.either('"% of" takes only the first figure after it', usual, other)

    def dollars(self, rates, amount, currency):
        return (
            amount if currency == "USD" else cents(amount * Decimal(self.listed(rates, currency).lstrip("$")))
        )

    def Converted(self, part):
        return self.dollars(part.rates, self.given(part.amount), self.given(part.currency))

    def day(self, part):
        return date.fromisoformat(str(self.given(part))[:10])

    def DaysAfter(self, part):
        return self.day(part.start) + timedelta(days=self.given(part.days) * (-1 if part.backwards else 1))

    def WorkingDaysAfter(self, part):
        day, left = self.day(part.start), self.given(part.days)
        closed = self.book.holidays[self.site]
        moved_to = self.field(self.person, "location").name
        closed = self.either(
            "working days follow the site that a step has set", closed, self.book.holidays[moved_to]
        )
        while left:
            day += timedelta(days=-1 if part.backwards else 1)
            left -= day.weekday() < 5 and day not in closed
        return day

    def Is(self, part):
        subject = part.subject
        wanted = in_field(subject.record.type.table, subject.name, part.value)
        return (self.of(subject) == wanted) != part.negated

    def Compare(self, part):
        relations = {
            "less than|earlier than": operator.lt,
            "more than|later than": operator.gt,
            "at most|no later than": operator.le,
            "at least|no earlier than": operator.ge,
        }
        said = part.words.removeprefix(f"{part.subject.words} is ")
        holds = one((each for words, each in relations.items() if re.match(words, said)), said)
        read = self.day if part.subject.type.kind.value == "date" else self.given
        return holds(read(part.subject), read(part.bound))

    def Exists(self, part):
        return bool(self.of(part.records))

    def Both(self, part):
        return self.of(part.first) and self.of(part.second)

    def Either(self, part):
        return self.of(part.first) or self.of(part.second)
