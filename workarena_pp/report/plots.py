"""What the desk suite's plots draw, with places along an axis from 0 to 1."""

import math
from typing import Any

from workarena_pp.report.horizon import Endurance
from workarena_pp.report.summary import Level, SuiteScores

Plot = dict[str, Any]
CEILINGS = (0.04, 0.08, 0.2, 0.4, 0.6, 0.8, 1)


def against_difficulty(suite: SuiteScores) -> Plot:
    known = [difficulty for level in suite.levels.values() for difficulty in level.difficulties]
    axis = range(min(known), max(known) + 1)
    places = {difficulty: (at + 0.5) / len(axis) for at, difficulty in enumerate(axis)}
    lines = {
        number: [
            {"difficulty": difficulty, "place": places[difficulty], "rate": score.success_rate}
            | {"low": score.ci95[0], "high": score.ci95[1]}
            for difficulty, (score, _) in level.difficulties.items()
            if score.ci95
        ]
        for number, level in suite.levels.items()
    }
    return {"ticks": list(places.items()), "lines": lines}


def against_steps(level: Level) -> Plot:
    """Plots the shifts won against steps, on a logarithmic axis, since the budgets of difficulties are far apart."""
    steps = [n for _, shifts in level.difficulties.values() for n in (shifts.max_steps, *shifts.won_within)]
    round_numbers = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]
    first = max((n for n in round_numbers if n < min(steps)), default=1)
    last = min(n for n in round_numbers if n >= max(steps) and n > first)

    def place(n: int) -> float:
        return math.log(n / first, last / first)

    lines = [
        {
            "difficulty": difficulty,
            "rate": score.success_rate,
            "budget": shifts.max_steps,
            "rises": [(place(n), share) for n, share in shifts.won_within.items()],
            "end": place(max([shifts.max_steps, *shifts.won_within])),
        }
        for difficulty, (score, shifts) in level.difficulties.items()
        if score.ci95
    ]
    return {"ticks": [(f"{n:,}", place(n)) for n in round_numbers if first <= n <= last], "lines": lines}


def against_position(endurance: Endurance) -> Plot:
    """Plots miss rates against position. They are often low, so the axis ends soon after the highest bound."""
    stretches = endurance.positions
    points = [
        {"name": f"{each.first}–{each.last}", "place": (at + 0.5) / len(stretches), "rate": each.tickets.rate}
        | {"low": each.tickets.ci95[0], "high": each.tickets.ci95[1], "tickets": each.tickets.tickets}
        for at, each in enumerate(stretches)
        if each.tickets.ci95
    ]
    highest = max((each.tickets.ci95[1] for each in stretches if each.tickets.ci95), default=1)
    return {
        "ticks": [(0, 0.0), *((each.last, at / len(stretches)) for at, each in enumerate(stretches, 1))],
        "points": points,
        "top": next((each for each in CEILINGS if each >= highest), 1),
    }
