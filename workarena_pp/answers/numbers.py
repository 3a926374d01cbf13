"""Numbers in a text, each with the words beside it that change what it says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from workarena_pp.answers.reading import NUMERAL, TAKEN, Reading

LIMITS = ("upper", "lower", "either")
_UPPER = (
    "no more than|not more than|not exceed|not to exceed|less than|fewer than|lower than|at most|up to|under|below"
    "|a maximum of|or less|or fewer|or lower|or below|<|<=|≤"
)
_LOWER = (
    "no less than|no fewer than|not less than|more than|greater than|higher than|at least|over|above|upwards of"
    "|in excess of|a minimum of|or more|or higher|or above|>|>=|≥|+"
)
BOUNDS = (
    dict.fromkeys(_UPPER.split("|"), "upper")
    | dict.fromkeys(_LOWER.split("|"), "lower")
    | dict.fromkeys(("nearly", "almost", "between", "half of", "twice", "minus", "negative", "≠", "!="), "")
)
"""The words that make a number a bound or another number, and the kind of limit that they suit."""
_BOUND_BEFORE = re.compile(
    # Neither "adds up to 119" nor an arrow is a bound.
    r"(?<![a-z=-])(?<!add )(?<!adds )(?<!added )(?<!sum )(?<!sums )"
    rf"({'|'.join(re.escape(each) for each in BOUNDS if each != '+' and not each.startswith('or '))}) ?\Z"
)
_BOUND_AFTER = re.compile(
    r"(\+)(?! ?\$?\d)|(?: [a-z]+)?,? (or (?:more|less|fewer|higher|lower|above|below))\b"
)
_SCALES = {"dozen": 12, "hundred": 100, "k": 10**3, "thousand": 10**3, "mn": 10**6, "million": 10**6}
_SCALES |= {"b": 10**9, "bn": 10**9, "billion": 10**9, "trillion": 10**12}
_DIGITS = re.compile(
    rf"(?<![\w.])(?P<sign>(?<![\w{TAKEN}-])-(?=[$\d]))?\$?(?P<digits>{NUMERAL})"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})s?\b)?(?P<percent> ?%| (?:per ?cent|pct)\b)?"
)
_NAMES = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty",
)
_WORDS = re.compile(
    rf"(?<![\w-])(?<!no )(?<!that )(?<!this )(?<!the )(?P<name>{'|'.join(_NAMES)})(?![\w-])"
    r"(?P<percent> per ?cent\b)?"
)
_ANOTHER_NUMBER = re.compile(r"e[+-]?\d+|\^\d+| and a half\b| cents\b")
_TIME_UNIT = re.compile(r"\b(second|minute|hour|day|week|month|year)s?\b")


@dataclass(frozen=True)
class Figure:
    start: int
    end: int
    number: str
    in_digits: bool
    is_percentage: bool
    bound: str
    """A key of `BOUNDS`, or empty."""
    tail: str
    """What follows the number and makes it another, such as an exponent or a unit that was not asked for."""
    comes_first: bool
    """Whether no word but its bound stands before it."""
    stands_alone: bool
    """Whether it opens the text, and the next value or a remark follows at once."""


def plain(number: float | Decimal) -> str:
    return f"{Decimal(str(number)).normalize():f}"


def asks_for_percentage(question: str) -> bool:
    return re.search(r"%|\b(?:per ?cent|what share|share of|proportion)", question) is not None


def figures(reading: Reading) -> Iterator[Figure]:
    """Takes the numbers out of the reading."""
    # A code or a date names something, so its digits are no number.
    reading.take(re.compile(r"\b[a-z]+-?\d[\w-]*|\b\d{4}-\d\d-\d\d\b"))
    for found in reading.take(_DIGITS):
        number = Decimal((found["sign"] or "") + found["digits"].replace(",", ""))
        yield _figure(reading, found, number * _SCALES.get(found["scale"], 1))
    # Longer numbers in words are not read, and no part of one may pass for a number.
    if not re.search(rf"\b(?:{'|'.join(each for each in _SCALES if len(each) > 2)})", reading.text):
        for found in reading.take(_WORDS):
            yield _figure(reading, found, Decimal(_NAMES.index(found["name"])))


def _figure(reading: Reading, found: re.Match[str], number: Decimal) -> Figure:
    before, after = reading.before(found.start()), reading.after(found.end())
    leading, trailing = _BOUND_BEFORE.search(before), _BOUND_AFTER.match(after)
    return Figure(
        start=found.start(),
        end=found.end(),
        number=plain(number),
        in_digits=found.re is _DIGITS,
        is_percentage=bool(found["percent"]),
        bound=leading[1] if leading else (trailing[1] or trailing[2]) if trailing else "",
        tail=_tail(after, reading.question),
        comes_first=not re.search("[a-z]", before[: leading.start()] if leading else before),
        stands_alone=not before.strip() and bool(re.match(r" ?[;(\n]|\. ", after)),
    )


def _tail(after: str, question: str) -> str:
    if another := _ANOTHER_NUMBER.match(after):
        return another[0].strip()
    asked = _TIME_UNIT.findall(question)
    if re.match(r" ?m\b", after) and "minute" not in asked:
        return "million"
    unit = _TIME_UNIT.match(after.lstrip(" "))
    return unit[0] if unit and asked and unit[1] not in asked else ""
