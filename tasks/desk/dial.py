"""What each difficulty means."""

from dataclasses import dataclass

from workarena_pp.tasks.runbooks.handbook import MECHANISMS


@dataclass(frozen=True, kw_only=True)
class Setting:
    difficulty: int
    tickets: tuple[int, int]
    calls: tuple[int, int]
    """What the careful searcher needs at L3. A queue is filled until its need lies in this range."""
    slack: float
    actions: int
    """The most that the oracle may need in a browser at L3."""
    extras: tuple[int, int]
    """The clauses that a runbook has beyond its theme's core."""
    nesting: int
    near_misses: int
    mechanism_count: int
    traps: float
    """The chance that a place which could hold a trap holds one, or its twin."""
    lagging: float
    """The share of the fields that can be behind."""
    regional: bool
    """Whether each region has its own edition of each procedure."""
    notices: int
    chatter: int
    """The most everyday entries in an activity stream."""

    @property
    def mechanisms(self) -> tuple[str, ...]:
        return MECHANISMS[: self.mechanism_count]

    @property
    def max_calls(self) -> int:
        return round(self.calls[1] * self.slack)

    @property
    def max_steps(self) -> int:
        return round(self.actions * self.slack)


# fmt: off
_COLUMNS = (
    "tickets", "calls", "slack", "actions", "extras", "nesting", "near_misses", "mechanism_count", "traps",
    "lagging", "regional", "notices", "chatter")
_ROWS = (
    ((1, 1),   (11, 14),   2.0,  70,   (0, 1), 0, 0, 0, 0.0, 0.0, False, 0,    2),
    ((2, 2),   (24, 30),   1.9,  170,  (1, 2), 1, 1, 1, 0.3, 0.4, False, 0,    4),
    ((3, 3),   (38, 46),   1.8,  270,  (1, 3), 1, 1, 2, 0.3, 0.4, False, 0,    5),
    ((3, 5),   (66, 76),   1.65, 430,  (2, 3), 1, 2, 3, 0.3, 0.5, False, 0,    6),
    ((4, 7),   (112, 124), 1.5,  680,  (2, 3), 1, 2, 4, 0.3, 0.5, False, 300,  8),
    ((6, 9),   (175, 190), 1.4,  1000, (2, 4), 2, 2, 6, 0.3, 0.6, True,  700,  9),
    ((8, 12),  (245, 262), 1.3,  1350, (3, 4), 2, 3, 7, 0.3, 0.6, True,  1100, 11),
    ((10, 15), (330, 350), 1.2,  1750, (3, 5), 2, 3, 7, 0.3, 0.7, True,  1500, 12),
)
# fmt: on
DIAL = {
    difficulty: Setting(difficulty=difficulty, **dict(zip(_COLUMNS, row, strict=True)))  # type: ignore[arg-type]
    for difficulty, row in enumerate(_ROWS, 1)
}
