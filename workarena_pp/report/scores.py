"""The figures for one group of episodes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from workarena_pp.report.reasons import REASONS, reason
from workarena_pp.report.spending import Tokens, mean_cost, mean_tokens
from workarena_pp.report.statistics import Interval, Tally, pass_k, success_interval
from workarena_pp.traces.format import Prices, Result, TaskInfo

Instance = tuple[str, int]
InstanceInSkin = tuple[str, int, str]
Key = TypeVar("Key", str, int, Instance, InstanceInSkin, tuple[str, str])
UNGRADED = TaskInfo()


@dataclass(frozen=True)
class AgainstOracle:
    """Steps beside the oracle's, over successes only, because giving up early is not efficiency."""

    episodes: int
    steps: float
    oracle_steps: float
    ratio: float


@dataclass(frozen=True)
class Score:
    """A group's figures. Errors count in `episodes` and `errors` only, and a figure with nothing to go on is None."""

    episodes: int
    successes: int
    errors: int
    success_rate: float | None
    ci95: Interval | None
    incomplete: bool
    instances: int
    pass_k: dict[int, float]
    side_effect_rate: float | None
    progress: float | None
    partial_credit: float | None
    policy_opened_rate: float | None
    steps: float | None
    seconds: float | None
    action_error_rate: float | None
    against_oracle: AgainstOracle | None
    tokens: Tokens | None
    cost: float | None
    failures: dict[str, int]

    @property
    def graded(self) -> int:
        return self.episodes - self.errors


def score(
    results: Sequence[Result],
    oracle_steps: Mapping[InstanceInSkin, int],
    *,
    unfinished: bool,
    has_steps: bool,
    prices: Prices | None,
) -> Score:
    graded = without_errors(results)
    infos = [result.task_info or UNGRADED for result in graded]
    successes = [result for result in graded if result.status == "success"]
    instances = list(tallies(graded).values())
    # Skins of one instance are not independent, so intervals take them together. Nor are they repeats.
    tries = [_tally(each) for each in grouped(graded, instance_in_skin).values()]
    repeats = max((tally.trials for tally in tries), default=0)
    steps = sum(result.steps for result in graded)
    reasons = Counter(filter(None, map(reason, graded)))
    return Score(
        episodes=len(results),
        successes=len(successes),
        errors=len(results) - len(graded),
        success_rate=len(successes) / len(graded) if graded else None,
        ci95=success_interval(instances) if graded else None,
        incomplete=unfinished or len(graded) < len(results),
        instances=len(instances),
        pass_k={k: pass_k(tries, k) for k in range(1, repeats + 1)} if repeats > 1 else {},
        side_effect_rate=_mean([bool(info.side_effects) for info in infos]),
        progress=_mean([info.progress for info in infos]),
        partial_credit=_mean_credit(graded),
        policy_opened_rate=_mean([info.policy_opened for info in infos if info.policy_opened is not None]),
        steps=steps / len(graded) if graded and has_steps else None,
        seconds=_mean([result.seconds for result in graded]),
        action_error_rate=sum(result.action_errors for result in graded) / steps if steps else None,
        against_oracle=_against_oracle(successes, oracle_steps) if has_steps else None,
        tokens=mean_tokens(graded),
        cost=mean_cost(graded, prices),
        failures=dict.fromkeys(REASONS, 0) | reasons,
    )


def without_errors(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if result.status != "error"]


def instance(result: Result) -> Instance:
    return result.task, result.seed


def instance_in_skin(result: Result) -> InstanceInSkin:
    return result.task, result.seed, result.skin


def grouped(results: Iterable[Result], key: Callable[[Result], Key]) -> dict[Key, list[Result]]:
    groups: dict[Key, list[Result]] = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return {name: groups[name] for name in sorted(groups)}


def tallies(results: Iterable[Result]) -> dict[Instance, Tally]:
    return {key: _tally(repeats) for key, repeats in grouped(without_errors(results), instance).items()}


def _tally(results: Sequence[Result]) -> Tally:
    return Tally(sum(result.status == "success" for result in results), len(results))


def _against_oracle(
    successes: Sequence[Result], oracle: Mapping[InstanceInSkin, int]
) -> AgainstOracle | None:
    shared = [result for result in successes if oracle.get(instance_in_skin(result))]
    if not shared:
        return None
    own, best = fmean(each.steps for each in shared), fmean(oracle[instance_in_skin(each)] for each in shared)
    return AgainstOracle(len(shared), own, best, own / best)


def _mean_credit(results: Sequence[Result]) -> float | None:
    """Averages partial credit, but only if every verdict has it: a mean over some would pass for the mean of all."""
    credits = [each.task_info.partial_credit for each in results if each.task_info]
    recorded = [each for each in credits if each is not None]
    return sum(recorded) / len(results) if recorded and recorded == credits else None


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
