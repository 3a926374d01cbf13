"""Putting thoughts into words."""

import re
from collections.abc import Iterable

from workarena_pp.common.dice import Dice
from workarena_pp.portal.schema import Field, Kind
from workarena_pp.tasks.runbooks.part import listed

_CHOICE = re.compile(r"\[([^][]*)\]")


class Voice:
    """Words one thought, or one ticket's thoughts, the same way every time."""

    def __init__(self, *keys: str | int) -> None:
        self._dice = Dice("thoughts", *keys)

    def say(self, template: str, /, *values: object) -> str:
        """The template with one wording picked from each [this|or that], and the values in its braces."""
        return _CHOICE.sub(lambda found: self._dice.pick(found[1].split("|")), template).format(*values)


def joined(sentences: Iterable[str]) -> str:
    return " ".join(filter(None, sentences))


def and_list(items: Iterable[object]) -> str:
    return listed([str(each) for each in items])


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def passage(text: str) -> str:
    """Somebody's words, quoted on one line."""
    text = re.sub(r"\n\s*- ", "; ", re.sub(r":\n\s*- ", ": ", text.strip()))
    text = re.sub(r"(?<![.,:?!\n])\n(?=[A-Z])", ". ", text)
    return f"“{' '.join(text.split())}”"


def cell(field: Field, text: str) -> str:
    """A field's value, in quotes where it could be taken for the thought's own words."""
    if not text:
        return "empty"
    if '"' in text or "\n" in text:
        return passage(text)
    is_prose = field.kind in (Kind.TEXT, Kind.LONG_TEXT, Kind.CHOICE) and not re.fullmatch(
        r"\S*[\d@]\S*", text
    )
    return f'"{" ".join(text.split())}"' if is_prose else text


def plain(markdown: str) -> str:
    """Markdown as running text."""
    text = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", markdown).replace("**", "")
    lines = []
    for line in map(str.strip, text.splitlines()):
        if line.startswith("|"):
            key, *others = (each.strip() for each in line.strip("|").split("|"))
            line = f"{key}: {', '.join(others)};" if key.strip("-:") else ""
        elif line.startswith("#"):
            line = f"{line.lstrip('# ')}:"
        elif line.startswith("- ") and line[-1] not in ".:;":
            line += ";"
        lines.append(re.sub(r"^(\d+)\. ", r"(\1) ", line.removeprefix("- ")))
    return re.sub(r";$", ".", " ".join(" ".join(lines).split()))


def shows(page: str, text: str) -> bool:
    """Whether the text stands on the page as whole words."""
    words = " ".join(text.split())
    if words.count(" ") > 3:  # A link within running text breaks it up, and is given twice.
        return all(word in page for word in re.findall(r"\w+", words))
    return words in page and re.search(rf"(?<!\w){re.escape(words)}(?!\w)", page) is not None
