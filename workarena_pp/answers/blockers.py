"""The label of what makes a request impossible, as a kind of answer."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from workarena_pp.answers.reading import TAKEN, Mention, Reading
from workarena_pp.answers.values import RETRACTED, Expected
from workarena_pp.portal.wording import Wording, abbreviated, in_full

_DENIAL = re.compile(rf"(?:\bnot|n't) (?:the )?\W?{TAKEN}|{RETRACTED}")
_OTHER_WORD = re.compile(r"\b(?!(?:and|or|the)\b)[a-z]")
_WORD_AFTER = re.compile(r"'s\b| (?!(?:and|or|is|field|column|option)\b)[a-z]")


@dataclass(frozen=True)
class Blocker(Expected):
    value: str
    requested: Collection[str]
    """The labels of all that the request asks for."""
    unusable: Collection[str]
    """The labels that the page lacks or bars, whether or not the request needs them."""
    others: Collection[str]
    """The page's other labels."""
    wording: Wording = in_full
    """How the skin words labels. One given in full or abbreviated counts too."""

    @property
    def form(self) -> str:
        return "<its label>"

    @property
    def right(self) -> list[set[str]]:
        return [{self.value}]

    @property
    def denial(self) -> re.Pattern[str]:
        """Matches only a direct denial, since negations such as "there is no Urgency" deny nothing here."""
        return _DENIAL

    def spellings(self) -> list[str]:
        return list(dict.fromkeys(worded(self.value) for worded in (in_full, abbreviated, self.wording)))

    def mistakes(self) -> list[str]:
        return [each for each in (*self.requested, *self.unusable, *self.others) if each != self.value]

    def mentions(self, reading: Reading) -> Iterator[Mention]:
        every = (self.value, *self.mistakes())
        usual = {worded(each): each for each in every for worded in (in_full, abbreviated)}
        labels = {self.wording(each): each for each in every} | usual
        # Or "Affected service" would be found in "Users affected, Service".
        mentions = list(reading.take_labels(labels, unbroken=labels.keys() - usual.keys()))
        word = _OTHER_WORD.search(reading.text)
        # A label that is neither needed nor unusable is blamed only where the blocker line opens with it.
        opening = 0 if reading.is_prose else word.start() if word else len(reading.text)
        for found in mentions:
            label, after = labels[found.value], reading.after(found.end)
            if label == self.value or label in self.unusable:
                yield replace(found, value=label, listed=True)
            # Labels are everyday words too, as in "the caller's incident can't be created".
            elif label in self.requested:
                if not after.startswith("'s"):
                    yield replace(found, value=label)
            elif found.start < opening and not (reading.in_remark(found.start) or _WORD_AFTER.match(after)):
                yield replace(found, value=label)
