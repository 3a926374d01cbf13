"""The suite as a benchmark for browsergym-experiments. AgentLab needs `workarena_pp.agentlab` instead."""

import json
import math
import operator
import random
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, TypeVar

import gymnasium

from workarena_pp.agents.faults import ending_by_name
from workarena_pp.common.errors import InfrastructureError
from workarena_pp.common.extras import needs_extra
from workarena_pp.common.version import SUITE_VERSION
from workarena_pp.suites.registry import curriculum, find_suite, find_task

with needs_extra("experiments", feature=__name__):
    import pandas
    from browsergym.experiments.benchmark.base import Benchmark, HighLevelActionSetArgs
    from browsergym.experiments.loop import EnvArgs

__all__ = ["benchmark"]

_B = TypeVar("_B", bound="_Benchmark")


def benchmark(level: int | None = None, *, episodes: Iterable[tuple[str, int]] | None = None) -> Benchmark:
    """A level's standard evaluation, or else the (task id, seed) pairs in `episodes`."""
    return _build(_Benchmark, _EnvArgs, level, episodes)


# Saved experiments are pickles that name the two classes below, so neither can be moved or renamed.
@dataclass
class _EnvArgs(EnvArgs):
    """An episode's arguments, whose unpickling registers our tasks in a worker that loads no plugins."""

    suite_version: int = SUITE_VERSION

    def make_env(self, action_mapping: Any, exp_dir: Any, *args: Any, **kwargs: Any) -> Any:
        env = EnvArgs.make_env(_under_alias(self), action_mapping, exp_dir, *args, **kwargs)
        return _UnscoredOutage(env, exp_dir)


class _UnscoredOutage(gymnasium.Wrapper[Any, Any, Any, Any]):
    """After an outage, changes the 0 that a harness scores for any exception to NaN, which averages leave out.

    Closing the environment is the one call of ours that comes after the harness has written its summary.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], exp_dir: str | Path | None) -> None:
        super().__init__(env)
        self._summary = Path(exp_dir, "summary_info.json") if exp_dir else None

    def close(self) -> None:
        if self._summary and self._summary.exists():
            summary = json.loads(self._summary.read_bytes())
            raised = re.match(r"Exception uncaught .*\n(\w+):\n((?s:.*))", summary.get("err_msg") or "")
            if raised and ending_by_name([raised[1]], raised[2]) == "error":
                self._summary.write_text(json.dumps(summary | {"cum_reward": math.nan}, indent=4))
        super().close()


@dataclass
class _Benchmark(Benchmark):
    """A benchmark whose subsets keep its class, since for any other AgentLab records WorkArena's version."""

    # Declared again so that `from_json` builds our class.
    env_args_list: list[_EnvArgs]  # type: ignore[assignment]

    def get_version(self) -> str:
        return str(SUITE_VERSION)

    def subset_from_list(self: _B, *args: Any, **kwargs: Any) -> _B:
        return self._adopt(super().subset_from_list(*args, **kwargs))

    def subset_from_regexp(self: _B, column: str, regexp: str) -> _B:
        return self._adopt(super().subset_from_regexp(column, regexp))  # type: ignore[no-untyped-call]

    def subset_from_task_ratio(self: _B, ratio: float, seed: int) -> _B:
        # The inherited method shuffles a set, so its choice changes with PYTHONHASHSEED.
        names = sorted({each.task_name for each in self.env_args_list})
        chosen = set(random.Random(seed).sample(names, int(len(names) * ratio)))
        return replace(
            self,
            name=f"{self.name}[ratio={ratio}, seed={seed}]",
            env_args_list=[each for each in self.env_args_list if each.task_name in chosen],
        )

    def _adopt(self: _B, plain: Benchmark) -> _B:
        return type(self)(**{field.name: getattr(plain, field.name) for field in fields(plain)})


def _build(
    benchmark_class: type[_B],
    env_args_class: type[Any],
    level: int | None,
    episodes: Iterable[tuple[str, int]] | None,
) -> _B:
    if level is not None and episodes is None:
        name, episodes = f"workarena_pp_l{level}", curriculum(level)
    elif level is None and episodes is not None:
        name = "workarena_pp_custom"
    else:
        raise ValueError("Give either a level, as in benchmark(2), or episodes=[(task id, seed), ...].")
    pairs = [(find_task(id), _checked_seed(seed)) for id, seed in episodes]
    if not pairs:
        raise ValueError("A benchmark needs at least one episode.")
    tasks = pandas.DataFrame([asdict(task) for task in dict.fromkeys(task for task, _ in pairs)])
    # All that "bid" adds is `upload_file`.
    has_files = any(find_suite(task.suite).site.has_files for task, _ in pairs)
    subsets: Any = ("workarena++", "bid") if has_files else ("workarena++",)
    return benchmark_class(
        name=name,
        high_level_action_set_args=HighLevelActionSetArgs(subsets=subsets),
        is_multi_tab=True,
        supports_parallel_seeds=True,
        env_args_list=[
            env_args_class(task_name=task.id, task_seed=seed, max_steps=task.max_steps)
            for task, seed in pairs
        ],
        backends=[],
        task_metadata=tasks.rename(columns={"id": "task_name"}).assign(
            browsergym_split="test", depends_on=""
        ),
    )


def _checked_seed(seed: Any) -> int:
    # The harnesses would replace None with a random seed below 34.
    if not hasattr(seed, "__index__") or seed < 0:
        raise ValueError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    return operator.index(seed)


def _under_alias(env_args: Any) -> Any:
    """A copy whose task name does not start with "workarena", for which the harnesses import WorkArena."""
    if env_args.suite_version != SUITE_VERSION:
        raise InfrastructureError(
            f"This experiment was made for suite version {env_args.suite_version}, but version "
            f"{SUITE_VERSION} is installed here. Install the same release, or start a new experiment."
        )
    spec = gymnasium.spec(find_task(env_args.task_name).id)
    alias = f"alias.{spec.id}"
    if f"browsergym/{alias}" not in gymnasium.registry:
        gymnasium.register(
            f"browsergym/{alias}",
            entry_point=spec.entry_point,
            kwargs=spec.kwargs,
            max_episode_steps=spec.max_episode_steps,
            additional_wrappers=spec.additional_wrappers,
            nondeterministic=spec.nondeterministic,
        )
    return replace(env_args, task_name=alias)
