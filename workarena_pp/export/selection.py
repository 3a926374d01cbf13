"""Which episodes of a run an export takes."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from workarena_pp.common.seeds import CURRICULUM_SEEDS
from workarena_pp.suites.splits import HELD_OUT_FAMILIES, is_held_out_skin
from workarena_pp.tasks.desk.pools import HELD_OUT_THEMES, SPLIT_THEMES, is_held_out
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import EpisodeKey, Result


@dataclass(frozen=True)
class Selection:
    include_curriculum: bool = False
    include_held_out: bool = False
    include_failures: bool = False
    per_family: int | None = None
    """The most episodes to take of one family."""

    def of(self, run: Run, left_out: Counter[str]) -> Iterator[Result]:
        """Yields the results to export, and counts the others in `left_out`, by reason."""
        drawn = self._draw(run) if self.per_family else None
        for result in run.stream():
            if why := self._why_left_out(result):
                left_out[why] += 1
            elif drawn is not None and result.key not in drawn:
                left_out["the family has enough (see --per-family)"] += 1
            else:
                yield result

    def _draw(self, run: Run) -> set[EpisodeKey]:
        """Picks `per_family` episodes of each family, from its tasks in turn, in a fixed order that looks random."""
        families: dict[str, list[EpisodeKey]] = defaultdict(list)
        for result in run.stream():
            if not self._why_left_out(result):
                families[result.family].append(result.key)
        drawn: set[EpisodeKey] = set()
        for keys in families.values():
            turns: dict[EpisodeKey, int] = {}
            taken: Counter[str] = Counter()
            for key in sorted(keys, key=lambda key: zlib.crc32(key.name.encode())):
                taken[key.task] += 1
                turns[key] = taken[key.task]
            drawn.update(sorted(turns, key=turns.__getitem__)[: self.per_family])
        return drawn

    def _why_left_out(self, result: Result) -> str | None:
        if result.status != "success" and not self.include_failures:
            return "the task was not solved"
        if result.status == "error":
            return "it ended in an error, and has no trace"
        needed = {}
        if result.seed in CURRICULUM_SEEDS and not self.include_curriculum:
            whose = "for testing" if result.difficulty else "the curriculum's"
            needed["--include-curriculum"] = f"the seed is {whose}"
        if not self.include_held_out and (what := _held_out(result)):
            needed["--include-held-out"] = f"{what} is held out"
        return " and ".join(f"{why} (see {option})" for option, why in needed.items()) or None


def _held_out(result: Result) -> str | None:
    tickets = (result.task_info and result.task_info.tickets) or ()
    if result.suite == "core" and result.family in HELD_OUT_FAMILIES:
        return f"the family {result.family}"
    if result.difficulty and result.seed in CURRICULUM_SEEDS and not tickets:
        return "a shift that ended before its tickets were graded"
    if any(each.theme in HELD_OUT_THEMES for each in tickets):
        return "a ticket's theme"
    if any(each.theme in SPLIT_THEMES and is_held_out(each.shape) for each in tickets):
        return "a ticket's shape"
    return f"the skin {result.shown_skin}" if is_held_out_skin(result.shown_skin) else None
