"""Steps that must be done in order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from workarena_pp.steps.records import Creation, Delete, Update
from workarena_pp.steps.step import (
    EXISTENCE,
    Check,
    Difference,
    Outcome,
    Passive,
    Role,
    Step,
    branches,
    spell_out,
)


@dataclass(frozen=True, eq=False)
class InOrder(Passive):
    """Requires these steps, with each write complete before any later one is made."""

    steps: Sequence[Step]

    def __post_init__(self) -> None:
        for step in (each for branch in branches(self.steps) for each in branch):
            if step.role in (Role.WORK, Role.MESSAGE) and not isinstance(step, Creation | Update | Delete):
                raise ValueError(
                    f"InOrder orders Create, Order, Update and Delete steps, not {type(step).__name__}."
                )

    def wording(self, style: int = 0) -> str:
        return " Then: ".join(step.wording(style) for step in self.steps)

    def in_full(self) -> str:
        return f"In this order:\n{spell_out(self.steps)}"

    def branches(self) -> Iterator[tuple[Step, ...]]:
        for branch in branches(self.steps):
            writes = [step for step in branch if step.role is Role.WORK]
            yield (*branch, *(Precedes(first, second) for first, second in combinations(writes, 2)))


@dataclass(frozen=True, eq=False)
class Precedes(Passive):
    """The order of two writes. A wrong one is repaired by taking the second back and making it again."""

    first: Step
    second: Step

    def wording(self, style: int = 0) -> str:
        return f"{self.first.headline} Only then: {self.second.headline}"

    def checks(self, outcome: Outcome) -> list[Check]:
        store = outcome.portal.store
        moments: dict[Difference, list[int]] = defaultdict(list)
        for count, (table, id, cells) in enumerate(store.history(), 1):
            # Only a creation sets the cell that says when it was.
            for field in [EXISTENCE] if cells is None else [*cells, *[EXISTENCE] * ("created" in cells)]:
                moments[table, id, field].append(count)
        first, second = (
            [moments[each] for each in step.accounts_for(outcome) if each in moments]
            for step in (self.first, self.second)
        )
        if not second:
            return [Check(self.wording(), True)]
        moment = min(each[-1] for each in second)
        with store.as_of(moment):
            then = Outcome.of(outcome.portal)
            new = {step: each.record.table_and_id for step, each in outcome.created.items()}
            created = {step: then.changes[key] for step, key in new.items() if key in then.changes}
            held = all(check.passed for check in self.first.checks(replace(then, created=created)))
        # A value that is left open has no check, so it is enough that it was entered by then.
        in_order = held and all(each[0] <= moment for each in first)
        detail = "The second was done before the first was complete."
        early = () if in_order else tuple(self.second.accounts_for(outcome))
        return [Check(self.wording(), in_order, detail, "wrong_value", wrong=early)]
