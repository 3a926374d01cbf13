"""The text that an agent has been shown."""

import re
from collections.abc import Iterable, Sequence


class Seen:
    def __init__(self, *given: str) -> None:
        self._texts = [_plain(each) for each in given]

    def add(self, page: str) -> None:
        self._texts.append(_plain(page))

    def has(self, fact: str, *besides: str) -> bool:
        """Whether the fact stands as whole words in what was shown, or in one of the texts `besides`."""
        words = _plain(fact)
        whole = rf"(?<!\w){re.escape(words)}(?!\w)"
        texts = (*map(_plain, besides), *reversed(self._texts))
        return any(words in text and re.search(whole, text) for text in texts)

    def lacks(self, facts: Iterable[Sequence[str]], reasoning: str = "") -> list[str]:
        """The facts of which no spelling was shown or worked out."""
        return [fact[0] for fact in facts if not any(self.has(each, reasoning) for each in fact)]


def _plain(text: str) -> str:
    return " ".join(text.lower().split())
