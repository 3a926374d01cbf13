"""How often a bid can be guessed from the task and step number alone, by skin, in a run of the oracle."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable

from workarena_pp.common.calls import parse_call
from workarena_pp.traces.folder import Run

MESSAGES = ("send_msg_to_user", "report_infeasible")


def right_guesses(bids: Iterable[str]) -> float:
    """Each bid is guessed to be the commonest of the others. A tie among n of them counts as 1/n."""
    counts, right = Counter(bids), 0.0
    for bid, count in counts.items():
        others = counts - Counter([bid])
        commonest = [each for each in others if others[each] == max(others.values())]
        right += count * (bid in commonest) / max(len(commonest), 1)
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    run = Run(parser.parse_args().run)
    bids: dict[str, dict[tuple[str, int], list[str]]] = defaultdict(lambda: defaultdict(list))
    for result in run.results():
        for number, step in enumerate(run.trace(result).steps):
            if (call := parse_call(step.action)).name not in MESSAGES:
                bids[result.skin][result.task, number].append(call.args[0])
    for skin, by_step in bids.items():
        right, steps = sum(map(right_guesses, by_step.values())), sum(map(len, by_step.values()))
        print(f"{skin}: {right / steps:.1%} of {steps:,} steps")


if __name__ == "__main__":
    main()
