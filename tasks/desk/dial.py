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
    """The budget, as a multiple of the greatest need."""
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
    notices_per_step: int
    """The most that have not run out, on a procedure that is in use."""
    freezes: int
    """The procedures in use with a notice that has one of their checks fail."""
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
    "lagging", "regional", "notices", "notices_per_step", "freezes", "chatter")
_ROWS = (
    ((1, 1),   (10, 14),   2.0,  60,   (0, 1), 0, 0, 0, 0.0,  0.0, False, 0,    0,  0, 2),
    ((2, 2),   (22, 30),   1.9,  150,  (1, 2), 1, 1, 1, 0.3,  0.4, False, 0,    0,  0, 4),
    ((3, 3),   (34, 44),   1.8,  220,  (1, 3), 1, 1, 2, 0.3,  0.4, False, 0,    0,  0, 5),
    ((3, 6),   (56, 68),   1.65, 330,  (2, 3), 1, 2, 3, 0.3,  0.5, False, 0,    0,  0, 6),
    ((4, 8),   (92, 108),  1.5,  550,  (2, 3), 1, 2, 4, 0.3,  0.5, False, 300,  2,  0, 8),
    ((6, 11),  (160, 182), 1.4,  850,  (2, 4), 2, 2, 6, 0.3,  0.6, True,  700,  4,  1, 9),
    ((8, 14),  (250, 274), 1.25, 1200, (3, 4), 2, 2, 7, 0.35, 0.7, True,  1100, 8,  2, 11),
    ((10, 18), (460, 484), 1.17, 1900, (4, 5), 2, 2, 7, 0.4,  0.8, True,  1500, 14, 5, 12),
)
# fmt: on
DIAL = {
    difficulty: Setting(difficulty=difficulty, **dict(zip(_COLUMNS, row, strict=True)))  # type: ignore[arg-type]
    for difficulty, row in enumerate(_ROWS, 1)
}
