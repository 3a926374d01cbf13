"""Whether a thought's names, numbers, dates and quotations were shown, or are worked out in it from what was."""

import calendar
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from workarena_pp.audit.figures import Figures
from workarena_pp.oracle import calls
from workarena_pp.oracle.screen import read_screen
from workarena_pp.portal import menu
from workarena_pp.portal.background.words import FIRST_NAMES
from workarena_pp.portal.office.finder import CRITERIA
from workarena_pp.portal.schema import Kind
from workarena_pp.portal.tables import TABLES
from workarena_pp.portal.tables.office import METRICS
from workarena_pp.steps import Step, Update
from workarena_pp.steps.desk import PostTransfer
from workarena_pp.steps.records import Create
from workarena_pp.steps.values import Constrained

_QUOTED = re.compile(r'“([^”]*)”|"([^"]*)"')
_CODE = re.compile(r"[\w.]+@[\w.-]+\w|#?\b(?=[\w-]*\d)[A-Z][A-Z\d-]*\d[A-Z\d]*\b")
_NAME = re.compile(r"(^|[.?!:;)»] )?\b([A-Z][a-zA-Z-]+(?: [A-Z][a-zA-Z-]+)*)")


class Knowledge:
    """What a reader has been shown. What a thought works out from that is known from then on."""

    def __init__(self, *given: str) -> None:
        self._texts: list[str] = []
        self._figures = Figures()
        for text in given:
            self.learn(text)

    def learn(self, text: str) -> None:
        self._texts.append(_words(text))
        self._figures.learn(text)

    def unfounded(self, thought: str, own: Iterable[str] = ()) -> list[str]:
        """What the thought says without ground. `own` are the texts that the thinker is free to word."""
        for text in own:
            thought = thought.replace(text, "")
        quotations = [first or second for first, second in _QUOTED.findall(thought)]
        found = [each for each in quotations if not self._is_quotable(each, quotations)]
        rest = _QUOTED.sub(_unquoted, thought)
        found += [code for code in _CODE.findall(rest) if not self.has(code)]
        found += self._figures.unfounded(_CODE.sub("¤", rest))
        for opens_sentence, name in _names(_CODE.sub("¤", rest)):
            first, _, others = name.partition(" ")
            if not self.has(others if opens_sentence and first not in FIRST_NAMES else name):
                found.append(name)
        self._texts += (_words(each) for each in quotations if each not in found)
        return found

    def has(self, text: str) -> bool:
        words = _words(text)
        return not words.strip() or any(words in each for each in reversed(self._texts))

    def _is_quotable(self, text: str, quotations: list[str]) -> bool:
        """Whether the text was shown, whole or in two parts: joined, or with a number or a name put in."""
        if self.has(text) or Figures.is_figure(text) or _vocabulary().fullmatch(text):
            return True
        endings = [
            *(each for each in quotations if each != text),
            *_CODE.findall(text),
            text.partition(": ")[2],
        ]
        splits = ((text.removesuffix(each), each) for each in endings if each and text.endswith(each))
        blanks = ((text.replace(name, "NAME"), name) for name in re.findall(r"[A-Z][a-z]+", text))
        return any(self.has(one) and self.has(other) for one, other in (*splits, *blanks))


def _unquoted(quotation: re.Match[str]) -> str:
    """What stands in for a quotation: the figure if it is one, and else a mark with any full stop."""
    text = quotation[0][1:-1]
    return text if Figures.is_figure(text) else "«»" + "." * text.endswith((".", "?", "!"))


def text_of(obs: Mapping[str, Any]) -> str:
    """All that an observation shows, in either interface."""
    if "result" in obs:
        return calls.text_of(json.loads(obs["result"]))
    screen = read_screen(obs["axtree_object"])
    return " ".join([screen.prose, *(f"{node.name} {node.value}" for node in screen.walk())])


def free_texts(step: Step | None) -> list[str]:
    """Those of the step's texts that the task leaves to the agent."""
    if isinstance(step, PostTransfer):
        return [step.payee]
    return [
        str(wanted.reference)
        for field, wanted in (step.entries() if isinstance(step, Create | Update) else ())
        if type(wanted) is Constrained and wanted.reference and field.kind in (Kind.TEXT, Kind.LONG_TEXT)
    ]


def _names(text: str) -> Iterator[tuple[bool, str]]:
    """Each run of capitalized words that are not the portal's own, and whether it opens a sentence."""
    for found in _NAME.finditer(_vocabulary().sub("¤", text)):
        yield found[1] is not None, found[2]


def _words(text: str) -> str:
    return f" {' '.join(re.findall(r'[a-z0-9]+', text.lower()))} "


@cache
def _vocabulary() -> re.Pattern[str]:
    """What the portal calls its tables, fields and modules, which is the same in every episode."""
    terms = {
        name for table in TABLES.values() for name in (table.plural, *(each.label for each in table.fields))
    }
    terms |= {each.label for criteria in CRITERIA.values() for each in criteria}
    terms |= {name for path in menu.BY_PATH for name in path.split(" > ")}
    terms |= {"Yes", "No", *METRICS, *calendar.day_name}
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(terms, key=len, reverse=True)))})\b")
