"""What a run has cost so far, against its cap."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from workarena_pp.traces.format import Prices, Usage

UNCOUNTED = "--max-cost cannot be kept, since the agent or its server reports no token counts."

_LOCK = threading.Lock()


@dataclass
class Meter:
    """Adds up a run's tokens for all the threads that watch its workers."""

    prices: Prices | None = None
    cap: float | None = None
    spent: Usage = field(default_factory=Usage)
    record: Callable[[Usage], object] | None = None

    @property
    def is_at_cap(self) -> bool:
        return self.cap is not None and self.prices is not None and self.prices.cost(self.spent) >= self.cap

    def add(self, usage: Usage) -> None:
        with _LOCK:
            self.spent += usage
            if self.record:
                self.record(usage)

    def detached(self) -> "Meter":
        """Makes a copy for another machine, which adds one episode's tokens and records nothing."""
        return replace(self, record=None)
