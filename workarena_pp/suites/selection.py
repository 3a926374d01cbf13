"""Choosing tasks and seeds on the command line."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from workarena_pp.suites.registry import find_task, list_tasks
from workarena_pp.suites.suite import PREFIX
from workarena_pp.tasks.instance import Task

MAX_EPISODES = 1_000_000


def select_tasks(
    patterns: Sequence[str] = (), level: int | None = None, suite: str | None = "core"
) -> list[Task]:
    """The tasks that match any pattern, an id or a glob; with no pattern, all of them.

    `level` narrows the choice. So does `suite`, except for tasks that are named in full.
    """
    pool = list_tasks(level, suite=suite)
    if not patterns and not pool:
        raise ValueError(f"The {suite} suite has no task at level {level}.")
    chosen = [] if patterns else pool
    for pattern in patterns:
        glob = PREFIX + pattern.removeprefix("browsergym/").removeprefix(PREFIX)
        if set(pattern) & set("*?["):
            found = [task for task in pool if fnmatchcase(task.id, glob)]
        else:
            found = [task for task in [find_task(pattern)] if level in (None, task.level)]
        if not found:
            scope = "".join(
                (f" at level {level}" if level else "", f" in the {suite} suite" if suite else "")
            )
            others = (
                f"Try --suite {task.suite}." for task in list_tasks(level) if fnmatchcase(task.id, glob)
            )
            advice = next(others, "`workarena-pp list` shows the ids.")
            raise ValueError(f"No task{scope} matches {pattern!r}. {advice}")
        chosen += found
    return list(dict.fromkeys(chosen))


def check_size(episodes: int) -> None:
    if episodes > MAX_EPISODES:
        raise ValueError(
            f"That is {episodes:,} episodes, and one command takes at most {MAX_EPISODES:,}. Ask for fewer at a time."
        )
