"""Which of the values in a message are its answer.

The rule, which goals state: the value that comes first on the answer line is graded, and a remark may follow it.
A message is read without regard to the right value, so that mentioning many values never beats giving one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from workarena_pp.answers.reading import HEDGES, NEARBY, TAKEN, Mention, Reading, normalize
from workarena_pp.answers.values import Expected, Number

MAX_MESSAGE_LENGTH = 20_000
_BULLET = re.compile(r" ?(?:[-+•>] |(\d{1,2})[.)] )")
_HEDGE = "|".join((*sorted(HEDGES), "actually"))
_ALTERNATIVE = re.compile(
    # "119 or 120", "119 incidents, or maybe 120", "119 to 125", "119-125", "119 + 5", "119 - 5 = 114", "119 000".
    rf"(?:\W*[a-z]+\b)?\W*(?:(?:{_HEDGE})\b\W*)+| (?:to|through) |[-/ ]| ?[+x×÷] ?| - {TAKEN}+ = "
)
_LISTING = re.compile(r"(?:[^\w<>=≤≥]|\b(?:and|also|plus)\b)*")
_GOES_ON = re.compile(rf"[ '\"-]*(?!(?:and|{_HEDGE})\b)[a-z+=]")
_REMARK_GOES_ON = re.compile(rf"(?:[^\w)\n]|\b(?:and|or)\b){{0,{NEARBY}}}(?!(?:and|{_HEDGE})\b)\w")
_NO_VALUE = re.compile(
    r"(?:\A|;)[^\w;]*(?:none(?: found)?|unknown|n/a|not found|(?:i )?could not find it)[^\w;]*(?:;|\Z)"
)
_HEADING_START = r"\b(?:(?:my|the) )?(?:(?:final|correct|corrected|revised) )?"


@dataclass(frozen=True)
class Problem:
    detail: str
    is_format: bool = False
    """Whether the right values are there, in a message that has no answer line to single them out."""


def problem_with(
    message: str, question: str, expected: Sequence[Expected], heading: str = "Answer"
) -> Problem | None:
    """Why the message does not give the expected values, or None if it does."""
    if len(message) > MAX_MESSAGE_LENGTH:
        return Problem(f"The message is longer than {MAX_MESSAGE_LENGTH:,} characters.")
    text = normalize(message)
    # Numbers go last, after the digits in codes, dates and names have been taken out.
    parts = sorted(expected, key=lambda each: isinstance(each, Number))
    lines = [_read(each, parts) for each in _answer_lines(text, heading.lower(), question)]
    if not lines:
        prose = Reading(_unlisted(text.split("\n")), question, is_prose=True)
        return _problem_with_prose(_read(prose, parts), heading)
    for part in parts:
        if detail := part.problem([each for line in lines for each in line.answer(part)]):
            return Problem(detail)
    return None


@dataclass(frozen=True)
class _Values:
    """The values that one stretch of a message mentions."""

    reading: Reading
    by_part: Sequence[tuple[Expected, list[Mention]]]
    between: str
    """The stretch with every value replaced by `TAKEN`."""

    def mentions(self, part: Expected) -> list[Mention]:
        return next(mentions for each, mentions in self.by_part if each is part)

    def affirmed(self, part: Expected) -> list[Mention]:
        denied = {at for found in part.denial.finditer(self.reading.text) for at in range(*found.span())}
        return [each for each in self.mentions(part) if each.start not in denied]

    def answer(self, part: Expected) -> list[Mention]:
        """The first value and any offered beside it. Remarks count only if no value stands outside them."""
        in_remark, affirmed = self.reading.in_remark, self.affirmed(part)
        only_in_remarks = all(in_remark(each.start) for each in self.mentions(part))
        if only_in_remarks and _NO_VALUE.search(self.reading.stated):
            return []
        taken: list[Mention] = []
        for each in affirmed:
            is_stated = only_in_remarks or not in_remark(each.start)
            if (is_stated and (each.listed or not taken)) or (taken and self._stands_beside(taken[-1], each)):
                taken.append(each)
        return taken

    def _stands_beside(self, earlier: Mention, later: Mention) -> bool:
        """Whether the two are offered as alternatives, or as items of a bare list."""
        gap = self.between[earlier.end : later.start]
        if len(gap) > NEARBY:
            return False
        in_remark = self.reading.in_remark(later.start)
        if in_remark and TAKEN in gap and not re.search("[a-z]", gap):
            return False  # It belongs to the value in between, as in "41000; EXP0010001 ($20,000)".
        # The goal asks for remarks in parentheses, so only a bare second value counts there: "119 (or 120)".
        in_parentheses = in_remark and "(" in gap
        is_bare = not _REMARK_GOES_ON.match(self.between, later.end)
        if _ALTERNATIVE.fullmatch(gap):
            return is_bare or not in_parentheses
        if not _LISTING.fullmatch(gap) or (in_parentheses and not (later.listed or earlier.second_choice)):
            return False
        if in_remark:
            return is_bare
        # "Lease and Rental are tied" gives two names, but "119 and 2 plots were saved" gives one number.
        joins_names = gap.strip(" ,'\"") == "and" and self.reading.whole[later.start].isalpha()
        return joins_names or not _GOES_ON.match(self.between, later.end)


def _read(reading: Reading, parts: Sequence[Expected]) -> _Values:
    reading.drop_quotations(4)
    by_part = [(part, sorted(part.mentions(reading), key=lambda each: each.start)) for part in parts]
    reading.drop_quotations(2)
    between = list(reading.whole)
    for mention in (each for _, mentions in by_part for each in mentions):
        between[mention.start : mention.end] = TAKEN * (mention.end - mention.start)
    return _Values(reading, by_part, "".join(between))


def _problem_with_prose(prose: _Values, heading: str) -> Problem | None:
    """With no answer line, a message passes if it mentions the right values and no others."""
    for part, mentions in prose.by_part:
        if detail := part.problem(mentions) or part.problem(prose.affirmed(part)):
            is_hedged = HEDGES.intersection(re.findall("[a-z]+", prose.reading.text))
            if is_hedged or not all(each.is_among(prose.affirmed(each)) for each, _ in prose.by_part):
                return Problem(detail)
            return Problem(f'The message has no line that begins "{heading}:". {detail}', is_format=True)
    return None


def _answer_lines(text: str, heading: str, question: str) -> Iterator[Reading]:
    """The paragraph after each heading that begins a sentence, or else after the last heading."""
    headings = list(re.finditer(rf"{_HEADING_START}{heading}[\"']? ?[:=]", text))
    opening = [
        each
        for each in headings
        if not re.search(r"[a-z][^\w.!?\n]*\Z", text[max(0, each.start() - 10) : each.start()])
    ] or headings[-1:]
    ends = [*(each.start() for each in opening[1:]), len(text)]
    for stretch in dict.fromkeys(text[each.end() : end] for each, end in zip(opening, ends, strict=False)):
        first, *below = stretch.split("\n")
        introduces = not re.search(r"[^\W_]", first) or first.rstrip().endswith((",", ";", ":"))
        if not introduces:
            rest = _unlisted(list(takewhile(str.strip, below)))
            yield Reading(f"{first}\n{rest}", question, remarks_from=len(first))
            continue
        below = "\n".join(below).strip("\n ").split("\n")
        # A list ends at the first line that is no item of it, and anything else at an empty line.
        is_list = _BULLET.match(below[0])
        belongs = (lambda line: not line.strip() or _BULLET.match(line)) if is_list else str.strip
        yield Reading(f"{first}\n{_unlisted(list(takewhile(belongs, below)))}", question)


def _unlisted(lines: Sequence[str]) -> str:
    """The lines without bullets. A number is a bullet only in its turn, so "119. Nothing changed." keeps its own."""
    plain, turn = [], 1
    for line in lines:
        bullet = _BULLET.match(line)
        if bullet and bullet[1]:
            is_item = int(bullet[1]) == turn and (len(lines) > 1 or re.search(r"\d", line[bullet.end() :]))
            bullet, turn = (bullet, turn + 1) if is_item else (None, turn)
        plain.append(line[bullet.end() :] if bullet else line)
    return "\n".join(plain)
