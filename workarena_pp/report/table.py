"""A table of text, and how its figures are written."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from workarena_pp.report.scores import Score
from workarena_pp.report.spending import money
from workarena_pp.report.statistics import Interval

NOTHING = "–"
Groups = Sequence[tuple[str, Score]]


@dataclass(frozen=True)
class ReportTable:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    """The first cell names the row. The others are figures."""
    note: str = ""


def printable(text: str) -> str:
    """Turns line breaks and control codes into spaces."""
    return "".join(each if each.isprintable() else " " for each in text)


def one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(printable(text).split()))


def percent(share: float | None) -> str:
    return NOTHING if share is None else f"{share:.1%}"


def interval(ci95: Interval | None) -> str:
    return f"{ci95[0] * 100:.1f}–{ci95[1] * 100:.1f}" if ci95 else NOTHING


COLUMNS: dict[str, Callable[[Score], str]] = {
    "Episodes": lambda score: f"{score.episodes:,}",
    "Success": lambda score: percent(score.success_rate) + "*" * score.incomplete,
    "95% CI": lambda score: interval(score.ci95),
    "Errors": lambda score: f"{score.errors:,}",
    "Side effects": lambda score: percent(score.side_effect_rate),
    "Progress": lambda score: percent(score.progress),
    "Partial credit": lambda score: percent(score.partial_credit),
    "Steps": lambda score: NOTHING if score.steps is None else f"{score.steps:.1f}",
    "Seconds": lambda score: f"{score.seconds:,.0f}" if score.seconds and score.steps is None else NOTHING,
    "× oracle": lambda score: f"{score.against_oracle.ratio:.2f}" if score.against_oracle else NOTHING,
    "Tokens in": lambda score: f"{score.tokens.input:,.0f}" if score.tokens else NOTHING,
    "Tokens out": lambda score: f"{score.tokens.output:,.0f}" if score.tokens else NOTHING,
}
SPENDING: dict[str, Callable[[Score], str]] = {
    "Episodes": lambda score: _count(score.tokens.episodes) if score.tokens else NOTHING,
    "Tokens in": COLUMNS["Tokens in"],
    "Cached": lambda score: _count(score.tokens.cached) if score.tokens else NOTHING,
    "Written to cache": lambda score: _count(score.tokens.cache_write) if score.tokens else NOTHING,
    "Tokens out": COLUMNS["Tokens out"],
    "Reasoning": lambda score: _count(score.tokens.reasoning) if score.tokens else NOTHING,
    "Cost": lambda score: NOTHING if score.cost is None else money(score.cost),
}


def _count(count: float) -> str:
    return f"{count:,.0f}" if count else NOTHING
