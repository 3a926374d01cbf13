"""The study's result, in Markdown."""

import json
import math
from collections import defaultdict
from pathlib import Path

import accuracy

SPLITS = {"default": "test-seeds", "modern": "test-skin"}
MODELS = ("before", "after")
Z = 1.96


def compare(out: Path) -> str:
    lines = [
        "| Skin | Model | Episodes | Next action right | Episodes won |",
        "|---|---|--:|--:|--:|",
    ]
    outcomes = {name: _outcomes(out / name) for name in MODELS}
    for skin, split in SPLITS.items():
        for name in MODELS:
            won = [
                each for (its_skin, _), tries in outcomes[name].items() if its_skin == skin for each in tries
            ]
            right = accuracy.by_episode(out / f"{name}-{split}-replies.jsonl")
            lines.append(f"| {skin} | {name} | {len(won)} | {_rate(right)} | {_rate(won)} |")
    columns = [(skin, name) for skin in SPLITS for name in MODELS]
    lines += [
        "",
        f"| Episodes won | {' | '.join(f'{skin}, {name}' for skin, name in columns)} |",
        "|---|" + "--:|" * len(columns),
    ]
    for task in sorted({task for _, task in outcomes["after"]}):
        cells = (outcomes[name][skin, task] for skin, name in columns)
        lines.append(f"| `{task}` | {' | '.join(f'{sum(each)} of {len(each)}' for each in cells)} |")
    return "\n".join(lines) + "\n"


def _outcomes(run: Path) -> dict[tuple[str, str], list[bool]]:
    with (run / "results.jsonl").open(encoding="utf-8") as lines:
        latest = {(each["skin"], each["task"], each["seed"]): each for each in map(json.loads, lines)}
    outcomes = defaultdict(list)
    for (skin, task, _), result in latest.items():
        outcomes[skin, task.removeprefix("workarena_pp.")].append(result["status"] == "success")
    return outcomes


def _rate(shares: list[float] | list[bool]) -> str:
    """With Wilson's 95% interval over episodes."""
    total, count = sum(shares), len(shares)
    centre = (total + Z**2 / 2) / (count + Z**2)
    half = Z * math.sqrt(total * (count - total) / count + Z**2 / 4) / (count + Z**2)
    return f"{total / count:.0%} ({max(centre - half, 0) * 100:.0f}–{(centre + half) * 100:.0f})"
