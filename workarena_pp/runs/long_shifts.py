"""Adapts the token budget to desk shifts, and warns of settings that would quietly decide a long one."""

from collections.abc import Iterator, Sequence

from workarena_pp.suites.registry import find_task
from workarena_pp.tasks.instance import Task
from workarena_pp.traces.format import EpisodeKey, RunSettings

DESK_TOKEN_BUDGET = 200_000
"""Enough that a cut prompt keeps the articles, the opening steps and one ticket's work, even at difficulty 8."""
SECONDS_PER_STEP = 20
SCREENSHOT_BYTES = 100_000


def with_default_token_budget(episodes: Sequence[EpisodeKey], settings: RunSettings) -> RunSettings:
    """Gives a run with any desk shift the larger budget, so that harder shifts can be added to it later."""
    if "token_budget" not in settings.used or not _longest(episodes).difficulty:
        return settings
    agent = settings.agent.with_budget(DESK_TOKEN_BUDGET)
    return settings.model_copy(update={"agent": agent})


def length_warnings(episodes: Sequence[EpisodeKey], settings: RunSettings) -> Iterator[str]:
    task = _longest(episodes)
    steps = task.budget(settings.interface, settings.agent.actions)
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
