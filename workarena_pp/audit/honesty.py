"""The oracle in a real environment: it wins within budget, and uses no fact that it has not seen."""

import re
from collections.abc import Iterator
from typing import Any

import gymnasium

from workarena_pp.audit.findings import Finding, expect
from workarena_pp.oracle import Oracle
from workarena_pp.oracle.screen import OracleError
from workarena_pp.tasks.instance import Task

PROBES = ("oracle wins", "budget has room", "facts were seen")
HEADROOM = 1.5
L3_DETOURS = 13
"""Opening and leaving both decoys takes four actions, and each of three rereadings of the ticket three."""


def watch_oracle(task: Task, seed: int, interface: str) -> Iterator[Finding]:
    wins, fits, honest = (name + " by tools" * (interface == "tools") for name in PROBES)
    with gymnasium.make(task.id, interface=interface, screenshot=False, disable_env_checker=True) as env:
        try:
            taken, unseen = _play(env, seed)
        except OracleError as error:
            yield Finding(wins, "failed", str(error))
            yield from (
                Finding(probe, "inapplicable", "the oracle did not finish") for probe in (fits, honest)
            )
            return
    needed = max(15 if task.level == 1 else 50, HEADROOM * taken + (L3_DETOURS if task.level == 3 else 0))
    yield Finding(wins, "passed")
    shortfall = f"It took {taken} steps, which calls for {needed}, not {task.max_steps}."
    yield expect(fits, task.max_steps >= needed, shortfall)
    yield expect(honest, not unseen, f"Not in the goal, on a page that it read or in its reasoning: {unseen}")


def _play(env: gymnasium.Env[Any, Any], seed: int) -> tuple[int, list[str]]:
    """The steps that the oracle took to win, and the facts that it used unseen."""
    obs, _ = env.reset(seed=seed)
    episode, oracle = env.get_wrapper_attr("episode"), Oracle(env)
    unseen: list[str] = []
    step, over = None, False
    while not over:
        action = oracle.act(obs)
        if oracle.step and oracle.step is not step:
            step = oracle.step
            known = " ".join([obs["goal"], episode.portal.user_name, *oracle.solver.pages_read, step.why])
            unseen += [fact[0] for fact in step.facts if not any(_stands_in(each, known) for each in fact)]
        obs, reward, terminated, truncated, info = env.step(action)
        over = terminated or truncated
    if reward != 1:
        raise OracleError(f"It scored {reward}: {info['task_info']}")
    return episode.steps_taken, unseen


def _stands_in(fact: str, text: str) -> bool:
    words = r"\s+".join(map(re.escape, fact.split()))
    return re.search(rf"(?<!\w){words}(?!\w)", text, re.IGNORECASE) is not None
