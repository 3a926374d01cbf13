"""A runbook, and its text as numbered steps."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from workarena_pp.tasks.runbooks.parameters import Term
from workarena_pp.tasks.runbooks.part import Action, Condition, Part, Value

Target = Term | Action | Condition
"""What a notice, a waiver or a site guide can change: it replaces a term, suspends an action, and drops a guard."""


@dataclass(frozen=True)
class Line:
    """One numbered step of a runbook's text."""

    number: str
    actions: Sequence[Action]
    """The actions that the line words as one sentence."""
    parts: Sequence[Part]
    replaces: str = ""
    """For an "Otherwise" line, the number of the step whose alternative it opens."""

    @property
    def text(self) -> str:
        if self.replaces:
            return f"Otherwise, in place of step {self.replaces}:"
        sentence = ", ".join(action.words for action in self.actions)
        return sentence[0].upper() + sentence[1:] + (":" if self.actions[-1].blocks else ".")


@dataclass(frozen=True, eq=False)
class Runbook:
    actions: Sequence[Action]
    circumstances: Sequence[Condition] = ()
    """Conditions that follow from the ticket alone, on which a site guide may make an exception."""

    @cached_property
    def shape(self) -> str:
        """The runbook's tree with the parameters erased."""
        return " ".join(action.shape for action in self.actions)

    @cached_property
    def parts(self) -> list[Part]:
        """Each part of its actions once, in order."""
        return list(dict.fromkeys(part for action in self.actions for part in action.walk()))

    @cached_property
    def lines(self) -> list[Line]:
        return list(_lines(self.actions, ""))

    @cached_property
    def text(self) -> str:
        """The numbered steps, as Markdown."""
        return "\n".join(
            f"{'   ' * depth}- ({line.number}) {line.text}" if depth else f"{line.number}. {line.text}"
            for line in self.lines
            for depth in [line.number.count(".")]
        )

    @cached_property
    def steps(self) -> dict[Target, str]:
        """The step of every target that, for all a reader knows, may have been overridden."""
        return {
            target: f"step {line.number}"
            for line in self.lines
            for part in line.parts
            if isinstance(part, Term | Action)
            for target in (part, isinstance(part, Action) and part.guard)
            if target
        }

    @cached_property
    def places(self) -> dict[Target, str]:
        """The step of each target that an override can name without ambiguity."""
        found: list[tuple[Target, str, str]] = []
        for line in self.lines:
            for part in line.parts:
                if isinstance(part, Term):
                    found.append((part, line.number, part.label))
                elif isinstance(part, Action) and part.can_be_suspended:
                    found.append((part, line.number, ""))
                elif isinstance(part, Action) and part.guard:
                    found.append((part.guard, line.number, "guard"))
        uses, labels = Counter(each[0] for each in found), Counter(each[1:] for each in found)
        needed = {getattr(part, "maker", None) for part in self.parts}
        return {
            target: f"step {number}"
            for target, number, label in found
            if uses[target] == labels[number, label] == 1 and target not in needed
        }


def _lines(actions: Sequence[Action], prefix: str) -> Iterator[Line]:
    count = 0
    for action in actions:
        count += 1
        number, blocks = f"{prefix}{count}", action.blocks
        parts = [action, *(part for each in action.inputs if isinstance(each, Value) for part in each.walk())]
        if not blocks:
            yield Line(number, [action], parts)
        elif len(blocks) == len(blocks[0]) == 1 and not (only := blocks[0][0]).blocks:
            yield Line(number, [action, only], [*parts, *only.walk()])
        else:
            yield Line(number, [action], parts)
            yield from _lines(blocks[0], f"{number}.")
            for block in blocks[1:]:
                count += 1
                yield Line(f"{prefix}{count}", (), (), replaces=number)
                yield from _lines(block, f"{prefix}{count}.")
