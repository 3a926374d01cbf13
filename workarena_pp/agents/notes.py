"""What a compact prompt keeps of a model's earlier thoughts."""

import re
from collections.abc import Sequence

from workarena_pp.agents.sizes import byte_size

_BETWEEN_SENTENCES = re.compile(r"""(?<=[.!?])\s+(?=[A-Z"])|(?:(?<=[.!?]")|(?<=”))\s+(?=[A-Z])""")
_FACT = re.compile(r'"[^"]+"|[\w#-]*\d[\w-]*')
FIRST_THOUGHTS, LAST_THOUGHTS = 100, 300
"""How many thoughts are read at each end. Sifting all those of a long shift would take seconds at every step."""


def notes(thoughts: Sequence[str], room: int) -> list[str]:
    """Picks sentences of the thoughts, each once and in order, to fit in `room` bytes.

    A thought's last sentence is about its action, and stays only if it holds a new quotation or number. When
    room is short, sentences are kept from both ends, most from the latest: tickets and policies are read early.
    """
    noted: dict[str, None] = {}
    for thought in (*thoughts[:FIRST_THOUGHTS], *thoughts[FIRST_THOUGHTS:][-LAST_THOUGHTS:]):
        *reasons, last = sentences(thought)
        noted |= dict.fromkeys(reasons)
        if any(all(fact.strip('"') not in each for each in noted) for fact in _FACT.findall(last)):
            noted[last] = None
    found, kept = list(noted), []
    for at in sorted(range(len(found)), key=lambda at: min(2 * at, len(found) - 1 - at)):
        if (size := byte_size(found[at]) + 1) <= room:
            kept.append(at)
            room -= size
    return [found[at] for at in sorted(kept)]


def sentences(text: str) -> list[str]:
    """Splits text into sentences, but never inside quotation marks."""
    found: list[str] = []
    for part in _BETWEEN_SENTENCES.split(" ".join(text.split())):
        if found and found[-1].count('"') % 2:
            found[-1] += f" {part}"
        else:
            found.append(part)
    return found
