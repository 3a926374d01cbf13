"""Typed answers: reading a value out of a chat message, however it is spelled."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from workarena_pp.portal.clock import MONTHS

MAX_MESSAGE_LENGTH = 20_000
NUMBER_WORDS = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty",
)
TAKEN = "§"
"""Stands where a part of the answer was taken out."""
MULTIPLIERS = {"k": 1000, "thousand": 1000, "million": 1_000_000}
NUMERAL = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+"
NUMBER = re.compile(
    rf"(?<![\w.])((?<![\w{TAKEN}-])-(?=[$\d]))?\$?({NUMERAL})(?: ?({'|'.join(MULTIPLIERS)})\b)?"
)
TOKEN = re.compile(rf"(?:{NUMERAL})(?!\w)|[^\W_]+(?:'t)?")
NEGATION = re.compile(
    r"\b(?:not|never|neither|nor|cannot|except|no(?! (?:more|less|fewer|later|earlier) than|\.))\b|n't\b"
)
HEDGES = frozenset(("or", "either", "maybe", "possibly", "perhaps"))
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


def normalize(text: str) -> str:
    text = re.sub(r"(?<=\d)[\u202f\u2009](?=\d{3})", ",", text)
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub(r"\b(?:usd|us\$)(?=\d)", "$", text)
    text = re.sub(r"[\u2010-\u2015\u2212]", "-", text).replace("\u2019", "'")
    return re.sub(r"[^\S\n]+", " ", re.sub(r"[*`]|(?<!\w)_+|_+(?!\w)", "", text))


def graded_part(message: str, heading: str) -> str:
    """What follows each `heading:` in the message, or all of it where there is none."""
    text = normalize(message)
    parts = []
    for found in re.finditer(rf"\b{heading} ?[:=]", text):
        line, _, below = text[found.end() :].partition("\n")
        # A heading alone on its line introduces a list.
        parts.append(line if line.strip() else below.strip().split("\n\n")[0])
    return "\n".join(parts) if parts else text


class Reading:
    """The text being graded. Each part of an answer takes its own words out, so no word counts twice."""

    def __init__(self, text: str, question: str = "") -> None:
        self.text, self.question = text, normalize(question)

    def take(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        found = list(pattern.finditer(self.text))
        self.text = pattern.sub(TAKEN, self.text)
        return found

    def take_labels(self, labels: Iterable[str]) -> list[str]:
        """The labels that it names. Longer ones go first, so "Slate Pro" is not also found in "Slate Pro Case"."""
        found = []
        for label in sorted(dict.fromkeys(labels), key=len, reverse=True):
            words = map(re.escape, re.findall(r"[^\W_]+", normalize(label)))
            if self.take(re.compile(r"(?<![^\W_])" + rf"[^\w;{TAKEN}\n]*".join(words) + r"(?![^\W_])")):
                found.append(label)
        return found

    def drop_quotations(self, length: int) -> None:
        """Takes out every run of `length` words that also stands in the question."""
        asked = TOKEN.findall(self.question)
        runs = {tuple(asked[at : at + length]) for at in range(len(asked) - length + 1)}
        tokens, letters = list(TOKEN.finditer(self.text)), list(self.text)
        for at in range(len(tokens) - length + 1):
            run = tokens[at : at + length]
            if tuple(token[0] for token in run) in runs:
                letters[run[0].start() : run[-1].end()] = " " * (run[-1].end() - run[0].start())
        self.text = "".join(letters)


class Expected(ABC):
    """One typed value that an answer must give."""

    @property
    @abstractmethod
    def form(self) -> str:
        """How the goal describes it."""

    @abstractmethod
    def spellings(self) -> list[str]:
        """Right ways of giving it, the plainest first."""

    @abstractmethod
    def mistakes(self) -> list[str]:
        """Wrong values that an agent might give."""

    @abstractmethod
    def problem(self, reading: Reading) -> str | None:
        """What is wrong with the reading, if anything."""


@dataclass(frozen=True)
class Number(Expected):
    value: float

    @property
    def form(self) -> str:
        return "<number>"

    def spellings(self) -> list[str]:
        return [_plain(self.value), f"{self.value:,.2f}", f"${self.value:,.2f}"]

    def mistakes(self) -> list[str]:
        return [_plain(self.value + 1), _plain(self.value * 10 + 1), _plain(-self.value - 1)]

    def problem(self, reading: Reading) -> str | None:
        wanted, is_sentence = Decimal(_plain(self.value)), _is_statement(reading.text)
        asked = set(_numbers(Reading(reading.question)))
        if is_sentence and wanted in asked:
            reading.drop_quotations(2)
        given = set(_numbers(reading))
        if is_sentence:
            given -= asked - {wanted}
        if not given:
            words = re.findall(r"[a-z]+(?:-[a-z]+)*", reading.text)
            if not {"hundred", *MULTIPLIERS} & set(words):
                given = {Decimal(NUMBER_WORDS.index(word)) for word in words if word in NUMBER_WORDS}
        return _compare("number", {_plain(each) for each in given}, {_plain(wanted)})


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

    def problem(self, reading: Reading) -> str | None:
        given = set(_dates(reading))
        if _is_statement(reading.text):
            given -= set(_dates(Reading(reading.question))) - {self.value.isoformat()}
        return _compare("date", given, {self.value.isoformat()})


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

    def problem(self, reading: Reading) -> str | None:
        given = set(reading.take_labels([self.value, *self.candidates]))
        if _is_statement(reading.text):
            given -= set(Reading(reading.question).take_labels(self.mistakes()))
        return _compare(self.noun, given, {self.value})


@dataclass(frozen=True)
class Codes(Expected):
    """One or more record numbers or codes, in any order."""

    pattern: str
    """Their shape, with # for a digit and ? for a letter: "EXP#######"."""
    valid: Sequence[Collection[str]]
    """Each right set."""
    candidates: Sequence[str] = ()
    noun: str = "code"

    @property
    def form(self) -> str:
        return f"<{self.noun}>"

    def spellings(self) -> list[str]:
        first = sorted(self.valid[0])
        return [", ".join(first), " and ".join(reversed(first)).lower(), ", ".join(sorted(self.valid[-1]))]

    def mistakes(self) -> list[str]:
        right = sorted(self.valid[0])
        last = re.sub(r"\d", lambda digit: str((int(digit[0]) + 1) % 10), right[-1])
        others = [each for each in self.candidates if each not in right]
        wrong = [right[:-1], *([*kept, other] for other in (last, *others) for kept in (right, right[1:]))]
        return [", ".join(each) for each in wrong if each and set(each) not in map(set, self.valid)]

    def problem(self, reading: Reading) -> str | None:
        marks = {"#": r"\d", "?": "[a-z]", "-": "[- ]?"}
        shape = "".join(marks.get(mark, re.escape(mark)) for mark in self.pattern.lower())
        given = {_bare(found[0]) for found in reading.take(re.compile(rf"(?<!\w){shape}(?!\w)"))}
        valid = [set(map(_bare, each)) for each in self.valid]
        return None if given in valid else _compare(self.noun, given, valid[0])


def problem_with(message: str, question: str, expected: Sequence[Expected]) -> str | None:
    """Why the message does not give the expected values, or None if it does."""
    if len(message) > MAX_MESSAGE_LENGTH:
        return f"The message is longer than {MAX_MESSAGE_LENGTH:,} characters."
    reading = Reading(graded_part(message, "answer"), question)
    reading.drop_quotations(4)
    # Numbers go last, after the digits in codes, dates and names have been taken out.
    for part in sorted(expected, key=lambda each: isinstance(each, Number)):
        if problem := part.problem(reading):
            return problem
    reading.drop_quotations(2)
    return "The answer contains a negation." if NEGATION.search(reading.text) else None


def _is_statement(text: str) -> bool:
    """False for a bare list of values and for a hedge: there nothing counts as quoted from the question."""
    words = set(re.findall(r"[a-z]{2,}", text))
    return bool(words - {"and", "to"}) and not words & HEDGES


def _plain(number: float | Decimal) -> str:
    return f"{Decimal(str(number)).normalize():f}"


def _bare(code: str) -> str:
    return re.sub(r"[- ]", "", code).upper()


def _numbers(reading: Reading) -> list[Decimal]:
    # A code or a date names something; its digits are no candidate.
    reading.take(re.compile(r"\b[a-z]+-?\d[\w-]*|\b\d{4}-\d\d-\d\d\b"))
    return [
        Decimal((found[1] or "") + found[2].replace(",", "")) * MULTIPLIERS.get(found[3], 1)
        for found in reading.take(NUMBER)
    ]


def _dates(reading: Reading) -> Iterable[str]:
    for spelling in DATE_SPELLINGS:
        for found in reading.take(spelling):
            parts = found.groupdict()
            if "first" in parts:
                low, high = sorted((int(parts["first"]), int(parts["second"])))
                if low != high and high <= 12:
                    yield f"{found[0]} (day and month could be either way round)"
                    continue
                month, day = low, high
            else:
                named = [name[:3].lower() for name in MONTHS]
                month = (
                    int(parts["month"]) if parts["month"].isdigit() else named.index(parts["month"][:3]) + 1
                )
                day = int(parts["day"])
            yield f"{parts['year']}-{month:02}-{day:02}"


def _compare(noun: str, given: set[str], wanted: set[str]) -> str | None:
    if given == wanted:
        return None
    return f"Expected {', '.join(sorted(wanted))}, got {', '.join(sorted(given)) or f'no {noun}'}."
