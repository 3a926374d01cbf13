"""The suite as a benchmark for AgentLab."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from workarena_pp.common.extras import needs_extra

with needs_extra("agentlab", feature=__name__, installer="uv pip"):
    from agentlab.analyze import inspect_results
    from agentlab.experiments.loop import EnvArgs
    from browsergym.experiments.benchmark.base import Benchmark

from workarena_pp import experiments
from workarena_pp.common.version import SUITE_VERSION

__all__ = ["benchmark"]


def benchmark(level: int | None = None, *, episodes: Iterable[tuple[str, int]] | None = None) -> Benchmark:
    """A level's standard evaluation, or else the (task id, seed) pairs in `episodes`."""
    return experiments._build(_Benchmark, _EnvArgs, level, episodes)


# Saved studies are pickles that name the two classes below, so neither can be moved or renamed.
@dataclass
class _EnvArgs(EnvArgs):  # type: ignore[misc]
    """Subclasses AgentLab's own class, since it converts any other and its workers then never import us."""

    suite_version: int = SUITE_VERSION

    def make_env(self, action_mapping: Any, exp_dir: Any, *args: Any, **kwargs: Any) -> Any:
        env = EnvArgs.make_env(experiments._under_alias(self), action_mapping, exp_dir, *args, **kwargs)
        return experiments._UnscoredOutage(env, exp_dir)


@dataclass
class _Benchmark(experiments._Benchmark):
    # Declared again so that `from_json` builds our class.
    env_args_list: list[_EnvArgs]  # type: ignore[assignment]


def _summarize(episodes: Any, summarize: Any = inspect_results.summarize) -> Any:
    """Replaces AgentLab's summary, which raises when no episode of an agent has a score, as after an outage."""
    if "cum_reward" not in episodes or episodes["cum_reward"].notna().any():
        return summarize(episodes)
    summary = summarize(episodes.assign(cum_reward=0.0))
    if summary is not None:
        summary[["avg_reward", "std_err"]] = math.nan
    return summary


inspect_results.summarize = _summarize
