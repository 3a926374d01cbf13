"""The oracle's steps by computer use against its steps by bids: `computer_steps.py COMPUTER_RUN BID_RUN`.

Fails unless it won every episode of the first run.
"""

import sys
from pathlib import Path

from workarena_pp.traces.folder import Run


def main(by_computer: Path, by_bids: Path) -> None:
    results = list(Run(by_computer).results())
    if lost := [each.key.name for each in results if each.status != "success"]:
        sys.exit(f"The oracle did not win {', '.join(lost)}.")
    bids = {each.key: each.steps for each in Run(by_bids).results() if each.status == "success"}
    print("| Suite | Episodes | Steps | By bids | Ratio | Highest ratio | Most of a budget |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for suite in sorted({each.suite for each in results}):
        own = [each for each in results if each.suite == suite and each.key in bids]
        steps, theirs = sum(each.steps for each in own), sum(bids[each.key] for each in own)
        highest = max(each.steps / bids[each.key] for each in own)
        used = max(each.steps / each.max_steps for each in own)
        print(
            f"| {suite} | {len(own)} | {steps:,} | {theirs:,} | {steps / theirs:.2f} | {highest:.2f} | {used:.0%} |"
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
