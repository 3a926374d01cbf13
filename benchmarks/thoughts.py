"""How often the oracle's thoughts at L3 give a reason, how long they are, and how much their wording varies.

python benchmarks/thoughts.py [tools|browser] [SEEDS] [SUITE...]
"""

import re
import statistics
import sys
from collections import Counter

import gymnasium

from workarena_pp import list_tasks
from workarena_pp.oracle import Oracle

QUOTED = re.compile(r'“[^”]*”|"[^"]*"')
VALUE = re.compile(r"\S*\d\S*|(?<=[\w,:(] )[A-Z][\w'-]+")


def thoughts(id: str, seed: int, interface: str) -> list[str]:
    with gymnasium.make(id, interface=interface, screenshot=False, disable_env_checker=True) as env:
        obs, _ = env.reset(seed=seed)
        oracle, over, said = Oracle(env), False, []
        while not over:
            obs, _, terminated, truncated, _ = env.step(oracle.act(obs))
            said.append(oracle.thought)
            over = terminated or truncated
        return said


def sentences(thought: str) -> list[str]:
    """A thought's sentences, with each quotation, figure and name blanked out."""
    pieces = re.split(
        r"(?<=[.?!]) (?=[A-Z_(])", QUOTED.sub(lambda each: "_." if each[0][-2:] == ".”" else "_", thought)
    )
    return [re.sub(r"_(?:[ ,;]+(?:and |or )?_)+", "_", VALUE.sub("_", each)) for each in pieces]


def has_reason(thought: str) -> bool:
    """Whether the thought says more than what the action is."""
    first, *others = sentences(thought)
    return bool(others) or re.search(r", (so|which|to|for) |\bI (need|have to)\b", first) is not None


def main(interface: str = "tools", seeds: str = "2", *suites: str) -> None:
    print("| Suite | Thoughts | With a reason | Median words | Mean words | Distinct | Commonest |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for suite in suites or ("core", "office", "desk"):
        tasks = [each for each in list_tasks(level=3, suite=suite) if each.skill != "files"]
        ids = {each.family: each.id for each in tasks}.values()
        if suite == "desk":
            ids = [f"workarena_pp.L3-desk-{each}" for each in (2, 4, 6)]
        said = [each for id in ids for seed in range(int(seeds)) for each in thoughts(id, seed, interface)]
        shapes = Counter(" ".join(sentences(each)) for each in said)
        words = [len(each.split()) for each in said]
        print(
            f"| {suite} | {len(said)} | {statistics.mean(map(has_reason, said)):.0%} | {statistics.median(words):.0f} "
            f"| {statistics.mean(words):.0f} | {len(shapes) / len(said):.0%} | {max(shapes.values()) / len(said):.0%} |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
