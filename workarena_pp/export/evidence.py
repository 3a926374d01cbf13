"""The values that a text cites, and whether a prompt gives them."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property

from workarena_pp.agents.notes import sentences

_OPTIONS = re.compile(
    r"(?P<kept>^\[\w+\] select .*?) of [^\n\"]*$"  # In a compact page.
    r"|^\t*\[\w+\] (?:option|radio|checkbox) (?!.*(?:checked='true'|\(checked\))).*(?:\n\t+StaticText .*)?"
    r"|<option\b[^>]*>[^<]*|<input\b[^>]*type=\"(?:radio|checkbox)\"[^>]*>[^<]*"
    r"|\"choices\": ?(?:\[[^\]]*\]|\{[^}]*\})",  # In a function's result.
    re.MULTILINE,
)
_MARKUP = re.compile(r"\[[a-z]*\d+\]|, url='[^']*'|\b(?:step|call)\s?\d+|\\[nt]|\('[a-z]*\d+'")
_IDLE_DIGITS = re.compile(r",(?<=\d,)(?=\d{3}\b)|\.(?<=\d\.)0+\b")
_QUOTATION = re.compile(r'"([^"]+)"')
_FIGURE = re.compile(r"(?<![\w#-])\d+(?:[.,:-]\d+)*(?: \d\d:\d\d)?(?![\w-])")
_UNIT = re.compile(r" [^\W\d]+")
_CODE = re.compile(r"\b[\w.]+@[\w.]*\w|\b[A-Z]+-?\d[\w-]*")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][\w-]+(?: [A-Z][\w-]+)*")
_MENU_STEP = re.compile(r"(?=\b(\w+ > \w+))")
_PHRASE = 3
"""A text of this many words cannot be a lucky guess at a value."""
_SHORT = 3
"""A figure of no more characters is on many a page by chance, so it is sought with the word after it."""


def plain(text: str) -> str:
    """Reduces text to lower-case words between spaces, so that `$1,200.00` holds `1200`, and `120` does not."""
    words = re.findall(r"[^\W_]+", _IDLE_DIGITS.sub("", _MARKUP.sub(" ", text.lower())))
    return f" {' '.join(words)} " if words else ""


def figures(text: str) -> list[str]:
    """Finds the numbers, dates and times in a text."""
    return _FIGURE.findall(text)


class Reader:
    """Applies `plain` with a cache of paragraphs, since the prompts of one episode share most of theirs."""

    def __init__(self) -> None:
        self._plain = cache(plain)
        self._without_options = cache(lambda text: plain(_OPTIONS.sub(r"\g<kept> ", text)))

    def plain(self, text: str) -> str:
        return "".join(map(self._plain, text.split("\n\n")))

    def without_options(self, text: str) -> str:
        return "".join(map(self._without_options, text.split("\n\n")))


class Evidence:
    """Looks for values in a prompt. `seen` gives all that the episode showed, to tell a lost value from a new one."""

    def __init__(self, prompt: str, seen: Callable[[], str], reader: Reader) -> None:
        self._prompt, self._read_seen, self._reader = prompt, cache(seen), reader

    def shows(self, value: str) -> bool:
        return plain(value) in self._shown

    def mentions(self, value: str) -> int:
        return self._shown.count(plain(value))

    def asks_for(self, value: str) -> bool:
        """Tells whether the prompt has the value other than as an option on offer."""
        return plain(value) in self._without_options

    def has_lost(self, value: str) -> bool:
        return not self.shows(value) and plain(value) in self._seen

    def can_compose(self, value: str) -> bool:
        """Tells whether the value is new text: made of the prompt's words, or a phrase of the agent's own."""
        words = plain(value).split()
        runs = (" ".join(words[at : at + _PHRASE + 1]) for at in range(max(len(words) - _PHRASE, 1)))
        if self.shows(value) or self.has_lost(value) or any(map(self.has_lost, runs)):
            return False
        wording = plain(_FIGURE.sub(" ", value)).split()
        is_phrase = len(value.split()) >= _PHRASE and all(map(self.shows, _CODE.findall(value)))
        return all(map(self.shows, wording)) or (
            is_phrase and not any(map(self.has_lost, _NAME.findall(value)))
        )

    def lacking_from(self, text: str) -> Iterator[str]:
        """The quotations, codes, names and figures that the text cites and the prompt does not give."""
        for sentence in sentences(text):
            unquoted = _QUOTATION.sub(" ", sentence)
            for value in [*_QUOTATION.findall(sentence), *_CODE.findall(sentence)]:
                if not (self.shows(value) or self.can_compose(value)):
                    yield value
            yield from filter(self.has_lost, _NAME.findall(unquoted))
            paths = _MENU_STEP.findall(unquoted)
            yield from (each for each in paths if not self.shows(each) and each in self._read_seen())
            for figure in _FIGURE.finditer(unquoted):
                unit = _UNIT.match(unquoted, figure.end())
                value = figure[0] if len(figure[0]) > _SHORT else unit and figure[0] + unit[0]
                if value and not self.shows(figure[0]) and self.has_lost(value):
                    yield value

    @cached_property
    def _shown(self) -> str:
        return self._reader.plain(self._prompt)

    @cached_property
    def _without_options(self) -> str:
        return self._reader.without_options(self._prompt)

    @cached_property
    def _seen(self) -> str:
        return self._reader.plain(self._read_seen())
