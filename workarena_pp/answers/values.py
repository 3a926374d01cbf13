"""The kinds of value that an answer can give, and their spellings."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import date
from typing import Literal

from workarena_pp.answers.numbers import BOUNDS, LIMITS, Figure, asks_for_percentage, figures, plain
from workarena_pp.answers.reading import TAKEN, Mention, Reading
from workarena_pp.portal.clock import MONTHS

_NEGATION = (
    r"\b(?:(?:not|no)(?! (?:more|less|fewer|later|earlier) than| (?:to )?exceed|\.)|never|neither|nor|cannot|except"
    r"|(?:other|rather) than|instead of|anything but)\b|n't\b"
)
RETRACTED = (
    rf"(?<!{TAKEN}){TAKEN}+ (?:is|was)(?: wrong|(?: not|n't) (?:the |my )?(?:answer|blocker|right|correct))"
)
_DENIAL = re.compile(
    rf"(?:{_NEGATION})(?:(?! - | (?:but|so|as|since|because|and) )[^,;:.!?()\n])*|{RETRACTED}"
)
"""Matches from a negation to the end of its clause, or a value that is then taken back."""
_ANOTHER_DAY = re.compile(r"(?:\A\W*|\b(?:days?|sometime) )(before|after|(?:later|earlier) than) \Z")
_MONTH = rf"(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in map(str.lower, MONTHS))}|sept)\b\.?"
_DAY, _YEAR = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?", r"(?P<year>\d{4})"
DATE_SPELLINGS = tuple(
    re.compile(rf"(?<![\w/]){pattern}(?!\d)")
    for pattern in (
        rf"{_YEAR}[-/.](?P<month>\d{{1,2}})[-/.]{_DAY}",
        rf"{_MONTH}[ -]{_DAY},?[ -]{_YEAR}",
        rf"{_DAY}(?: of)?[ -]{_MONTH},?[ -]{_YEAR}",
        rf"{_YEAR}[ -]{_MONTH}[ -]{_DAY}",
        rf"(?P<first>\d{{1,2}})[-/.](?P<second>\d{{1,2}})[-/.]{_YEAR}",
    )
)


class Expected(ABC):
    """One typed value that an answer must give."""

    @property
    @abstractmethod
    def form(self) -> str:
        """The placeholder by which the goal describes the value, such as "<number>"."""

    @abstractmethod
    def spellings(self) -> list[str]:
        """Right ways of giving the value, the plainest first."""

    @abstractmethod
    def mistakes(self) -> list[str]:
        """Wrong values that an agent might give."""

    @property
    @abstractmethod
    def right(self) -> list[set[str]]:
        """Each right set of mentioned values."""

    @abstractmethod
    def mentions(self, reading: Reading) -> Iterable[Mention]:
        """Takes the values of its kind out of the reading, less those that only quote the question."""

    @property
    def denial(self) -> re.Pattern[str]:
        """Matches the words within which a value is denied."""
        return _DENIAL

    def alternatives(self) -> list[str]:
        """Each right answer, in one spelling."""
        return self.spellings()[:1]

    def problem(self, mentions: Sequence[Mention]) -> str | None:
        """What is wrong with giving these values, if anything."""
        given = {each.value for each in [each for each in mentions if not each.second_choice] or mentions}
        if given in self.right:
            return None
        wanted, nothing = ", ".join(sorted(self.right[0])), f"nothing in the place of {self.form}"
        return f"Expected {wanted}, got {', '.join(sorted(given)) or nothing}."

    def is_among(self, mentions: Sequence[Mention]) -> bool:
        return any(right <= {each.value for each in mentions} for right in self.right)


@dataclass(frozen=True)
class Number(Expected):
    value: float
    _: KW_ONLY
    limit: Literal["upper", "lower", "either"] | None = None
    """Set where the number is a limit, for which "up to 400" or "at least 400" is as right as "400"."""

    def __post_init__(self) -> None:
        if self.limit not in (None, *LIMITS):
            raise ValueError(f"limit must be None or one of {', '.join(LIMITS)}, not {self.limit!r}.")

    @property
    def form(self) -> str:
        return "<number>"

    @property
    def right(self) -> list[set[str]]:
        return [{plain(self.value)}]

    def spellings(self) -> list[str]:
        return [plain(self.value), f"{self.value:,.2f}", f"${self.value:,.2f}"]

    def mistakes(self) -> list[str]:
        return [plain(self.value + 1), plain(self.value * 10 + 1), plain(-self.value - 1)]

    def mentions(self, reading: Reading) -> Iterator[Mention]:
        is_sentence, percentage = reading.is_sentence, asks_for_percentage(reading.question)
        asked = {each.number for each in figures(Reading(reading.question)) if each.in_digits}
        wanted = plain(self.value)
        if is_sentence and wanted in asked:
            reading.drop_quotations(2)
        quoted = asked - {wanted} if is_sentence else set()
        found = [each for each in figures(reading) if each.stands_alone or each.number not in quoted]
        # "One" is often no number, so words count only where no digits do.
        has_digits = any(each.in_digits and not reading.in_remark(each.start) for each in found)
        for figure in (each for each in found if each.in_digits or not has_digits):
            sign = "%" if figure.is_percentage and not percentage else ""
            words = ("" if self._admits_bound(figure) else figure.bound, figure.number + sign, figure.tail)
            value = " ".join(filter(None, words))
            yield Mention(figure.start, figure.end, value, second_choice=figure.is_percentage != percentage)

    def _admits_bound(self, figure: Figure) -> bool:
        if not (self.limit and (side := BOUNDS.get(figure.bound))):
            return False
        # A sentence can put a limit from either side: "Anything over $4,000 needs a review."
        return self.limit in ("either", side) or not figure.comes_first


@dataclass(frozen=True)
class Day(Expected):
    value: date

    @property
    def form(self) -> str:
        return "<date as YYYY-MM-DD>"

    def spellings(self) -> list[str]:
        day, month, year = self.value.day, MONTHS[self.value.month - 1], self.value.year
        return [self.value.isoformat(), f"{month} {day}, {year}", f"{day} {month[:3]} {year}"]

    def mistakes(self) -> list[str]:
        return [date.fromordinal(self.value.toordinal() + days).isoformat() for days in (1, -365)]

    @property
    def right(self) -> list[set[str]]:
        return [{self.value.isoformat()}]

    def mentions(self, reading: Reading) -> list[Mention]:
        found = list(_dates(reading))
        asked = {each.value for each in _dates(Reading(reading.question))} - {self.value.isoformat()}
        return [each for each in found if each.value not in asked] if reading.is_sentence else found


@dataclass(frozen=True)
class Label(Expected):
    value: str
    candidates: Sequence[str]
    """Every name that could be the answer."""
    noun: str = "name"

    @property
    def form(self) -> str:
        return f"<{self.noun}>"

    def spellings(self) -> list[str]:
        return [self.value, self.value.upper(), f'"{self.value}"']

    def mistakes(self) -> list[str]:
        return [each for each in self.candidates if each != self.value]

    @property
    def right(self) -> list[set[str]]:
        return [{self.value}]

    def mentions(self, reading: Reading) -> list[Mention]:
        found = list(reading.take_labels([self.value, *self.candidates]))
        asked = {each.value for each in Reading(reading.question).take_labels(self.mistakes())}
        return [each for each in found if each.value not in asked] if reading.is_sentence else found


@dataclass(frozen=True)
class Codes(Expected):
    """One or more record numbers or codes, in any order."""

    pattern: str
    """The codes' shape, with # for a digit and ? for a letter: "EXP#######"."""
    valid: Sequence[Collection[str]]
    """Each set of codes that is a right answer."""
    candidates: Sequence[str] = ()
    noun: str = "code"

    @property
    def form(self) -> str:
        return f"<{self.noun}>"

    def spellings(self) -> list[str]:
        first = sorted(self.valid[0])
        return [", ".join(first), " and ".join(reversed(first)).lower(), ", ".join(sorted(self.valid[-1]))]

    def alternatives(self) -> list[str]:
        return [", ".join(sorted(each)) for each in self.valid]

    def mistakes(self) -> list[str]:
        right = sorted(self.valid[0])
        last = re.sub(r"\d", lambda digit: str((int(digit[0]) + 1) % 10), right[-1])
        others = [each for each in self.candidates if each not in right]
        wrong = [right[:-1], *([*kept, other] for other in (last, *others) for kept in (right, right[1:]))]
        return [", ".join(each) for each in wrong if each and set(each) not in map(set, self.valid)]

    @property
    def right(self) -> list[set[str]]:
        return [set(map(_bare, each)) for each in self.valid]

    def mentions(self, reading: Reading) -> list[Mention]:
        marks = {"#": r"\d", "?": "[a-z]", "-": "[- ]?"}
        shape = "".join(marks.get(mark, re.escape(mark)) for mark in self.pattern.lower())
        found = reading.take(re.compile(rf"(?<!\w){shape}(?!\w)"))
        return [Mention(*each.span(), _bare(each[0]), listed=True) for each in found]


def _bare(code: str) -> str:
    return re.sub(r"[- ]", "", code).upper()


def _dates(reading: Reading) -> Iterator[Mention]:
    for found in (each for spelling in DATE_SPELLINGS for each in reading.take(spelling)):
        another = _ANOTHER_DAY.search(reading.before(found.start()))
        yield Mention(*found.span(), f"{another[1]} {_iso(found)}" if another else _iso(found))


def _iso(found: re.Match[str]) -> str:
    parts = found.groupdict()
    if "first" in parts:
        month, day = sorted((int(parts["first"]), int(parts["second"])))
        if month != day and day <= 12:
            return f"{found[0]} (day and month could be either way round)"
    else:
        named = [name[:3].lower() for name in MONTHS]
        month = int(parts["month"]) if parts["month"].isdigit() else named.index(parts["month"][:3]) + 1
        day = int(parts["day"])
    return f"{parts['year']}-{month:02}-{day:02}"
