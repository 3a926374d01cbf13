"""What task generators share as they draw."""

import gc
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass


class Redraw(Exception):
    """Raised by a generator whose draw is degenerate, such as a tie. It is run again with new dice."""


@dataclass(frozen=True)
class Decision:
    """A choice that a task turns on. The audit checks that no fixed guess at it beats chance."""

    name: str
    candidates: Sequence[str]
    """The choices, in the order in which the agent meets them."""
    right: Collection[str]


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pauses garbage collection, which is wasted on a long draw that keeps most of what it makes."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
