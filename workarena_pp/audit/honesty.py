"""The oracle in a real environment: it wins within budget, and uses no fact that it has not seen."""

from collections.abc import Iterator
from typing import Any

import gymnasium

from workarena_pp.audit.figures import Figures
from workarena_pp.audit.findings import Finding, expect
from workarena_pp.audit.seen import Seen
from workarena_pp.audit.thoughts import Knowledge, free_texts, text_of
from workarena_pp.oracle import Oracle
from workarena_pp.oracle.screen import OracleError
from workarena_pp.suites.registry import BUILT_IN_SUITES
from workarena_pp.tasks.instance import Instance, Task

PROBES = ("oracle wins", "budget has room", "facts were seen", "thoughts have grounds")
HEADROOM = 1.5
L3_DETOURS = 13
"""The extra steps allowed at L3: four to open and leave both decoys, and nine to reread the ticket thrice."""


def open_env(task: Task, interface: str) -> gymnasium.Env[Any, Any]:
    return gymnasium.make(task.id, interface=interface, screenshot=False, disable_env_checker=True)


def watch_oracle(
    env: gymnasium.Env[Any, Any], task: Task, seed: int, interface: str, *, ticket_order: int | None = None
) -> Iterator[Finding]:
    wins, fits, honest, grounded = (name + " by tools" * (interface == "tools") for name in PROBES)
    try:
        unseen, unfounded = _play(env, seed, ticket_order)
    except OracleError as error:
        yield Finding(wins, "failed", str(error))
        yield from (
            Finding(probe, "inapplicable", "the oracle did not finish") for probe in (fits, honest, grounded)
        )
        return
    episode, budget = env.get_wrapper_attr("episode"), task.budget(interface)
    needed = _budget_for(episode.steps_taken, episode.instance)
    if ticket_order is not None:
        # The need is counted with the tickets in order. Like the searcher, another order may use half of the slack.
        needed = (needed + episode.steps_taken) / 2
    yield Finding(wins, "passed")
    shortfall = f"It took {episode.steps_taken} steps, which calls for {needed}, not {budget}."
    yield expect(fits, budget >= needed, shortfall)
    yield expect(honest, not unseen, f"Not in the goal, on a page that it read or in its reasoning: {unseen}")
    if task.suite not in BUILT_IN_SUITES:
        # An author's own arithmetic may be of any kind, so it is taken on trust.
        unfounded = [each for each in unfounded if not Figures.is_figure(each)]
    yield expect(
        grounded, not unfounded, f"Neither shown nor worked out in the thought that has it: {unfounded}"
    )


def _budget_for(taken: int, instance: Instance) -> float:
    if instance.shift:
        return round(taken * instance.shift.setting.slack)
    level = instance.task.level
    return max(15 if level == 1 else 50, HEADROOM * taken + (L3_DETOURS if level == 3 else 0))


def _play(env: gymnasium.Env[Any, Any], seed: int, ticket_order: int | None) -> tuple[list[str], list[str]]:
    """The facts that the oracle used unseen on its way to winning, and what its thoughts said without ground."""
    obs, _ = env.reset(seed=seed)
    portal = env.get_wrapper_attr("episode").portal
    oracle, known = Oracle(env, ticket_order=ticket_order), Knowledge(obs["goal"])
    seen, seen_or_said = (Seen(obs["goal"], portal.user_name) for _ in range(2))
    unseen, unfounded = list[str](), list[str]()
    step, writes, over = None, 0, False
    while not over:
        action = oracle.act(obs)
        own = free_texts(oracle.step)
        known.learn(text_of(obs))
        unfounded += known.unfounded(oracle.thought, own)
        # In a browser a page counts only if the oracle reads it, or it gives a desk write's or an import's result.
        tables = {table for table, _ in portal.store.written_since(writes)}
        if oracle.read or "import" in tables or (tables and portal.site.has_desk) or "result" in obs:
            seen.add(oracle.page)
        seen_or_said.add(" ".join([oracle.page, oracle.thought, *own]))
        writes = portal.store.writes
        if oracle.step and oracle.step is not step:
            step = oracle.step
            # A desk step's `why` is not always spoken, and only what is spoken has its grounds checked.
            unseen += dict.fromkeys([*seen.lacks(step.facts, step.why), *seen_or_said.lacks(step.facts)])
        obs, reward, terminated, truncated, info = env.step(action)
        over = terminated or truncated
    if reward != 1:
        raise OracleError(f"It scored {reward}: {info['task_info']}")
    return unseen, unfounded
