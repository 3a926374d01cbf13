"""Episodes a second by tools under `serve`, as workers are added.

OpenEnv's clients, all in this process, send the oracle's recorded actions. Every episode must win. A session's next
episode is of another seed, so each reset draws its rows.
"""

import argparse
import asyncio
import itertools
import os
import time

import psutil
from openenv import GenericEnvClient
from serving import oracle_episodes, server


async def play(url: str, episodes: list, sessions: int, seconds: float) -> int:
    """The number of episodes won in `seconds`, of which each session plays at least one."""
    until = time.monotonic() + seconds

    async def session(first: int) -> int:
        async with GenericEnvClient(url) as env:
            for count in itertools.count(1):
                result, trace = episodes[(first + count) % len(episodes)]
                await env.reset(task=result.task, seed=result.seed)
                for step in trace.steps:
                    answer = await env.step({"action": step.action})
                if answer.reward != 1:
                    raise SystemExit(f"{result.key.name} was lost.")
                if time.monotonic() > until:
                    return count

    return sum(await asyncio.gather(*map(session, range(sessions))))


def cpu_seconds(front: psutil.Process) -> dict[str, float]:
    groups = {"workers": front.children(), "server": [front], "clients": [psutil.Process()]}
    return {name: sum(sum(each.cpu_times()[:2]) for each in group) for name, group in groups.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="L3-desk-3")
    parser.add_argument("--jobs", type=int, nargs="+", default=[1, 2, 4])
    parser.add_argument("--sessions", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=15)
    given = parser.parse_args()
    episodes = oracle_episodes("--task", given.task, "--seeds", "0-7", "--interface", "tools")
    calls = sum(len(trace.steps) for _, trace in episodes) / len(episodes)
    print(f"{given.task}, {calls:.0f} calls an episode, {given.sessions} sessions, {os.cpu_count()} cores")
    rates = []
    for jobs in given.jobs:
        options = ("--interface", "tools", "--jobs", jobs, "--max-sessions", 2 * given.sessions)
        with server(*options) as (front, url):
            asyncio.run(play(url, episodes, given.sessions, seconds=0))
            before, started = cpu_seconds(front), time.monotonic()
            won = asyncio.run(play(url, episodes, given.sessions, given.seconds))
            rates.append(won / (time.monotonic() - started))
            spent = (
                f"{name} {(now - before[name]) / won * 1000:.0f}" for name, now in cpu_seconds(front).items()
            )
            print(
                f"{jobs} workers: {rates[-1]:.1f} episodes a second, {rates[-1] / rates[0]:.2f}×. "
                f"CPU ms an episode: {', '.join(spent)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
