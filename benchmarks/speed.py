"""Times the same recorded actions through our environment and an unmodified BrowserEnv, interleaved."""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from browsergym.core.env import BrowserEnv
from episodes import Recording, describe_machine, one_task_of_each_kind, record

from workarena_pp.env.environment import PortalEnv
from workarena_pp.env.stock import stock_browsergym, stock_env
from workarena_pp.suites.registry import find_task

OURS, OURS_TEXT_ONLY = "ours", "ours, screenshot=False"
STOCK, STOCK_NO_SLEEP = "stock", "stock, sleep 0"

VARIANTS: dict[str, Callable[[str], BrowserEnv]] = {
    OURS: PortalEnv,
    STOCK: stock_env,
    OURS_TEXT_ONLY: lambda task_id: PortalEnv(task_id, screenshot=False),
    STOCK_NO_SLEEP: lambda task_id: stock_env(task_id, pre_observation_delay=0),
}
TARGETS = [
    ("Step, full observation", OURS, "step_seconds", 4, 1.6),
    ("Step, screenshot=False", OURS_TEXT_ONLY, "step_seconds", 6, 2.4),
    ("Reset, warm", OURS, "reset_seconds", 4, 4),
]


@dataclass
class Totals:
    reset_seconds: float = 0
    step_seconds: float = 0
    action_errors: int = 0
    solved: int = 0


def replay(variant: str, recording: Recording, totals: Totals) -> None:
    env: Any = VARIANTS[variant](recording.task_id)
    try:
        started = time.perf_counter()
        env.reset(seed=recording.seed)
        totals.reset_seconds += time.perf_counter() - started
        for action in recording.actions:
            if variant == STOCK_NO_SLEEP:
                catch_up(env)
            started = time.perf_counter()
            observation, reward, *_ = env.step(action)
            totals.step_seconds += time.perf_counter() - started
            totals.action_errors += bool(observation["last_action_error"])
        totals.solved += reward == 1
    finally:
        # Both kinds begin a reset by closing the episode before.
        started = time.perf_counter()
        env.close()
        totals.reset_seconds += time.perf_counter() - started


def catch_up(env: Any) -> None:
    """Without its sleep BrowserEnv may observe too early to give the next element a bid. This is not timed."""
    env.page.wait_for_function("portalIsIdle()")
    if env.page.frames[-1].evaluate("!!document.querySelector('body :not([bid], svg *)')"):
        env._get_obs()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="episodes per task")
    parser.add_argument("--task", action="append", help="instead of one task of each kind")
    arguments = parser.parse_args()

    print(describe_machine(), flush=True)
    task_ids = [find_task(name).id for name in arguments.task or one_task_of_each_kind()]
    recordings = [record(task_id, seed) for task_id in task_ids for seed in range(arguments.seeds)]
    totals = {variant: Totals() for variant in VARIANTS}
    with stock_browsergym():
        for turn, recording in enumerate(recordings):
            print(f"  {recording.task_id}, seed {recording.seed}: {len(recording.actions)} steps", flush=True)
            for place in range(len(VARIANTS)):
                variant = list(VARIANTS)[(turn + place) % len(VARIANTS)]
                replay(variant, recording, totals[variant])

    episodes, steps = len(recordings), sum(len(recording.actions) for recording in recordings)
    print(f"\n{episodes} episodes, {steps} steps")
    print(f"{'':24}{'reset, ms':>10}{'step, ms':>10}{'solved':>8}{'action errors':>15}")
    for variant, total in totals.items():
        reset, step = 1000 * total.reset_seconds / episodes, 1000 * total.step_seconds / steps
        print(f"{variant:24}{reset:10.0f}{step:10.0f}{total.solved:8}{total.action_errors:15}")
    print(f"\n{'':24}{'against ' + STOCK:>24}{'against ' + STOCK_NO_SLEEP:>26}")
    for name, variant, measure, *targets in TARGETS:
        ratios = [
            getattr(totals[baseline], measure) / getattr(totals[variant], measure)
            for baseline in (STOCK, STOCK_NO_SLEEP)
        ]
        cells = [f"{ratio:.1f}× (target {target}×)" for ratio, target in zip(ratios, targets, strict=True)]
        print(f"{name:24}{cells[0]:>24}{cells[1]:>26}")


if __name__ == "__main__":
    main()
