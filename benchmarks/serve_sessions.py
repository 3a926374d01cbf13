"""The memory (PSS, so Linux only) of `serve` with all its browser sessions open, while some clients are killed.

Every session takes the first steps of one of the oracle's episodes. It is lost if a call raises, or if a page is not
the one that the oracle saw. Others take the places of the killed.
"""

import argparse
import asyncio
import contextlib
import itertools
import subprocess
import sys
from collections import Counter

import psutil
from openenv import GenericEnvClient
from serving import oracle_episodes, server
from usage import megabytes

from workarena_pp.traces.format import Result, Trace

TASKS = ("L3-desk-1", "L2-offboard", "L1-create-problem", "L1-filter-incident-list")
SESSIONS_OF_A_DOOMED_CLIENT = 4
PATIENCE_SECONDS = 600
DOOMED = f"""
import asyncio, sys, openenv

async def play():
    async with openenv.GenericEnvClient(sys.argv[1], message_timeout_s={PATIENCE_SECONDS}) as env:
        while True:
            done = (await env.reset(task={TASKS[0]!r})).done
            print("open", flush=True)
            while not done:
                done = (await env.step({{"action": "noop(5000)"}})).done

async def main():
    await asyncio.gather(*(play() for _ in range({SESSIONS_OF_A_DOOMED_CLIENT})))

asyncio.run(main())
"""


class Client:
    slowest = 0.0
    """The seconds that the slowest call of any client took."""

    def __init__(self, url: str, episode: tuple[Result, Trace]) -> None:
        self.env = GenericEnvClient(url, message_timeout_s=PATIENCE_SECONDS)
        self.result, self.trace = episode
        self.calls = 0
        self.loss = ""

    async def advance(self, calls: int = 1) -> None:
        pages = [*(step.observation for step in self.trace.steps), self.trace.final]
        clock = asyncio.get_running_loop().time
        for at in range(self.calls, min(self.calls + calls, len(pages))):
            started, self.calls = clock(), at + 1
            try:
                if at:
                    answer = await self.env.step({"action": self.trace.steps[at - 1].action})
                else:
                    answer = await self.env.reset(task=self.result.task, seed=self.result.seed)
                if answer.observation["axtree"] != pages[at].axtree:
                    self.loss = self.loss or f"another page after {at} steps"
            except Exception as error:
                self.loss = self.loss or repr(error)
            Client.slowest = max(Client.slowest, clock() - started)


async def is_refused(url: str) -> bool:
    async with GenericEnvClient(url) as env:
        try:
            await env.state()
        except RuntimeError as error:
            return "CAPACITY_REACHED" in str(error)
    return False


async def measure(process: psutil.Process, url: str, episodes: list, given: argparse.Namespace) -> bool:
    samples = [megabytes(process)]

    async def sample() -> None:
        while True:
            await asyncio.sleep(5)
            samples.append(await asyncio.to_thread(megabytes, process))

    sampling, turns = asyncio.create_task(sample()), itertools.cycle(episodes)
    killed = given.killed * SESSIONS_OF_A_DOOMED_CLIENT
    clients = [Client(url, next(turns)) for _ in range(given.sessions - killed)]
    await asyncio.gather(*(each.advance() for each in clients))
    with contextlib.ExitStack() as doomed:
        for _ in range(given.killed):
            client = subprocess.Popen([sys.executable, "-c", DOOMED, url], stdout=subprocess.PIPE)
            doomed.enter_context(client)
            doomed.callback(client.kill)
            for _ in range(SESSIONS_OF_A_DOOMED_CLIENT):
                await asyncio.to_thread(client.stdout.readline)
        refused = await is_refused(url)
        stepping = asyncio.gather(*(each.advance(given.steps) for each in clients))
        await asyncio.sleep(1)
    await stepping
    for _ in range(killed):
        while await is_refused(url):
            await asyncio.sleep(1)
        clients.append(Client(url, next(turns)))
        await clients[-1].advance(1 + given.steps)
    await asyncio.gather(*(each.advance() for each in clients))
    samples.append(megabytes(process))
    await asyncio.gather(*(each.env.close() for each in clients))
    await asyncio.sleep(15)
    sampling.cancel()

    peak, losses = max(samples, key=Counter.total), [each.loss for each in clients if each.loss]
    parts = ", ".join(f"{name} {size:.0f}" for name, size in peak.items())
    print(f"{given.sessions} sessions on {given.jobs} workers; {killed} more were killed with their clients.")
    print(
        f"Lost: {len(losses)}. One past the limit was {'refused' if refused else 'NOT refused'}.",
        *losses,
        sep="\n",
    )
    print(f"Peak {peak.total():.0f} MB ({parts}; target: under 5,000 for 64)")
    print(f"{samples[0].total():.0f} MB before, and {megabytes(process).total():.0f} MB after all had left.")
    print(f"The slowest call took {Client.slowest:.0f} s, at load {psutil.getloadavg()[0]:.0f}.")
    return refused and not losses and peak.total() < 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=64)
    parser.add_argument("--killed", type=int, default=2, help="clients, with four sessions each")
    parser.add_argument("--steps", type=int, default=4)
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    episodes = oracle_episodes(*(f"--task={task}" for task in TASKS))
    with server("--jobs", given.jobs, "--max-sessions", given.sessions) as (process, url):
        raise SystemExit(not asyncio.run(measure(process, url, episodes, given)))


if __name__ == "__main__":
    main()
