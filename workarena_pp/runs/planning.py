"""Which episodes a command asks for."""

from collections.abc import Sequence
from pathlib import Path

from workarena_pp.evaluation import curriculum
from workarena_pp.registry import check_interface, find_task, offers
from workarena_pp.runs.episode_file import read_episode_file
from workarena_pp.runs.format import EpisodeKey
from workarena_pp.selection import parse_seeds, select_tasks


def plan(
    tasks: Sequence[str] = (),
    level: int | None = None,
    suite: str | None = None,
    seeds: str | None = None,
    file: Path | None = None,
    repeats: int = 1,
    interface: str = "browser",
) -> list[EpisodeKey]:
    if file is not None:
        if tasks or level is not None or suite or seeds is not None:
            raise ValueError(
                "--episodes lists what to run, so leave out --task, --level, --suite and --seeds."
            )
        pairs = read_episode_file(file)
    elif not tasks and seeds is None and suite in (None, "core"):
        if level is None:
            raise ValueError("Say what to run, with --level, --task, --seeds or --episodes.")
        pairs = curriculum(level)
    else:
        chosen = select_tasks(tasks, level, suite or "core")
        # A glob or a whole suite passes over what the interface lacks; a task named in full is refused below.
        named = {find_task(each) for each in tasks if not set(each) & set("*?[")}
        chosen = [task for task in chosen if task in named or offers(task, interface)] or chosen
        # Seed by seed and repeat by repeat, so that an unfinished run already covers every task.
        pairs = [(task.id, seed) for seed in parse_seeds("0" if seeds is None else seeds) for task in chosen]
    unique = dict.fromkeys(pairs)
    for id in dict.fromkeys(id for id, _ in unique):
        check_interface(find_task(id), interface)
    return [EpisodeKey(task, seed, repeat) for repeat in range(repeats) for task, seed in unique]
