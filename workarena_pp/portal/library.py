"""The knowledge base of one instance, with its search."""

import re
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

COMMON_WORDS = frozenset(
    re.findall(r"\w+", "a an and are at by do does for from how in is it of on or the to what when which who")
)
MAX_SEARCH_WORDS = 40


@dataclass(frozen=True)
class Article:
    number: str
    title: str
    category: str
    summary: str
    body: str
    """Markdown. A link to another article has that article's number as its target."""
    updated: str
    version: int = 1
    region: str = "All regions"
    """Where the article applies. It is empty in a handbook article, whose own text says so."""
    superseded: bool = False

    @property
    def facts(self) -> str:
        """The line of facts above the article's text."""
        if not self.region:
            return f"{self.number} · {self.category} · Updated {self.updated}"
        return (
            f"{self.number} · {self.category} · Applies to: {self.region} · Version {self.version} · "
            f"{'Superseded' if self.superseded else 'Current'} · Updated {self.updated}"
        )


class Library:
    def __init__(self, write: Callable[[], Sequence[Article]] = tuple) -> None:
        """`write` is called on first use: most episodes never open the knowledge base."""
        self._write = write

    @cached_property
    def articles(self) -> dict[str, Article]:
        return {article.number: article for article in sorted(self._write(), key=lambda each: each.number)}

    def search(self, text: str) -> list[Article]:
        """Articles with any of the words, best first. Nothing typed is read as search syntax."""
        words = [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in COMMON_WORDS]
        if not words:
            return []
        found = self._index.execute(
            "SELECT number FROM article WHERE article MATCH ? ORDER BY bm25(article, 20, 10, 4, 1), number",
            (" OR ".join(f'"{word}"' for word in words[:MAX_SEARCH_WORDS]),),
        )
        return [self.articles[number] for (number,) in found]

    @cached_property
    def _index(self) -> sqlite3.Connection:
        index = sqlite3.connect(":memory:", check_same_thread=False)
        index.execute(
            "CREATE VIRTUAL TABLE article USING fts5(number, title, summary, body, tokenize=porter)"
        )
        index.executemany(
            "INSERT INTO article VALUES (?, ?, ?, ?)",
            [(each.number, each.title, each.summary, each.body) for each in self.articles.values()],
        )
        return index
