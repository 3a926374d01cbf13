"""Whether a step costs more at the end of a month than at its start, as the oracle plays one by tools.

When the end is near, the same month begins anew and the two take turns, so that the machine's load falls on both.
"""

import argparse
import gzip
import pickle
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from greenlet import greenlet

from workarena_pp.agents.base import Choice, Turn
from workarena_pp.agents.baselines import OracleAgent
from workarena_pp.runs.acting import run_episode
from workarena_pp.runs.events import Acted, Event, PlayedEpisode, Recording
from workarena_pp.runs.manifest import new_manifest
from workarena_pp.runs.planning import plan
from workarena_pp.tasks.desk.dial import LONG_SHIFTS
from workarena_pp.traces.folder import write_run
from workarena_pp.traces.format import AgentSettings, EpisodeKey, RunSettings

BATCHES, MONTH = 5, LONG_SHIFTS["month"]
LAST = MONTH.tickets[0] // MONTH.batch
START, END = range(1, BATCHES + 1), range(LAST - BATCHES, LAST)
"""The very last batch brings no other, so it is left out."""
SETTINGS = RunSettings(agent=AgentSettings(name="oracle"), interface="tools", screenshots=False)


@dataclass
class Cost:
    """What one step cost, with times in milliseconds of CPU."""

    batch: int
    kind: str
    """The step's tool, or "arrival" for the save that brings the next batch."""
    oracle: float
    environment: float = 0
    whole: float = 0
    stored: bytes = b""


def cpu_ms() -> float:
    return 1000 * time.process_time()


class Meter:
    """Plays one episode as the oracle, and notes what each step costs."""

    def __init__(self, key: EpisodeKey, between_steps: Callable[[], object]) -> None:
        self.costs: list[Cost] = []
        self._recording, self._between_steps = Recording(key, SETTINGS), between_steps

    @property
    def batch(self) -> int:
        return self._script.past.arrivals if self.costs else 1

    def play(self) -> PlayedEpisode:
        return self._recording.end(run_episode(self._recording.key, SETTINGS, self._join, self._hear))

    def _join(self, env, key) -> "Meter":
        self._oracle, self._script, step = OracleAgent(env, 0), env.unwrapped.episode.script, env.step

        def timed_step(action):
            started = cpu_ms()
            outcome = step(action)
            self.costs[-1].environment = cpu_ms() - started
            return outcome

        env.step, self._since = timed_step, cpu_ms()
        return self

    def act(self, turn: Turn) -> Choice:
        started = cpu_ms()
        choice = self._oracle.act(turn)
        self.costs.append(Cost(self.batch, choice.action.partition("(")[0], cpu_ms() - started))
        return choice

    def _hear(self, event: Event) -> None:
        # Pickled, as it is between a worker and the runner.
        self._recording.add(pickle.loads(pickle.dumps(event)))
        if isinstance(event, Acted):
            cost = self.costs[-1]
            cost.whole, cost.stored = cpu_ms() - self._since, event.step.model_dump_json().encode()
            cost.kind = "arrival" if self.batch > cost.batch else cost.kind
            self._between_steps()
            self._since = cpu_ms()


def like_with_like(ends: Sequence[Sequence[Cost]], measure: Callable[[Cost], float]) -> list[float]:
    """Each end's mean at one mix of calls, since a month begins with more reading than it ends with."""
    kinds = [defaultdict(list) for _ in ends]
    for end, by_kind in zip(ends, kinds, strict=True):
        for cost in end:
            by_kind[cost.kind].append(measure(cost))
    mix = Counter(cost.kind for end in ends for cost in end if all(cost.kind in each for each in kinds))
    return [sum(fmean(each[kind]) * count for kind, count in mix.items()) / mix.total() for each in kinds]


def print_tables(ends: Sequence[Sequence[Cost]]) -> None:
    def packed(cost: Cost) -> float:
        return len(cost.stored) * packing[cost.batch in END]

    texts = [b"".join(each.stored for each in end) for end in ends]
    packing = [len(gzip.compress(text, compresslevel=6)) / len(text) for text in texts]
    measures: dict[str, Callable[[Cost], float]] = {
        "The environment, ms": lambda each: each.environment,
        "With the run's recording, ms": lambda each: each.whole - each.oracle,
        "With the oracle's action too, ms": lambda each: each.whole,
        "Trace, bytes": lambda each: len(each.stored),
        "Trace on disk, bytes": packed,
    }
    print("\n| A step | Like with like: start | End | Ratio | Plain mean: start | End | Ratio |")
    print("|---|" + "--:|" * 6)
    for name, measure in measures.items():
        pairs = like_with_like(ends, measure), [fmean(map(measure, end)) for end in ends]
        digits = 2 if name.endswith("ms") else 0
        cells = (f"{start:,.{digits}f} | {end:,.{digits}f} | {end / start:.2f}" for start, end in pairs)
        print(f"| {name} | {' | '.join(cells)} |")
    print("\n| The environment's ms for | Steps | Start | End | Ratio |\n|---|" + "--:|" * 4)
    for kind, count in Counter(cost.kind for end in ends for cost in end).most_common():
        times = [[cost.environment for cost in end if cost.kind == kind] for end in ends]
        if min(map(len, times)) >= BATCHES:
            start, end = map(fmean, times)
            print(f"| {kind} | {count} | {start:.2f} | {end:.2f} | {end / start:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--out", type=Path, help="a run folder to keep the whole month in")
    options = parser.parse_args()
    key = plan(["L3-desk-month"], seeds=options.seed, interface="tools")[0]

    def let_the_other_keep_up() -> None:
        for _ in range(2):  # An early batch has up to twice the steps of a late one.
            if anew.batch in START and anew.batch - START[0] <= whole.batch - END[0]:
                beginning.switch()

    whole, anew = Meter(key, let_the_other_keep_up), Meter(key, greenlet.getcurrent().switch)
    beginning = greenlet(anew.play)
    played = whole.play()
    assert played.result.status == "success", played.result
    while anew.batch in START:
        beginning.switch()
    ends = [
        [each for each in meter.costs if each.batch in span] for meter, span in ((anew, START), (whole, END))
    ]
    print(f"A month of {len(whole.costs):,} steps in {LAST} batches.")
    for span, end in zip((START, END), ends, strict=True):
        print(f"Batches {span[0]} to {span[-1]}: {len(end)} steps.")
    print_tables(ends)
    if options.out:
        with write_run(options.out, new_manifest(SETTINGS).model_copy(update={"episodes": [key]})) as run:
            run.add(played.result, played.trace)


if __name__ == "__main__":
    main()
