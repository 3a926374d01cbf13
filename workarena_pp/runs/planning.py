"""Which episodes a command asks for."""

from collections.abc import Sequence
from pathlib import Path

from workarena_pp.common.seeds import CURRICULUM_SEEDS, parse_seeds
from workarena_pp.portal.shuffling import check_skin
from workarena_pp.runs.episode_file import read_episode_file
from workarena_pp.suites.registry import (
    BUILT_IN_SUITES,
    check_interface,
    curriculum,
    find_task,
    offers,
    whole_curriculum,
)
from workarena_pp.suites.selection import check_size, select_tasks
from workarena_pp.suites.splits import find_split
from workarena_pp.tasks.instance import Task
from workarena_pp.traces.format import EpisodeKey

Pairs = list[tuple[str, int]]


def plan(
    tasks: Sequence[str] = (),
    *,
    level: int | None = None,
    suite: str | None = None,
    seeds: str | None = None,
    file: Path | None = None,
    repeats: int = 1,
    interface: str = "browser",
    skins: Sequence[str] = (),
    split: str | None = None,
) -> list[EpisodeKey]:
    if split is not None and not suite:
        suite = next((task.suite for task in _named(tasks)), "core")
    usual = ["default"] if split is None else find_split(split, suite or "core").skins
    skins = list(dict.fromkeys(skins or (usual[:1] if interface == "tools" else usual)))
    for skin in skins:
        check_skin(skin)
    if interface == "tools" and skins != ["default"]:
        raise ValueError("Skins are about pages, which --interface tools has none of.")
    times = repeats * len(skins)
    if file is not None:
        if tasks or level is not None or suite or seeds is not None or split is not None:
            raise ValueError(
                "--episodes lists what to run, so leave out --task, --level, --suite, --seeds and --split."
            )
        pairs = read_episode_file(file)
    elif split is not None:
        chosen = _chosen(tasks, level, suite, interface)
        pairs = _of_split(
            split, suite or "core", chosen, named=_named(tasks), seeds=seeds, skins=skins, times=times
        )
    elif not tasks and seeds is None and (suite or "core") in BUILT_IN_SUITES:
        pairs = _of_curriculum(suite, level, interface)
    else:
        chosen = _chosen(tasks, level, suite, interface)
        pairs = _seed_by_seed(chosen, parse_seeds("0" if seeds is None else seeds), times)
    unique = dict.fromkeys(pairs)
    check_size(len(unique) * times)
    for task in map(find_task, dict.fromkeys(id for id, _ in unique)):
        check_interface(task, interface)
    return [
        EpisodeKey(task, seed, repeat, skin)
        for repeat in range(repeats)
        for task, seed in unique
        for skin in skins
    ]


def _of_curriculum(suite: str | None, level: int | None, interface: str) -> Pairs:
    if level is None and suite is None:
        raise ValueError("Say what to run, with --level, --suite, --task, --seeds, --split or --episodes.")
    suite = suite or "core"
    pairs = whole_curriculum(suite) if level is None else curriculum(level, suite)
    return [pair for pair in pairs if offers(find_task(pair[0]), interface)] or pairs


def _chosen(patterns: Sequence[str], level: int | None, suite: str | None, interface: str) -> list[Task]:
    """Selects tasks. A glob or a whole suite passes over the week, the month and what the interface lacks.

    A task named in full stays, if only to be refused.
    """
    matching, named = select_tasks(patterns, level, suite or "core"), _named(patterns)
    if not (chosen := [task for task in matching if task in named or not task.tickets]):
        raise ValueError(
            f"{matching[0].id} takes thousands of steps, so it runs only if --task names it in full."
        )
    return [task for task in chosen if task in named or offers(task, interface)] or chosen


def _named(patterns: Sequence[str]) -> list[Task]:
    return [find_task(each) for each in patterns if not set(each) & set("*?[")]


def _seed_by_seed(tasks: Sequence[Task], seeds: Sequence[int], times: int) -> Pairs:
    """Orders the pairs by seed, so that an unfinished run covers every task. Each will be run `times` times."""
    check_size(len(tasks) * len(seeds) * times)
    return [(task.id, seed) for seed in seeds for task in tasks]


def _of_split(
    name: str,
    suite: str,
    chosen: Sequence[Task],
    *,
    named: Sequence[Task],
    seeds: str | None,
    skins: Sequence[str],
    times: int,
) -> Pairs:
    """Lists a split's pairs. The other options can narrow it or give it more seeds, but never lead out of it."""
    split = find_split(name, suite)
    if stray := [task.id for task in named if not split.has_task(task)]:
        raise ValueError(f"{stray[0]} is not in the split {name}.")
    for skin in skins:
        split.check_skin(skin, name)
    if seeds is None:
        ids = {task.id for task in chosen}
        pairs = [pair for pair in split.pairs() if pair[0] in ids]
    else:
        given = parse_seeds(seeds)
        if outside := [seed for seed in given if not split.has_seed(seed)]:
            held = split.test_seeds or CURRICULUM_SEEDS
            which = f"{'' if split.test_seeds else 'any but '}{held[0]} to {held[-1]}"
            raise ValueError(f"The seed {outside[0]} is not in the split {name}, whose seeds are {which}.")
        pairs = _seed_by_seed([task for task in chosen if split.has_task(task)], given, times)
    if not pairs:
        raise ValueError(f"The split {name} has no episode of those tasks.")
    return pairs
