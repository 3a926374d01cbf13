"""The suites as a task for Inspect AI, which finds it as `workarena_pp/benchmark`."""

from collections.abc import Iterable

from workarena_pp.common.extras import needs_extra

with needs_extra("inspect", feature=__name__, installer="uv pip"):
    from inspect_ai import Task, task
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
    from inspect_ai.solver import TaskState

from workarena_pp.common.version import SUITE_VERSION
from workarena_pp.inspect_ai.solving import OUTCOME, play
from workarena_pp.runs.planning import plan
from workarena_pp.suites.registry import find_task
from workarena_pp.suites.suite import PREFIX
from workarena_pp.traces.format import EpisodeKey

__all__ = ["benchmark"]


@task  # type: ignore[untyped-decorator]
def benchmark(
    suite: str | None = None,
    level: int | None = None,
    tasks: str | list[str] | None = None,
    seeds: int | str | list[int | str] | None = None,
    split: str | None = None,
    interface: str = "tools",
) -> Task:
    """The episodes that `workarena-pp run` takes for the same options: by default, the core suite's curriculum."""
    episodes = plan(
        tasks=_listed(tasks),
        level=level,
        suite=suite or (None if tasks else "core"),
        seeds=None if seeds is None else ",".join(_listed(seeds)),
        split=split,
        interface=interface,
    )
    return Task(
        dataset=[_sample(episode) for episode in episodes],
        solver=play(interface),
        scorer=verdict(),
        version=SUITE_VERSION,
    )


@scorer(metrics=[accuracy(), stderr()])  # type: ignore[untyped-decorator]
def verdict() -> Scorer:
    """The episode's own verdict, with its `task_info`, steps and ending as metadata."""

    async def score(state: TaskState, target: Target) -> Score | None:
        if OUTCOME not in state.store:
            raise RuntimeError(
                "No episode was played. This task needs its own solver, so leave out --solver."
            )
        if (outcome := state.store.get(OUTCOME)) is None:
            return None
        missed = [f"{check['name']}: {check['detail']}" for check in outcome["checks"] if not check["passed"]]
        return Score(
            value=CORRECT if outcome["success"] else INCORRECT,
            explanation="\n".join([*missed, *outcome["side_effects"]]) or "Every check passed.",
            metadata=outcome,
        )

    return score


def _listed(given: object) -> list[str]:
    """An option as a list of texts. Inspect's command line gives a number, a text, or for commas a list."""
    if given is None:
        return []
    is_list = isinstance(given, Iterable) and not isinstance(given, str)
    return [str(each) for each in (given if is_list else [given])]  # type: ignore[attr-defined]


def _sample(episode: EpisodeKey) -> Sample:
    """A sample whose input only names the episode, since drawing every goal in advance could take minutes."""
    found, name = find_task(episode.task), episode.task.removeprefix(PREFIX)
    traits = {each: getattr(found, each) for each in ("suite", "level", "skill", "family", "difficulty")}
    skin = "" if episode.skin == "default" else f"@{episode.skin}"
    return Sample(
        id=f"{name}@{episode.seed}{skin}",
        input=f"{name}, seed {episode.seed}",
        metadata={"task": found.id, "seed": episode.seed, "skin": episode.skin, **traits},
    )
