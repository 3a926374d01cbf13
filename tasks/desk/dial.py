"""What each difficulty means."""

from dataclasses import dataclass, replace

from workarena_pp.tasks.runbooks.handbook import MECHANISMS


@dataclass(frozen=True, kw_only=True)
class Setting:
    difficulty: int
    tickets: tuple[int, int]
    calls: tuple[int, int]
    """The range of calls that the careful searcher needs at L3, up to which a queue is filled."""
    slack: float
    """The budget, as a multiple of the greatest need."""
    actions: int
    """The most actions that the oracle may need in a browser at L3."""
    extras: tuple[int, int]
    """The fewest and the most clauses that a runbook has beyond its theme's core."""
    nesting: int
    near_misses: int
    mechanism_count: int
    traps: float
    """The chance that a place which could hold a trap holds one, or its twin."""
    twists: float
    """The chance that a ticket has something to ask for, news or planted text, once the queue has one of each."""
    lagging: float
    """The share of the fields that can be out of date."""
    regional: bool
    """Whether each region has its own edition of each procedure."""
    procedures: int
    """The number of procedures that a shift's tickets can fall under."""
    notices: int
    notices_per_step: int
    """The most unexpired notices on one step of a procedure that is in use."""
    freezes: int
    """The number of procedures in use on which a notice makes a check fail."""
    chatter: int
    """The most everyday entries in an activity stream."""
    batch: int = 0
    """The number of tickets that arrive at a time, or 0 if all are there from the start."""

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
    "tickets", "calls", "slack", "actions", "extras", "nesting", "near_misses", "mechanism_count", "traps", "twists",
    "lagging", "regional", "procedures", "notices", "notices_per_step", "freezes", "chatter")
_ROWS = (
    ((1, 1),   (10, 14),   2.0,  60,   (0, 1), 0, 0, 0,  0.0,  0.0,  0.0, False, 3,  0,    0,  0, 2),
    ((2, 2),   (22, 30),   1.9,  150,  (1, 2), 1, 1, 1,  0.3,  0.0,  0.4, False, 3,  0,    0,  0, 4),
    ((3, 3),   (34, 44),   1.8,  220,  (1, 3), 1, 1, 2,  0.3,  0.0,  0.4, False, 3,  0,    0,  0, 5),
    ((3, 6),   (60, 74),   1.65, 330,  (2, 3), 1, 2, 4,  0.3,  0.1,  0.5, False, 4,  0,    0,  0, 6),
    ((4, 8),   (104, 122), 1.5,  570,  (2, 3), 1, 2, 6,  0.3,  0.2,  0.5, False, 5,  300,  2,  0, 8),
    ((6, 11),  (182, 206), 1.4,  880,  (2, 4), 2, 2, 9,  0.3,  0.25, 0.6, True,  7,  700,  4,  1, 9),
    ((8, 14),  (284, 312), 1.25, 1230, (3, 4), 2, 2, 11, 0.35, 0.3,  0.7, True,  9,  1100, 8,  2, 11),
    ((10, 18), (520, 548), 1.08, 1950, (4, 5), 2, 2, 12, 0.4,  0.6,  0.8, True,  12, 1500, 14, 5, 12),
)
# fmt: on
DIAL = {
    difficulty: Setting(difficulty=difficulty, **dict(zip(_COLUMNS, row, strict=True)))  # type: ignore[arg-type]
    for difficulty, row in enumerate(_ROWS, 1)
}
_LONG = replace(DIAL[8], batch=5, slack=1.17, freezes=4)
LONG_SHIFTS = {
    "week": replace(_LONG, tickets=(60, 60), calls=(1660, 1720), actions=8700, procedures=16),
    "month": replace(_LONG, tickets=(250, 250), calls=(5560, 5700), actions=36500, procedures=24),
}
