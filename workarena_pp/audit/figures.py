"""Whether the numbers, dates and times in a thought were shown, or follow from others in it that were."""

import math
import operator
import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import permutations

import numpy as np

from workarena_pp.portal.clock import MONTHS, TODAY

_NUMBER = r"\$?(?<![A-Za-z\d])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_FIGURE = re.compile(
    rf"(?P<day>\d{{4}}-\d\d-\d\d)(?: (?P<at>\d\d:\d\d))?|(?P<time>\d\d:\d\d)|(?P<number>{_NUMBER})"
)
_EQUATION = re.compile(rf"(\(?-?{_NUMBER}\)?(?:(?: [-+x/] |% of ){_NUMBER}\)?)+) = (-?{_NUMBER})")
_OPERATIONS = {"+": operator.add, "-": operator.sub, "x": operator.mul, "/": operator.truediv}
_TODAY_IN_WORDS = f"{MONTHS[TODAY.month - 1]} {TODAY.day}, {TODAY.year}"
Figure = Decimal | date | datetime | timedelta | str
"""A time of day is the time since midnight. A string looks like a date, but is in no calendar."""


class Figures:
    def __init__(self) -> None:
        self._known: set[Figure] = set()

    @staticmethod
    def is_figure(text: str) -> bool:
        return _FIGURE.fullmatch(text) is not None

    def learn(self, text: str) -> None:
        if _TODAY_IN_WORDS in text:
            self._known.add(TODAY)
        for _, figure in _figures(text):
            self._known.add(figure)
            if isinstance(figure, datetime):
                self._known |= {figure.date(), _time_of(figure)}

    def unfounded(self, thought: str) -> list[str]:
        """The thought's false equations, and its figures that are neither known nor derived. A ¤ is a record."""
        equations = [(each[0], _value(each[1]), _number(each[2])) for each in _EQUATION.finditer(thought)]
        true = [(text, result) for text, value, result in equations if _agree(value, result)]
        found = [text for text, _, result in equations if (text, result) not in true]
        results = {abs(result) for _, result in true}
        waiting = {figure: text for text, figure in _figures(thought)}
        operands = [figure for figure in waiting if figure in self._known or figure in results]
        while new := [
            each for each in waiting if each not in operands and self._follows(each, operands, thought)
        ]:
            operands += new
        self._known |= {*operands, *(each.date() for each in operands if isinstance(each, datetime))}
        return found + [text for figure, text in waiting.items() if figure not in operands]

    def _follows(self, figure: Figure, operands: list[Figure], thought: str) -> bool:
        if isinstance(figure, str):
            return False
        numbers = [each for each in operands if isinstance(each, Decimal)]
        counts = [int(each) for each in numbers if each == int(each) and each < 1000]
        moments = [each for each in operands if isinstance(each, datetime)]
        if isinstance(figure, Decimal):
            changes = (
                abs(100 * (now - before) / before) for now, before in permutations(numbers, 2) if before
            )
            return (
                figure in range(max(thought.count("¤"), thought.count(" + ") + 1) + 1)
                or ("rounded up" in thought and any(figure == math.ceil(each) for each in numbers))
                or (f"{figure}%" in thought and any(_agree(each, figure) for each in changes))
            )
        ends = [
            start + timedelta(minutes=count * unit)
            for start in moments
            for count in counts
            for unit in (1, 60)
        ]
        if isinstance(figure, timedelta):
            return figure in map(_time_of, ends)
        if isinstance(figure, datetime):
            return figure in ends or {figure.date(), _time_of(figure)} <= self._known
        days = [each for each in operands if type(each) is date]
        starts = [*days, *[TODAY] * (TODAY in self._known)]
        # A period's last day may or may not count.
        spans = {0, 1, *counts, *(each + 1 for each in counts)}
        return any(abs(figure - start).days in spans for start in starts) or _is_otherwise_given(
            figure, starts, counts, thought
        )


def _is_otherwise_given(day: date, starts: list[date], counts: list[int], thought: str) -> bool:
    """Whether the day is so many working days from a start, a weekday of next week, or given with slashes."""
    closures = " ".join(re.findall(r"closed on (.*?), so ", thought))
    holidays = [each for each in starts if str(each) in closures]
    for start in starts * ("working day" in thought):
        first, last = (start + timedelta(1), day + timedelta(1)) if start < day else (day, start)
        if np.busday_count(first, last, holidays=holidays) in counts:
            return True
    if f"{day:%A}, {day}" in thought and TODAY in starts:
        return day.isocalendar().week == TODAY.isocalendar().week + 1
    return any(f"{day:{pattern}}" in thought for pattern in ("%d/%m/%Y", "%m/%d/%Y"))


def _figures(text: str) -> Iterator[tuple[str, Figure]]:
    for found in _FIGURE.finditer(text):
        if found["number"]:
            yield found[0], _number(found[0])
        elif found["time"]:
            yield found[0], timedelta(hours=int(found[0][:2]), minutes=int(found[0][3:]))
        else:
            yield found[0], _day(found[0], datetime if found["at"] else date)


def _day(text: str, kind: type[date]) -> date | str:
    try:
        return kind.fromisoformat(text)
    except ValueError:
        return text


def _time_of(moment: datetime) -> timedelta:
    return timedelta(hours=moment.hour, minutes=moment.minute)


def _number(text: str) -> Decimal:
    return Decimal(re.sub(r"[$,]", "", text))


def _value(expression: str) -> Decimal:
    """The expression's value from left to right, which is all that a thought's brackets call for."""
    first, *rest = re.sub(r"[()]", "", expression).replace("% of", " / 100 x").split()
    value = _number(first)
    for sign, term in zip(rest[::2], map(_number, rest[1::2]), strict=True):
        value = _OPERATIONS[sign](value, term)
    return value


def _agree(value: Decimal, written: Decimal) -> bool:
    """Whether `written` equals the value, to as many places as it is written with."""
    return abs(value - written) <= Decimal(1).scaleb(int(written.as_tuple().exponent)) / 2
