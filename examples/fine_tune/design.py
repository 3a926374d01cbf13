"""What each study trains on, and what it tests on."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from itertools import count, cycle, islice
from typing import Any

import gymnasium

import workarena_pp

UNRELATED_TASKS = ("L1-create-problem", "L1-create-user", "L1-report-value", "L1-dashboard-value")
"""These tasks teach the form of a reply and how to fill in a field, and use no menu, list or catalog."""
EASIEST_SHIFT, HARDER_SHIFT = "L2-desk-1", "L2-desk-2"

Episodes = list[list[object]]
"""The arguments of one or more `workarena-pp run` commands, which fill one run folder."""
Sources = Callable[[str], list[dict[str, Any]]]
"""Gives the task, seed and skin of each row that the named model is trained on."""


@dataclass(frozen=True)
class Model:
    tests: tuple[str, ...]
    """The names of its tests. The first has what it was trained on, and the second is the same but unseen."""
    traces: Episodes = field(default_factory=list)


@dataclass(frozen=True)
class Study:
    models: dict[str, Model]
    tests: dict[str, Callable[[Sources], Episodes]]
    """The episodes of each test, which may depend on what was trained on."""
    prompt_options: list[object]
    """The options that `run` and `export` must share, so that tests have the prompts of training."""
    reply_tokens: int
    scored_steps: int
    """The steps of each test episode at which a model is asked for the next action."""
    most_rows: int | None = None
    by_tools: bool = False


def browser_study(options: argparse.Namespace) -> Study:
    tasks, seeds = options.task, options.test_seeds
    for task in UNRELATED_TASKS:
        if any(fnmatch(task, each.removeprefix("workarena_pp.")) for each in tasks):
            raise SystemExit(f"--task cannot include {task}, on which the format-only model is trained.")

    def traces(tasks: list[str] | tuple[str, ...], skin: str) -> Episodes:
        return [[*_episodes("train", tasks, options.seeds), "--skin", skin, "--mistakes", options.mistakes]]

    def in_trained_skins(sources: Sources) -> Episodes:
        """New seeds, each in another skin in which its task was trained."""
        trained = dict.fromkeys((each["task"], each["skin"]) for each in sources("shuffled"))
        return [
            [*_episodes("test-seeds", [task], str(seed)), "--skin", skin]
            for task in dict(trained.keys())
            for seed, skin in zip(_each_seed(seeds), cycle(skin for its, skin in trained if its == task))
        ]

    return Study(
        models={
            "untuned": Model(("default", "held-out")),
            "format": Model(("default", "held-out"), traces(UNRELATED_TASKS, "default")),
            "one-skin": Model(("default", "held-out"), traces(tasks, "default")),
            "shuffled": Model(("trained-on", "held-out", "default"), traces(tasks, "shuffled")),
        },
        tests={
            "trained-on": in_trained_skins,
            "default": lambda _: [_episodes("test-seeds", tasks, seeds)],
            "held-out": lambda _: [[*_episodes("test-skin", tasks, seeds), "--skin", "shuffled"]],
        },
        prompt_options=["--observation", options.observation],
        reply_tokens=options.max_output_tokens,
        scored_steps=options.scored_steps,
        most_rows=options.rows,
    )


def desk_study(options: argparse.Namespace) -> Study:
    def seeds_of(split: str) -> Iterator[int]:
        return count(min(seed for _, seed, _ in workarena_pp.split(split, suite="desk")))

    def shifts(split: str, task: str, number: int, seeds: Iterator[int] | None = None) -> Episodes:
        chosen = ",".join(map(str, islice(seeds or seeds_of(split), number)))
        return [[*_episodes(split, [task], chosen), "--interface", "tools"]]

    def in_trained_shapes(sources: Sources) -> Episodes:
        trained = {shape for each in sources("tuned") for shape in shapes_of(EASIEST_SHIFT, each["seed"])}
        seeds = (seed for seed in seeds_of("test-seeds") if shapes_of(EASIEST_SHIFT, seed) <= trained)
        return shifts("test-seeds", EASIEST_SHIFT, options.desk_test_seeds, seeds)

    tests = ("trained-shapes", "held-out-shapes", "held-out-harder")
    return Study(
        models={
            "untuned": Model(tests),
            "tuned": Model(tests, shifts("train", EASIEST_SHIFT, options.desk_shifts)),
        },
        tests={
            "trained-shapes": in_trained_shapes,
            "held-out-shapes": lambda _: shifts("test-shapes", EASIEST_SHIFT, options.desk_test_seeds),
            "held-out-harder": lambda _: shifts("test-shapes", HARDER_SHIFT, options.desk_harder_seeds),
        },
        prompt_options=["--token-budget", options.desk_token_budget],
        reply_tokens=options.desk_output_tokens,
        scored_steps=options.desk_scored_steps,
        by_tools=True,
    )


def shapes_of(task: str, seed: int) -> set[str]:
    """The shapes of the runbooks that a shift's tickets need."""
    with gymnasium.make(f"workarena_pp.{task}", interface="tools") as env:
        env.reset(seed=seed)
        *_, info = env.step("send_msg_to_user('done')")
    return {each["shape"] for each in info["task_info"]["tickets"]}


STUDIES = {"browser": browser_study, "desk": desk_study}


def _episodes(split: str, tasks: list[str] | tuple[str, ...], seeds: str) -> list[object]:
    return ["--split", split, *(part for task in tasks for part in ("--task", task)), "--seeds", seeds]


def _each_seed(seeds: str) -> list[int]:
    """The seeds in a list such as "0-9,20"."""
    spans = (part.split("-") for part in seeds.split(","))
    return [seed for span in spans for seed in range(int(span[0]), int(span[-1]) + 1)]
