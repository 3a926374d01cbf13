"""The text of a message, and the places in it where a value is mentioned."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

TAKEN = "§"
"""Stands for each character of a value that was taken out, so that positions stay as they were."""
NUMERAL = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+"
HEDGES = frozenset(("or", "either", "maybe", "possibly", "perhaps"))
NEARBY = 60
"""How many characters before or after a value can change its meaning."""
_TOKEN = re.compile(rf"(?:{NUMERAL})(?!\w)|[^\W_]+(?:'t)?")
_REMARK = re.compile(r"\((?:[^()\n]|\([^()\n]*\))*\)|[.!?] .*")


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    value: str
    """The plainest spelling, with any words that make it another value, as in "more than 119"."""
    listed: bool = False
    """Whether it counts wherever it stands outside a remark, as each member of a set does."""
    second_choice: bool = False
    """Whether it gives way to any other, as a percentage does where a count was asked for."""


def normalize(text: str) -> str:
    text = re.sub(r"(?<=\d)(?:[\u00a0\u202f\u2009]|\{,\})(?=\d{3})", ",", text)
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub(r"\b(?:usd|us\$)(?=\d)", "$", text)
    text = re.sub(r"[\u2010-\u2015\u2212]", "-", text.replace("\u2014", " - ")).replace("\u2019", "'")
    text = re.sub(r"[*`]|(?<!\w)_+|(?<!_)_+(?!\w)|\\(?=[$%])", "", text)
    text = re.sub(r"<([^<>\n]*)>", r" \1 ", text)
    return re.sub(r"[^\S\n]+", " ", text)


class Reading:
    """Normalized text. Each part of an answer takes its own words out, so that no word counts twice."""

    def __init__(
        self, text: str, question: str = "", *, remarks_from: int | None = None, is_prose: bool = False
    ) -> None:
        self.is_prose = is_prose
        """Whether it is a whole message that has no answer line."""
        self.whole = self.text = text
        self.question = normalize(question)
        self._remarks = bytearray(len(text))
        spans = [found.span() for found in _REMARK.finditer(text)]
        for start, end in (*spans, (len(text) if remarks_from is None else remarks_from, len(text))):
            self._remarks[start:end] = b"\1" * (end - start)

    @property
    def is_sentence(self) -> bool:
        """Whether the text may quote the question, which a bare list of values or a hedge may not."""
        words = set(re.findall(r"[a-z]{2,}", self.text))
        return bool(words - {"and", "to"}) and not words & HEDGES

    @property
    def stated(self) -> str:
        """The text with a space for each character of a remark."""
        return "".join(" " if aside else each for each, aside in zip(self.whole, self._remarks, strict=True))

    def in_remark(self, position: int) -> bool:
        """Whether the position is in parentheses, in a later sentence of its line, or below the answer's line."""
        return bool(self._remarks[position])

    def before(self, position: int) -> str:
        return self.whole[max(0, position - NEARBY) : position]

    def after(self, position: int) -> str:
        return self.whole[position : position + NEARBY]

    def take(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        found = list(pattern.finditer(self.text))
        self.text = pattern.sub(lambda each: TAKEN * len(each[0]), self.text)
        return found

    def take_labels(self, labels: Iterable[str], *, unbroken: Container[str] = ()) -> Iterator[Mention]:
        """Takes the labels out, longest first, so that "Slate Pro" is not also found in "Slate Pro Case".

        Punctuation may stand between a label's words, but in the `unbroken` ones only its own.
        """
        for label in sorted(dict.fromkeys(labels), key=len, reverse=True):
            words = map(re.escape, re.findall(r"[^\W_]+", normalize(label)))
            marks = re.escape("".join(re.findall(r"\W", label)))
            gap = rf"[{marks} _-]*" if label in unbroken else rf"(?:[^\w;{TAKEN}\n]|_)*"
            pattern = re.compile(r"(?<![^\W_])" + gap.join(words) + r"(?![^\W_])")
            yield from (Mention(*found.span(), label) for found in self.take(pattern))

    def drop_quotations(self, length: int) -> None:
        """Takes out every run of `length` words that also stands in the question."""
        asked = _TOKEN.findall(self.question)
        runs = {tuple(asked[at : at + length]) for at in range(len(asked) - length + 1)}
        tokens, letters = list(_TOKEN.finditer(self.text)), list(self.text)
        for at in range(len(tokens) - length + 1):
            run = tokens[at : at + length]
            if tuple(token[0] for token in run) in runs:
                letters[run[0].start() : run[-1].end()] = " " * (run[-1].end() - run[0].start())
        self.text = "".join(letters)
