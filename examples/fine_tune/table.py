"""A study's result, in Markdown. Brackets hold 95% intervals over episodes."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import accuracy
import numpy as np
from design import Study
from traces import read

Z = 1.96
RESAMPLES = 10_000

Wins = dict[tuple[str, int], bool]
"""Whether each episode was won, by its task and seed."""


def compare(study: Study, out: Path) -> str:
    wins = {
        (name, test): _wins(out / name / test) for name, model in study.models.items() for test in model.tests
    }
    tasks = sorted({task for each in wins.values() for task, _ in each})
    results = [
        [
            name,
            test,
            _rate(accuracy.by_episode(out / name / f"{test}-replies.jsonl")),
            _count(list(each.values())),
            *(_count([won for (its_task, _), won in each.items() if its_task == task]) for task in tasks),
        ]
        for (name, test), each in wins.items()
    ]
    training = []
    for name, model in study.models.items():
        if model.traces:
            sources = [row["source"] for row in read(out / name / "train.jsonl")]
            seen, unseen, *_ = model.tests
            episodes = {(each["task"], each["seed"]) for each in sources}
            kept = f"{unseen} / {seen} = {_ratio(wins[name, unseen], wins[name, seen])}"
            training.append(
                [name, len(sources), len(episodes), len({each["skin"] for each in sources}), kept]
            )
    return "\n".join(
        [
            _table(["Model", "Test", "Next action right", "Won", *(f"`{task}`" for task in tasks)], results),
            _table(["Model", "Rows", "Episodes", "Skins", "Success kept"], training),
        ]
    )


def _wins(run: Path) -> Wins:
    """A later line for the same episode replaces an earlier one, which was an error."""
    statuses = {
        (each["task"].removeprefix("workarena_pp."), each["seed"]): each["status"]
        for each in read(run / "results.jsonl")
    }
    if "error" in statuses.values():
        raise SystemExit(f"{run} has episodes that ended in an error. The same command runs them again.")
    return {episode: status == "success" for episode, status in statuses.items()}


def _table(headings: list[str], rows: Iterable[Sequence[object]]) -> str:
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in [headings, ["---"] * len(headings), *rows])


def _count(wins: list[bool]) -> str:
    return f"{sum(wins)} of {len(wins)}, {_rate(wins)}" if wins else ""


def _rate(shares: Sequence[float]) -> str:
    """The mean, with Wilson's interval."""
    total, count = sum(shares), len(shares)
    centre = (total + Z**2 / 2) / (count + Z**2)
    half = Z * math.sqrt(total * (count - total) / count + Z**2 / 4) / (count + Z**2)
    return f"{total / count:.0%} ({max(centre - half, 0) * 100:.0f}–{(centre + half) * 100:.0f})"


def _ratio(wins: Wins, against: Wins) -> str:
    """The ratio of two success rates, with an interval from each rate's posterior under Jeffreys' prior."""
    if not any(against.values()):
        return "undefined"
    dice = np.random.default_rng(0)
    counts = [(sum(each.values()), len(each)) for each in (wins, against)]
    above, below = (dice.beta(won + 0.5, count - won + 0.5, RESAMPLES) for won, count in counts)
    low, high = np.quantile(above / below, [0.025, 0.975])
    rate, other = (won / count for won, count in counts)
    return f"{rate / other:.2f} ({min(low, rate / other):.2f}–{high:.2f})"
