"""The default token budget and deadline suit short episodes, and would quietly decide a long shift."""

from collections.abc import Iterator, Sequence

from workarena_pp.suites.registry import find_task
from workarena_pp.tasks.instance import Task
from workarena_pp.traces.format import EpisodeKey, RunSettings

HARDEST_WITHIN_DEFAULT_BUDGET = 3
TOKENS_PER_STEP = {"tools": 900, "browser": 230}
"""As the agent counts them, in the oracle's shifts."""
SECONDS_PER_STEP = 20
SCREENSHOT_BYTES = 100_000


def check_default_token_budget(episodes: Sequence[EpisodeKey], settings: RunSettings) -> None:
    """Only the user knows the model's context, so no other default would do."""
    task = _longest(episodes)
    if "token_budget" in settings.used and (task.difficulty or 0) > HARDEST_WITHIN_DEFAULT_BUDGET:
        needed = round(task.budget(settings.interface) * TOKENS_PER_STEP[settings.interface], -4)
        raise ValueError(
            f"With the default of {settings.agent.token_budget:,} tokens, the model would forget what it has read in "
            f"{task.id}. Give --token-budget: about {needed} keeps the whole shift, or else as much as the "
            "model's context allows."
        )


def length_warnings(episodes: Sequence[EpisodeKey], settings: RunSettings) -> Iterator[str]:
    task = _longest(episodes)
    steps = task.budget(settings.interface)
    is_quick = settings.agent.name in ("oracle", "noop", "random")
    if task.difficulty and not is_quick and settings.deadline < steps * SECONDS_PER_STEP:
        yield (
            f"--deadline {settings.deadline:g} leaves {settings.deadline / steps:.1f} seconds for each of the "
            f"{steps:,} steps of {task.id}. A slower agent needs more."
        )
    if task.tickets and settings.screenshots:
        yield (
            f"The screenshots of {task.id} can take {steps * SCREENSHOT_BYTES / 1e9:.0f} GB, and stay in memory "
            "until the shift ends. --no-screenshots leaves them out."
        )


def _longest(episodes: Sequence[EpisodeKey]) -> Task:
    tasks = map(find_task, dict.fromkeys(each.task for each in episodes))
    return max(tasks, key=lambda task: (task.difficulty or 0, task.tickets or 0))
