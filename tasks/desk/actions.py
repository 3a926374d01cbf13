"""The most actions that the oracle takes in a browser."""

from collections.abc import Iterable

from workarena_pp.steps import Step


def browser_actions(steps: Iterable[Step]) -> int:
    return 4 * len(list(steps))
