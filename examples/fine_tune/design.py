"""What each study trains on, and what it tests on."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatch

import workarena_pp

UNRELATED_TASKS = ("L1-create-problem", "L1-create-user", "L1-report-value", "L1-dashboard-value")
"""These tasks teach the form of a reply, and use no menu, list or catalog."""
DESK_TRAINING_TASK, DESK_TEST_TASKS = "L2-desk-1", ("L2-desk-1", "L2-desk-2")

Episodes = list[list[object]]
"""The arguments of one or more `workarena-pp run` commands, which fill one run folder."""


@dataclass(frozen=True)
class Model:
    tests: tuple[str, ...]
    """The names of its tests, from the one most like its training to the one least like it."""
    traces: Episodes = field(default_factory=list)


@dataclass(frozen=True)
class Study:
    models: dict[str, Model]
    tests: dict[str, Callable[[list[str]], Episodes]]
    """For each test, a function from the skins that a model was trained on to the episodes."""
    prompt_options: list[object]
    """The options that `run` and `export` must share, so that tests have the prompts of training."""
    reply_tokens: int
    most_rows: int | None = None
    by_tools: bool = False


def browser_study(options: argparse.Namespace) -> Study:
    tasks, seeds = options.task, options.test_seeds
    for task in UNRELATED_TASKS:
        if any(fnmatch(task, each.removeprefix("workarena_pp.")) for each in tasks):
            raise SystemExit(f"--task cannot include {task}, on which the format-only model is trained.")

    def traces(tasks: list[str] | tuple[str, ...], skin: str) -> Episodes:
        return [[*_episodes("train", tasks, options.seeds), "--skin", skin, "--mistakes", options.mistakes]]

    def in_training_skins(skins: list[str]) -> Episodes:
        return [
            [*_episodes("test-seeds", tasks, str(seed)), "--skin", skins[turn % len(skins)]]
            for turn, seed in enumerate(_each_seed(seeds))
        ]

    return Study(
        models={
            "untuned": Model(("default", "held-out")),
            "format": Model(("default", "held-out"), traces(UNRELATED_TASKS, "default")),
            "one-skin": Model(("default", "held-out"), traces(tasks, "default")),
            "shuffled": Model(("trained-on", "default", "held-out"), traces(tasks, "shuffled")),
        },
        tests={
            "trained-on": in_training_skins,
            "default": lambda _: [_episodes("test-seeds", tasks, seeds)],
            "held-out": lambda _: [[*_episodes("test-skin", tasks, seeds), "--skin", "shuffled"]],
        },
        prompt_options=["--observation", options.observation],
        reply_tokens=options.max_output_tokens,
        most_rows=options.rows,
    )


def desk_study(options: argparse.Namespace) -> Study:
    def shifts(split: str, tasks: tuple[str, ...], count: int) -> Episodes:
        first = min(seed for _, seed, _ in workarena_pp.split(split, suite="desk"))
        return [[*_episodes(split, tasks, f"{first}-{first + count - 1}"), "--interface", "tools"]]

    tests = ("training-shapes", "held-out-shapes")
    return Study(
        models={
            "untuned": Model(tests),
            "tuned": Model(tests, shifts("train", (DESK_TRAINING_TASK,), options.desk_shifts)),
        },
        tests={
            "training-shapes": lambda _: shifts("test-seeds", DESK_TEST_TASKS, options.desk_test_seeds),
            "held-out-shapes": lambda _: shifts("test-shapes", DESK_TEST_TASKS, options.desk_test_seeds),
        },
        prompt_options=["--token-budget", options.desk_token_budget],
        reply_tokens=options.desk_output_tokens,
        by_tools=True,
    )


STUDIES = {"browser": browser_study, "desk": desk_study}


def _episodes(split: str, tasks: list[str] | tuple[str, ...], seeds: str) -> list[object]:
    return ["--split", split, *(part for task in tasks for part in ("--task", task)), "--seeds", seeds]


def _each_seed(seeds: str) -> list[int]:
    """The seeds in a list such as "0-9,20"."""
    spans = (part.split("-") for part in seeds.split(","))
    return [seed for span in spans for seed in range(int(span[0]), int(span[-1]) + 1)]
